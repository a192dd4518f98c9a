package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/wrap"
)

const (
	mostUnlocks    = 5
	mostCandidates = 500 // keeps the search quick on a large catalog
)

// An Unlock is some further events, with the metrics that they would give.
type Unlock struct {
	Events  []string `json:"events"`
	Metrics []string `json:"metrics"`
}

// A waiting metric has no value until its events are counted.
type waiting struct {
	name  string
	lacks []string
}

// survey returns the metrics that a selection has. It then picks, a few times over,
// the events that add the most of the planned metrics for each event.
func survey(s *selection.Selection, planned []string) (available []string, unlocks []Unlock) {
	available = []string{}
	lacks := map[string][]string{}
	for _, metric := range slices.Concat(s.Shown, s.Lacking) {
		lacks[metric.Name] = metric.Missing
		if metric.Missing == nil {
			available = append(available, metric.Name)
		}
	}
	var metrics []waiting
	for _, name := range planned {
		if lacks[name] != nil && areCountable(s.Catalog, lacks[name]) {
			metrics = append(metrics, waiting{name: name, lacks: lacks[name]})
		}
	}
	unlocks = []Unlock{}
	for len(metrics) > 0 && len(unlocks) < mostUnlocks {
		best := bestUnlock(metrics)
		unlocks = append(unlocks, best)
		metrics = stillWaiting(metrics, best.Events)
	}
	return available, unlocks
}

// areCountable is false if one of the names is a param.
func areCountable(cat *catalog.Catalog, names []string) bool {
	for _, name := range names {
		if _, ok := cat.Resolve(name); !ok {
			return false
		}
	}
	return true
}

func bestUnlock(metrics []waiting) Unlock {
	waitingFor := byRarestEvent(metrics)
	tried := map[string]bool{}
	var best Unlock
	for i, candidate := range metrics[:min(len(metrics), mostCandidates)] {
		key := list.Key(candidate.lacks)
		if tried[key] {
			continue
		}
		tried[key] = true
		unlock := Unlock{Events: candidate.lacks, Metrics: givenBy(candidate.lacks, metrics, waitingFor)}
		givesMorePerEvent := len(unlock.Metrics)*len(best.Events) > len(best.Metrics)*len(unlock.Events)
		if i == 0 || givesMorePerEvent {
			best = unlock
		}
	}
	return best
}

// byRarestEvent files the index of each metric under the one of its events that the fewest metrics lack.
func byRarestEvent(metrics []waiting) map[string][]int {
	lackedBy := map[string]int{}
	for _, metric := range metrics {
		for _, event := range metric.lacks {
			lackedBy[event]++
		}
	}
	waitingFor := map[string][]int{}
	for i, metric := range metrics {
		rarest := slices.MinFunc(metric.lacks, func(a, b string) int { return lackedBy[a] - lackedBy[b] })
		waitingFor[rarest] = append(waitingFor[rarest], i)
	}
	return waitingFor
}

// givenBy returns the metrics that lack only these events, in their order.
func givenBy(events []string, metrics []waiting, waitingFor map[string][]int) []string {
	isAdded := map[string]bool{}
	var candidates []int
	for _, event := range events {
		isAdded[event] = true
		candidates = append(candidates, waitingFor[event]...)
	}
	slices.Sort(candidates)
	var given []string
	for _, i := range slices.Compact(candidates) {
		if !slices.ContainsFunc(metrics[i].lacks, func(event string) bool { return !isAdded[event] }) {
			given = append(given, metrics[i].name)
		}
	}
	return given
}

func stillWaiting(metrics []waiting, added []string) []waiting {
	var rest []waiting
	for _, metric := range metrics {
		metric.lacks = list.Without(metric.lacks, added)
		if len(metric.lacks) > 0 {
			rest = append(rest, metric)
		}
	}
	return rest
}

func describeSurvey(available []string, unlocks []Unlock, width int) string {
	text := "This input gives no metric.\n"
	if len(available) > 0 {
		text = "This input gives " + phrase.Count(len(available), "metric") + ":\n" + indentedList(available, width)
	}
	lead := "Adding"
	for _, unlock := range unlocks {
		events := phrase.OneLine(phrase.List(unlock.Events))
		sentence := fmt.Sprintf("%s %s gives %d more:", lead, events, len(unlock.Metrics))
		text += "\n" + wrap.Text(sentence, width, "") + "\n" + indentedList(unlock.Metrics, width)
		lead = "Then adding"
	}
	return text
}

// indentedList wraps at the width of a terminal, and at a readable one if that is 0.
func indentedList(names []string, width int) string {
	const indent, widthOfAFile = "  ", 100
	list := phrase.OneLine(strings.Join(names, ", "))
	return indent + wrap.Text(list, cmp.Or(width, widthOfAFile)-len(indent), indent) + "\n"
}
