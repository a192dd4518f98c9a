package analysis

import (
	"slices"
	"strings"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// mostGroups bounds the number of series, and that of moments, in a breakdown.
const mostGroups = 100_000

// TimeLabels returns the labels that give the time of a row: the moment, and the date if there is one.
func (h *Header) TimeLabels() []string {
	labels := []string{h.Moment}
	if date, ok := list.FindFold(h.Labels, label.Date); ok {
		labels = append(labels, date)
	}
	return labels
}

// SeriesLabels returns the labels that tell the series of a result apart, such as cpu.
func (h *Header) SeriesLabels() []string { return list.Without(h.Labels, h.TimeLabels()) }

// A Breakdown totals a result that has several series in two ways: each series over all
// its time, and each moment over all the series. Every total is a ratio of sums.
type Breakdown struct {
	bySeries, byMoment groupedSum
}

// NewBreakdown returns nil if the rows cannot be added, or are not several series.
func NewBreakdown(h *Header) *Breakdown {
	seriesLabels := h.SeriesLabels()
	if h.Totaller == nil || h.Moment == "" || len(seriesLabels) == 0 {
		return nil
	}
	// The same time in two runs or in two files is not the same moment.
	momentLabels := h.TimeLabels()
	for _, name := range seriesLabels {
		if strings.EqualFold(name, label.Run) || name == label.Input {
			momentLabels = append(momentLabels, name)
		}
	}
	return &Breakdown{
		bySeries: newGroupedSum(h.Totaller, seriesLabels),
		byMoment: newGroupedSum(h.Totaller, momentLabels),
	}
}

// Add takes the counts of one row.
func (b *Breakdown) Add(sample *counts.Sample) {
	b.bySeries.add(sample)
	b.byMoment.add(sample)
}

// EachSeries visits the total of each series. It visits none if there are too many. A row is valid during its visit.
func (b *Breakdown) EachSeries(visit func(*Row)) error { return b.bySeries.each(visit) }

// EachMoment is [Breakdown.EachSeries] for the total of each moment.
func (b *Breakdown) EachMoment(visit func(*Row)) error { return b.byMoment.each(visit) }

// A groupedSum gives up, and frees its memory, when it has too many groups.
type groupedSum struct {
	totaller *Totaller
	by       []string
	sum      *counts.Sum // nil once it has given up
	groups   map[string]bool
	key      []byte
}

func newGroupedSum(totaller *Totaller, by []string) groupedSum {
	return groupedSum{totaller: totaller, by: by, sum: totaller.NewSum(by), groups: map[string]bool{}}
}

func (g *groupedSum) add(sample *counts.Sample) {
	if g.sum == nil {
		return
	}
	g.key = g.key[:0]
	for i, l := range sample.Labels {
		if slices.Contains(g.by, l.Name) {
			g.key = label.AppendKey(g.key, sample.Labels[i:i+1])
		}
	}
	if !g.groups[string(g.key)] { // the lookup does not copy the key, as each assignment would
		g.groups[string(g.key)] = true
	}
	// The job's own total has taken the sample, so an error here can only be a limit on size.
	err := g.sum.Add(sample)
	if err != nil || len(g.groups) > mostGroups {
		g.sum = nil
		g.groups = nil
	}
}

func (g *groupedSum) each(visit func(*Row)) error {
	if g.sum == nil {
		return nil
	}
	for sample := range g.sum.Samples() {
		row, err := g.totaller.Evaluate(sample)
		if err != nil {
			return err
		}
		visit(row)
	}
	return nil
}

// IsNested reports whether sums leave the sample out because another has its counts too, as with PAPI's regions.
func (t *Totaller) IsNested(sample *counts.Sample) bool {
	if sample.Label(label.Region) == "" {
		return false
	}
	alone := t.NewSum(nil)
	if err := alone.Add(sample); err != nil {
		return false
	}
	kept := slices.Collect(alone.Samples())
	return len(kept) == 0
}
