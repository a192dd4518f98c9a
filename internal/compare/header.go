package compare

import (
	"slices"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/source"
)

// joinHeaders returns a header with the labels and the metrics of all the files.
func (c *comparer) joinHeaders() *analysis.Header {
	header := &analysis.Header{}
	if c.files != nil {
		first := c.files[0]
		header = first.selection.Header()
		header.Metrics = nil
		header.Profile = first.isProfile() && !c.isFolder
		header.SortedBy = first.metrics[first.sortIndex].Name
	}
	header.Inputs = []string{c.spec.Old, c.spec.New}
	header.Setup = c.sharedSetup()
	if c.spec.Source.Overlaps() {
		header.WhyNoTotals = analysis.OverlapsReason
	}
	if c.isFolder {
		header.Labels = []string{label.Input}
		header.Lacking = nil // another file may have what the first lacks
	}
	c.addColumns(header)
	return header
}

func (c *comparer) sharedSetup() []label.Label {
	var inputs []*source.Inputs
	for _, f := range c.files {
		inputs = append(inputs, f.old.Inputs, f.new.Inputs)
	}
	return source.SharedSetup(inputs...)
}

// addColumns adds the labels and the metrics of each file to the header, and tells each file where its own are.
func (c *comparer) addColumns(header *analysis.Header) {
	type identity struct{ name, unit string }
	columns := map[identity]int{}
	for _, f := range c.files {
		if !f.isProfileAsOneRow() {
			header.Labels = list.Distinct(slices.Concat(header.Labels, f.old.Labels, f.new.Labels))
		}
		for i, metric := range f.selection.Header().Metrics {
			id := identity{name: metric.Name, unit: metric.Unit}
			if _, ok := columns[id]; !ok {
				columns[id] = len(header.Metrics)
				metric.Better = f.metrics[i].Better
				header.Metrics = append(header.Metrics, metric)
			}
			f.columns = append(f.columns, columns[id])
		}
	}
}

// inHeader returns the columns of some shown metrics.
func (f *filePair) inHeader(metrics []int) []int {
	return list.Pick(f.columns, metrics)
}
