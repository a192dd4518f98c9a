package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/report"
	"example.com/metricc.git/internal/syntax"
)

// profileRows is how many rows of a profile the formats for people show.
const profileRows = 20

// addProfileEvents shows the events that the catalog does not know, as a PHP or Python profile has no others.
func (s *selection) addProfileEvents() error {
	for _, event := range s.lists[0] {
		if _, known := s.catalog.Resolve(event); known || s.chosen || slices.ContainsFunc(s.lists, func(list []string) bool { return !slices.Contains(list, event) }) {
			continue
		}
		if err := s.show(event); err != nil {
			return err
		}
	}
	return nil
}

// profileOrder returns the metric to rank by: the cost that is shown, or else the catalog's own choice.
func (s *selection) profileOrder() (string, error) {
	if leading := s.leading(); leading != "" || !s.chosen {
		return leading, nil
	}
	all, err := newSelection(s.catalog, &catalog.Options{Params: s.opts.Params}, s.lists)
	if err != nil {
		return "", err
	}
	err = all.addProfileEvents()
	return all.leading(), err
}

// addShare defines each part's share of the total of a count. It is shown unless the user chose other metrics.
func (s *selection) addShare(of string, total *counts.Sample, wanted bool) error {
	metric, err := s.describe(of)
	if err != nil || !metric.Additive {
		return err
	}
	if _, err := s.describe(report.ShareMetric); err == nil { // the catalog has its own
		return nil
	}
	compiled, err := s.catalog.Compile(total.Events, &catalog.Options{Metrics: []string{of}, Formulas: s.opts.Formulas, Params: s.opts.Params})
	if err != nil {
		return err
	}
	whole := compiled.Eval(nil, total.Counts)[0]
	if math.IsNaN(whole) {
		return nil
	}
	divisor := string(number.Append(nil, whole))
	if s.opts.Formulas = slices.Clip(s.opts.Formulas); whole == 0 { // the note on a zero divisor then has a name to give
		s.opts.Formulas, divisor = append(s.opts.Formulas, catalog.Formula{Name: "whole_profile", Expr: divisor}), "whole_profile"
	}
	formula := fmt.Sprintf("100 * %s / (%s)", syntax.Quote(metric.Name), divisor)
	s.opts.Formulas = append(s.opts.Formulas, catalog.Formula{Name: report.ShareMetric, Expr: formula, Unit: "%"})
	if !wanted {
		return nil
	}
	err = s.show(report.ShareMetric)
	last := &s.shown[len(s.shown)-1]
	last.Title, last.Groups = "Share of all "+cmp.Or(metric.Title, metric.Name), metric.Groups
	return err
}
