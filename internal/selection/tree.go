package selection

import (
	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
)

// A Tree is the metrics of a catalog that form top-down, or another tree.
type Tree struct {
	nodes  []catalog.Metric // in the catalog's order
	levels map[string]int
	// standsAlone has the nodes that are among the main results without the tree, such as a rate of cache misses.
	standsAlone map[string]bool
}

// NewTree finds the tree of a catalog. It leaves out the nodes for which the catalog has no events.
func NewTree(cat *catalog.Catalog) *Tree {
	metrics := cat.Metrics()
	parents := map[string]string{}
	isParent := map[string]bool{}
	for _, metric := range metrics {
		parents[metric.Name] = metric.Parent
		isParent[metric.Parent] = true
	}
	t := &Tree{levels: map[string]int{}, standsAlone: map[string]bool{}}
	for _, metric := range metrics {
		hasRelatives := metric.Parent != "" || isParent[metric.Name]
		if !hasRelatives && !analysis.IsTopDownRoot(&metric) {
			continue
		}
		t.standsAlone[metric.Name] = metric.Headline > 0 && metric.Unit != "%"
		for name := metric.Name; name != ""; name = parents[name] {
			t.levels[metric.Name]++
		}
		if !metric.Unbound {
			t.nodes = append(t.nodes, metric)
		}
	}
	return t
}

// Level returns 1 for a root, 2 for its children and so on, and 0 for a metric that is not in the tree.
func (t *Tree) Level(metric string) int { return t.levels[metric] }

// IsDetail reports whether a metric lies below a level of the tree, and is not also among the main results.
func (t *Tree) IsDetail(metric string, level int) bool {
	return t.levels[metric] > level && !t.standsAlone[metric]
}

// DownTo returns the nodes from the roots down to a level.
func (t *Tree) DownTo(level int) []string {
	var names []string
	for _, node := range t.nodes {
		if t.levels[node.Name] <= level {
			names = append(names, node.Name)
		}
	}
	return names
}

// Children returns the nodes right under one.
func (t *Tree) Children(parent string) []string {
	var names []string
	for _, node := range t.nodes {
		if node.Parent == parent {
			names = append(names, node.Name)
		}
	}
	return names
}
