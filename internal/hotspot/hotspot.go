// Package hotspot fits a selection of metrics to a profile: it chooses the cost
// that ranks the functions, and defines each function's share of the whole.
// In a sampled profile, a share also gets the standard error of a proportion.
package hotspot

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/syntax"
)

// BriefRows is how many rows of a profile a brief report shows.
const BriefRows = 20

// ShowOwnEvents shows the events that the catalog does not define, unless the user chose the
// metrics. A profile of a PHP or Python program has no other events. One that only has the name
// of a counter, as an emulator's Cycles does, is shown too. If there is nothing else to show, all are.
func ShowOwnEvents(s *selection.Selection) error {
	if s.Chosen {
		return nil
	}
	defined := s.Catalog.Events()
	var shared, own []string
	for _, event := range s.Lists[0] {
		if !isInAll(s.Lists, event) || bind.IsAggregateColumn(event) {
			continue
		}
		shared = append(shared, event)
		name, _ := s.Catalog.Resolve(event)
		if !slices.ContainsFunc(defined, func(e catalog.Event) bool { return e.Name == name }) {
			own = append(own, event)
		}
	}
	if own == nil && len(s.Shown) == 0 {
		own = shared
	}
	for _, event := range own {
		if err := s.Show(event); err != nil {
			return err
		}
	}
	return nil
}

func isInAll(lists [][]string, event string) bool {
	for _, events := range lists {
		if !slices.Contains(events, event) {
			return false
		}
	}
	return true
}

// ShownCost returns the leading one of the shown metrics that are counts and have a value, or "".
func ShownCost(s *selection.Selection) string {
	return s.Leading(func(metric *catalog.Metric) bool { return metric.Additive && metric.Missing == nil })
}

// Cost returns the metric to rank by. If the user chose no cost, it is the one that the catalog puts first.
func Cost(s *selection.Selection) (string, error) {
	shown := ShownCost(s)
	if shown != "" || !s.Chosen {
		return shown, nil
	}
	all, err := selection.New(s.Catalog, &catalog.Options{Params: s.Params()}, s.Lists)
	if err != nil {
		return "", err
	}
	if err := ShowOwnEvents(all); err != nil {
		return "", err
	}
	return ShownCost(all), nil
}

// A Share says how to define share_pct.
type Share struct {
	Cost   string           // the count to take a share of
	Totals []*counts.Sample // the whole profile, for each privilege level and kind of core
	Show   bool             // if not, it is only there for gates and for the order
}

// AddShare defines share_pct. It does nothing if the catalog has a metric of that name, or the total has no value.
func AddShare(s *selection.Selection, share Share) error {
	cost, err := s.Describe(share.Cost)
	if err != nil || !cost.Additive {
		return err
	}
	if _, err := s.Describe(analysis.ShareMetric); err == nil {
		return nil
	}
	wholes, err := wholesOf(s, share)
	if err != nil || wholes == nil {
		return err
	}
	s.Correct(shareCorrection(s, wholes))
	whole := wholes[0].cost.Value
	divisor := string(number.Append(nil, whole))
	if whole == 0 { // the note on a zero divisor needs a name to give
		s.Define(catalog.Formula{Name: "whole_profile", Expr: divisor})
		divisor = "whole_profile"
	}
	// Let the divisor inherit the cost's gap: the whole of a cut-off profile is a lower bound too, so
	// a share may be off either way. No cost is larger than the whole, so this changes no value.
	if wholes[0].total.Gaps != nil {
		divisor = fmt.Sprintf("max(%s, %s)", divisor, syntax.Quote(cost.Name))
	}
	formula := fmt.Sprintf("100 * %s / (%s)", syntax.Quote(cost.Name), divisor)
	s.Define(catalog.Formula{Name: analysis.ShareMetric, Expr: formula, Unit: "%"})
	if !share.Show {
		return nil
	}
	if err := s.Show(analysis.ShareMetric); err != nil {
		return err
	}
	shown := &s.Shown[len(s.Shown)-1]
	shown.Title = "Share of all " + cmp.Or(cost.Title, cost.Name)
	shown.Groups = cost.Groups
	return nil
}
