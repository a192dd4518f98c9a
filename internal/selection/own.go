package selection

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/eventname"
)

// LeadWithPerOp puts the per-op metrics first, and makes them the headline, unless the
// user chose the metrics. It is for the runs of benchmarks, and must not be called after Need.
func (s *Selection) LeadWithPerOp() {
	if s.Chosen {
		return
	}
	var perOp, others []catalog.Metric
	for _, metric := range s.Shown {
		if eventname.CostOf(metric.Name) != "" {
			perOp = append(perOp, metric)
		} else {
			others = append(others, metric)
		}
	}
	s.Shown = nil
	s.opts.Metrics = nil
	for i, metric := range perOp {
		metric.Headline = i + 1
		s.show(metric)
	}
	for _, metric := range others {
		if metric.Headline > 0 {
			metric.Headline += len(perOp)
		}
		s.show(metric)
	}
}

// ShowOwnCounters shows those of a suite's own counters that some sample has,
// unless the user chose the metrics. It must not be called after Need.
func (s *Selection) ShowOwnCounters(names []string) error {
	if s.Chosen {
		return nil
	}
	for _, name := range names {
		isGiven := slices.ContainsFunc(s.Lists, func(events []string) bool { return slices.Contains(events, name) })
		if !isGiven {
			continue
		}
		if err := s.Show(name); err != nil {
			return err
		}
	}
	return nil
}
