package analysis

import (
	"cmp"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
)

// A Node is a metric in its place under its parent.
type Node struct {
	Index    int // in Header.Metrics
	Children []*Node
	Lacking  []*catalog.Metric // its other children, which the input cannot give
}

// A Section is the metrics that are shown under one group's title.
type Section struct {
	Title   string
	Roots   []*Node
	IsTree  bool              // its metrics divide 100% among them, as top-down does, so it can have a bottleneck
	Lacking []*catalog.Metric // the further percentages at its top level, which the input cannot give

	rank int // the best headline rank among its roots
}

// Sections puts each metric under its parent, or else in its first group. The
// groups of the headline metrics come first, unless the user gave the order.
func (h *Header) Sections() []*Section {
	nodes := map[string]*Node{}
	for i, metric := range h.Metrics {
		nodes[metric.Name] = &Node{Index: i}
	}
	var sections []*Section
	byGroup := map[string]*Section{}
	for _, metric := range h.Metrics {
		if parent := nodes[metric.Parent]; parent != nil {
			parent.Children = append(parent.Children, nodes[metric.Name])
			continue
		}
		group := h.groupOf(&metric)
		section := byGroup[group.Name]
		if section == nil {
			section = &Section{Title: phrase.OneLine(cmp.Or(group.Title, group.Name)), rank: math.MaxInt}
			byGroup[group.Name] = section
			sections = append(sections, section)
		}
		section.Roots = append(section.Roots, nodes[metric.Name])
		if metric.Headline > 0 && !h.Selected {
			section.rank = min(section.rank, metric.Headline)
		}
	}
	h.placeLacking(nodes, byGroup)
	slices.SortStableFunc(sections, func(a, b *Section) int { return cmp.Compare(a.rank, b.rank) })
	for _, section := range sections {
		section.IsTree = h.isTree(section.Roots)
		if section.Title == "" && len(sections) > 1 {
			section.Title = "Other"
		}
	}
	return sections
}

// placeLacking notes each metric that the input cannot give where it would have been.
func (h *Header) placeLacking(nodes map[string]*Node, byGroup map[string]*Section) {
	for i := range h.Lacking {
		metric := &h.Lacking[i]
		parent := nodes[metric.Parent]
		section := byGroup[h.groupOf(metric).Name]
		switch {
		case parent != nil:
			parent.Lacking = append(parent.Lacking, metric)
		case section != nil && metric.Parent == "" && metric.Unit == "%":
			section.Lacking = append(section.Lacking, metric)
		}
	}
}

// IsTopDownRoot reports whether a metric is one of the shares at the first level of top-down.
func IsTopDownRoot(metric *catalog.Metric) bool {
	const topDownGroup = "topdown"
	return metric.Parent == "" && metric.Unit == "%" && slices.Contains(metric.Groups, topDownGroup)
}

// groupOf returns the group that a metric is shown in. A headline event has no
// group of its own, so it joins the first headline metric.
func (h *Header) groupOf(metric *catalog.Metric) catalog.Group {
	if metric.Groups == nil && metric.Headline > 0 {
		lead := slices.IndexFunc(h.Metrics, func(m catalog.Metric) bool { return m.Headline == 1 })
		if lead >= 0 {
			metric = &h.Metrics[lead]
		}
	}
	for _, name := range metric.Groups {
		at := slices.IndexFunc(h.Groups, func(group catalog.Group) bool { return group.Name == name })
		if at >= 0 {
			return h.Groups[at]
		}
	}
	return catalog.Group{}
}

// isTree reports whether all the roots are percentages, and one leads to children or to advice.
func (h *Header) isTree(roots []*Node) bool {
	leadsOn := false
	for _, root := range roots {
		metric := &h.Metrics[root.Index]
		if metric.Unit != "%" {
			return false
		}
		if root.Children != nil || metric.Advice != "" {
			leadsOn = true
		}
	}
	return leadsOn
}

// A Bottleneck is where one sample loses the most, in one tree.
type Bottleneck struct {
	Path   []*Node // from a root down to the bottleneck; empty if no root is flagged
	Advice string  // of the deepest node on the path that has any
	// Doubt says in a clause how the caveats could change the path, or is "". Only [Header.Diagnose] sets it.
	Doubt string
}

// Bottleneck follows the largest flagged node of a section down, as far as nodes are flagged.
func (h *Header) Bottleneck(section *Section, results []catalog.Result) Bottleneck {
	var found Bottleneck
	if !section.IsTree {
		return found
	}
	node := largestFlagged(section.Roots, results)
	for node != nil {
		found.Path = append(found.Path, node)
		found.Advice = cmp.Or(h.Metrics[node.Index].Advice, found.Advice)
		node = largestFlagged(node.Children, results)
	}
	return found
}

// largestFlagged returns nil if no node is flagged. A value that is out of range proves nothing.
func largestFlagged(nodes []*Node, results []catalog.Result) *Node {
	var largest *Node
	for _, node := range nodes {
		result := &results[node.Index]
		if !result.Flagged || note.Has(result.Notes, note.OutOfRange) {
			continue
		}
		if largest == nil || result.Value > results[largest.Index].Value {
			largest = node
		}
	}
	return largest
}
