package page

import (
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/report/sheet"
)

// treeHues is how many of the colours in page.css the roots of a tree take in turn.
const treeHues = 6

// A treePicture draws each node as a box as wide as its share, under its parent's.
type treePicture struct {
	Title   string
	Caption string
	Boxes   []*treeBox
	Advice  string // "" if there is no bottleneck
}

type treeBox struct {
	Title    string
	Value    string
	Width    float64 // in percent of its parent's box
	Class    string  // in page.css
	Children []*treeBox
}

// treePictures returns a picture of each tree that has something to draw in one sample's results.
func treePictures(header *analysis.Header, results []catalog.Result, caption string) []*treePicture {
	var pictures []*treePicture
	for _, section := range header.Sections() {
		if !section.IsTree {
			continue
		}
		bottleneck := header.Diagnose(section, &analysis.Row{Results: results})
		tree := sampleTree{metrics: header.Metrics, results: results, path: bottleneck.Path}
		boxes := tree.boxes(section.Roots, 100)
		if len(boxes) == 0 {
			continue
		}
		for i, box := range boxes {
			box.Class += fmt.Sprintf(" hue%d", i%treeHues)
		}
		picture := &treePicture{Title: section.Title, Caption: caption, Boxes: boxes}
		if len(bottleneck.Path) > 0 {
			picture.Advice = sheet.Advice(header, bottleneck, results, "")
		}
		pictures = append(pictures, picture)
	}
	return pictures
}

// comparedTrees returns the pictures of the old and the new side, if the page shows only one pair.
func comparedTrees(c *analysis.Comparison) []*treePicture {
	if c.Pairs.Len() > 1 {
		return nil
	}
	pairs := slices.Collect(c.Pairs.All())
	if c.Total != nil {
		pairs = append(pairs, c.Total)
	}
	if len(pairs) != 1 {
		return nil
	}
	var before, after []catalog.Result
	for _, change := range pairs[0].Changes {
		before = append(before, change.Old.Result)
		after = append(after, change.New.Result)
	}
	return slices.Concat(treePictures(c.Header, before, "old"), treePictures(c.Header, after, "new"))
}

// A sampleTree is one tree with the results of one sample.
type sampleTree struct {
	metrics []catalog.Metric
	results []catalog.Result
	path    []*analysis.Node // to the bottleneck
}

// boxes fits nodes into their parent, whose value is whole.
func (t *sampleTree) boxes(nodes []*analysis.Node, whole float64) []*treeBox {
	var drawn []*analysis.Node
	sum := 0.0
	for _, node := range nodes {
		if t.isDrawn(node) {
			drawn = append(drawn, node)
			sum += t.results[node.Index].Value
		}
	}
	// Vendors' estimates at the lower levels can add up to more than their parent.
	whole = max(whole, sum)

	var boxes []*treeBox
	for _, node := range drawn {
		metric := &t.metrics[node.Index]
		result := &t.results[node.Index]
		boxes = append(boxes, &treeBox{
			Title:    sheet.Title(metric),
			Value:    sheet.Value(metric, result) + "%",
			Width:    math.Floor(1e4*result.Value/whole) / 100, // rounded down, so that the boxes never overflow
			Class:    t.class(node),
			Children: t.boxes(node.Children, result.Value),
		})
	}
	return boxes
}

func (t *sampleTree) isDrawn(node *analysis.Node) bool {
	result := &t.results[node.Index]
	return result.Value > 0 && t.metrics[node.Index].Unit == "%" && !note.Has(result.Notes, note.OutOfRange)
}

func (t *sampleTree) class(node *analysis.Node) string {
	switch {
	case !slices.Contains(t.path, node):
		return ""
	case node == t.path[len(t.path)-1]:
		return "path bottleneck"
	}
	return "path"
}
