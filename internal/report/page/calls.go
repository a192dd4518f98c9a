package page

import (
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
)

// calls says which functions the rows of the tables of frames and of edges stand for. See [analysis.Calls].
type calls struct {
	WhyNone      string `json:"whyNone,omitempty"`
	IsFlat       bool   `json:"isFlat,omitempty"`
	AreEstimates bool   `json:"areEstimates,omitempty"`
	IsUnfiltered bool   `json:"isUnfiltered,omitempty"`

	Names   []string `json:"names"` // by function, as the next two are
	Files   []string `json:"files"`
	Objects []string `json:"objects"`

	Functions     []int `json:"functions"` // of each frame; -1 for the root
	Parents       []int `json:"parents"`   // likewise
	FramesLeftOut int   `json:"framesLeftOut,omitempty"`

	Callers      []int `json:"callers"` // of each edge
	Callees      []int `json:"callees"`
	EdgesLeftOut int   `json:"edgesLeftOut,omitempty"`
}

func (w *Writer) addCalls(d *data, c *analysis.Calls) error {
	d.Calls = &calls{WhyNone: c.WhyNone, IsFlat: c.IsFlat, AreEstimates: c.AreEstimates, IsUnfiltered: c.IsUnfiltered}
	if c.WhyNone != "" {
		return nil
	}
	for _, function := range c.Functions {
		d.Calls.Names = append(d.Calls.Names, phrase.Printable(function.Name))
	}
	d.Calls.Files = columnOf(c.Functions, func(f analysis.Function) string { return phrase.Printable(f.File) })
	d.Calls.Objects = columnOf(c.Functions, func(f analysis.Function) string { return phrase.Printable(f.Object) })
	if err := w.addFrames(d, c); err != nil {
		return err
	}
	return w.addEdges(d, c)
}

func (w *Writer) addFrames(d *data, c *analysis.Calls) error {
	frames, err := w.tableOfCosts(c, len(c.Frames), func(i int) *counts.Sample { return c.Frames[i].Cost })
	if err != nil {
		return err
	}
	for _, frame := range c.Frames[:frames.Size] {
		d.Calls.Functions = append(d.Calls.Functions, frame.Function)
		d.Calls.Parents = append(d.Calls.Parents, frame.Parent)
	}
	d.Calls.FramesLeftOut = c.LeftOut + len(c.Frames) - frames.Size
	d.Tables[framesTable] = frames
	return nil
}

func (w *Writer) addEdges(d *data, c *analysis.Calls) error {
	edges, err := w.tableOfCosts(c, len(c.Edges), func(i int) *counts.Sample { return c.Edges[i].Cost })
	if err != nil {
		return err
	}
	for _, edge := range c.Edges[:edges.Size] {
		d.Calls.Callers = append(d.Calls.Callers, edge.Caller)
		d.Calls.Callees = append(d.Calls.Callees, edge.Callee)
	}
	d.Calls.EdgesLeftOut = len(c.Edges) - edges.Size
	d.Tables[edgesTable] = edges
	return nil
}

// tableOfCosts evaluates some costs, and returns a table of the first ones, as many as there is room for.
func (w *Writer) tableOfCosts(c *analysis.Calls, size int, costAt func(int) *counts.Sample) (*table, error) {
	k := newKeeper(len(w.header.Metrics), w.withRatios(w.rows.main), maxSideNumbers)
	for i := 0; i < size && k.leftOut == 0; i++ {
		row, err := c.Evaluate(costAt(i))
		if err != nil {
			return nil, err
		}
		k.add(w.glossary.newRecord(row, maxProgramsWithTotals))
	}
	k.fit()
	return tableOf(k.records, nil, k.metrics), nil
}

// withRatios adds the first few ratios to some metrics, so that a flame graph has something to be coloured by.
func (w *Writer) withRatios(metrics []int) []int {
	const mostAdded = 6
	all := slices.Clone(metrics)
	for i, metric := range w.header.Metrics {
		if !metric.Additive && !slices.Contains(all, i) && len(all) < len(metrics)+mostAdded {
			all = append(all, i)
		}
	}
	return all
}
