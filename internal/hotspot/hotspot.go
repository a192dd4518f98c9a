// Package hotspot fits a selection of metrics to a profile: it chooses the cost
// that ranks the functions, and defines each function's share of the whole.
// In a sampled profile, a share also gets the standard error of a proportion.
package hotspot

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// BriefRows is how many rows of a profile a brief report shows.
const BriefRows = 20

// Fit shows the events of the profiles, unless the user chose the metrics: all of a sampled profile's,
// since they were picked for the recording, and otherwise as [ShowOwnEvents] does. An event
// that the catalog does not know gets the unit that its profile states.
func Fit(s *selection.Selection, profiles []source.Profile) error {
	if source.AnySampled(profiles) && !s.Chosen {
		if err := showAll(s, timeFirst(s)); err != nil {
			return err
		}
	}
	if err := ShowOwnEvents(s); err != nil {
		return err
	}
	takeUnits(s, profiles)
	return nil
}

// takeUnits gives each shown event that has no unit the one that a profile states.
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

// ShowOwnEvents shows the events that the catalog does not define, unless the user chose the
// metrics. A profile of a PHP or Python program has no other events. One that only has the name
// of a counter, as an emulator's Cycles does, is shown too. If there is nothing else to show, all are.
func ShowOwnEvents(s *selection.Selection) error {
	if s.Chosen {
		return nil
	}
	defined := s.Catalog.Events()
	shared := sharedEvents(s)
	var own []string
	for _, event := range shared {
		name, _ := s.Catalog.Resolve(event)
		if !slices.ContainsFunc(defined, func(e catalog.Event) bool { return e.Name == name }) {
			own = append(own, event)
		}
	}
	if own == nil && len(s.Shown) == 0 {
		return showAll(s, shared)
	}
	return showAll(s, own)
}

func showAll(s *selection.Selection, names []string) error {
	for _, name := range names {
		if err := s.Show(name); err != nil {
			return err
		}
	}
	return nil
}

// sharedEvents returns the events that all samples have.
func sharedEvents(s *selection.Selection) []string {
	var shared []string
	for _, event := range s.Lists[0] {
		// One input may have cycles:ppp, as perf records by default, where another has cycles.
		isSame := func(other string) bool { return eventname.Split(other) == eventname.Split(event) }
		lacksIt := func(events []string) bool { return !slices.ContainsFunc(events, isSame) }
		if !slices.ContainsFunc(s.Lists, lacksIt) && !bind.IsAggregateColumn(event) {
			shared = append(shared, event)
		}
	}
	return shared
}

// timeFirst returns the events that all samples have, with cycles and clocks before the others.
func timeFirst(s *selection.Selection) []string {
	cycles, _ := s.Catalog.Resolve("cycles")
	var times, others []string
	for _, event := range sharedEvents(s) {
		name, _ := s.Catalog.Resolve(event)
		isCycles := name != "" && name == cycles
		if isCycles || eventname.IsClock(event) {
			times = append(times, event)
		} else {
			others = append(others, event)
		}
	}
	return append(times, others...)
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

// RankingCost is [Cost], except that a sampled profile is ranked by its time, or else by its first event.
func RankingCost(s *selection.Selection, profiles []source.Profile) (string, error) {
	events := timeFirst(s)
	choseCost := s.Chosen && ShownCost(s) != ""
	if !source.AnySampled(profiles) || choseCost || events == nil {
		return Cost(s)
	}
	return events[0], nil
}
