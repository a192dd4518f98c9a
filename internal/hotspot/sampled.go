package hotspot

import (
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// Fit shows the events of the profiles, unless the user chose the metrics: all of a sampled profile's,
// since they were picked for the recording, and otherwise as [ShowOwnEvents] does. An event
// that the catalog does not know gets the unit that its profile states.
func Fit(s *selection.Selection, profiles []source.Profile) error {
	if isSampled(profiles) && !s.Chosen {
		for _, event := range timeFirst(s) {
			if err := s.Show(event); err != nil {
				return err
			}
		}
	}
	if err := ShowOwnEvents(s); err != nil {
		return err
	}
	takeUnits(s, profiles)
	return nil
}

func takeUnits(s *selection.Selection, profiles []source.Profile) {
	for _, p := range profiles {
		for _, event := range p.Events {
			at := slices.IndexFunc(s.Shown, func(m catalog.Metric) bool { return m.Name == event.Name })
			if at >= 0 && s.Shown[at].Unit == "" {
				s.Shown[at].Unit = event.Unit
			}
		}
	}
}

// RankingCost is [Cost], except that a sampled profile is ranked by its time, or else by its first event.
func RankingCost(s *selection.Selection, profiles []source.Profile) (string, error) {
	events := timeFirst(s)
	choseCost := s.Chosen && ShownCost(s) != ""
	if !isSampled(profiles) || choseCost || events == nil {
		return Cost(s)
	}
	return events[0], nil
}

func isSampled(profiles []source.Profile) bool {
	return slices.ContainsFunc(profiles, func(p source.Profile) bool { return p.IsSampled() })
}

// timeFirst returns the events that all samples have, with cycles and clocks before the others.
func timeFirst(s *selection.Selection) []string {
	var times, others []string
	for _, event := range s.Lists[0] {
		name, _ := s.Catalog.Resolve(event)
		cycles, _ := s.Catalog.Resolve("cycles")
		switch {
		case !isInAll(s.Lists, event) || bind.IsAggregateColumn(event):
		case eventname.IsClock(event), name != "" && name == cycles:
			times = append(times, event)
		default:
			others = append(others, event)
		}
	}
	return append(times, others...)
}

// A whole is the cost of all functions, in one privilege level and kind of core.
type whole struct {
	total *counts.Sample
	cost  catalog.Result
}

// wholesOf leaves out the totals for which the cost has no value.
func wholesOf(s *selection.Selection, share Share) ([]whole, error) {
	var wholes []whole
	for _, total := range share.Totals {
		cost, err := s.Result(share.Cost, total)
		if err != nil {
			return nil, err
		}
		if !math.IsNaN(cost.Value) {
			wholes = append(wholes, whole{total: total, cost: cost})
		}
	}
	return wholes, nil
}

func (w whole) includes(sample *counts.Sample) bool {
	sameScope := w.total.Label(label.Scope) == sample.Label(label.Scope)
	return sameScope && w.total.Label(label.PMU) == sample.Label(label.PMU)
}

// shareCorrection mends what the formula of share_pct cannot know, as it divides by the first whole as by a constant.
func shareCorrection(s *selection.Selection, wholes []whole) selection.Correction {
	return func(sample *counts.Sample, results []catalog.Result) {
		at := slices.Index(s.Computed(), analysis.ShareMetric)
		own := slices.IndexFunc(wholes, func(w whole) bool { return w.includes(sample) })
		if at < 0 || own < 0 || results[at].Status != catalog.OK || wholes[own].cost.Value == 0 {
			return
		}
		share := &results[at]
		cost := wholes[own].cost
		rescale := wholes[0].cost.Value / cost.Value
		share.Value *= rescale
		share.StdErr = shareError(share.Value/100, share.StdErr*rescale, 100*cost.StdErr/cost.Value)
	}
}

// shareError returns the standard error of a share, which is a fraction. The errors of the part and of the whole
// are in percent of the whole, as the result is. The part's samples are among the whole's, so it is the
// part and the rest that are independent. For equal periods, this is the error of a binomial proportion.
func shareError(share, ofPart, ofWhole float64) float64 {
	ofRest := math.Sqrt(max(0, ofWhole*ofWhole-ofPart*ofPart))
	stdErr := math.Hypot((1-share)*ofPart, share*ofRest)
	const roundingNoise = 1e-6 // of the whole's error, which the subtraction leaves if the part is the whole
	if stdErr < roundingNoise*math.Abs(ofWhole) {
		return 0
	}
	return stdErr
}
