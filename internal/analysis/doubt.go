package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
)

const (
	// estimateMargin is how far off a multiplexed or approximate value is taken to be, as a share of it.
	estimateMargin = 0.05
	// stdErrMargin is how many standard errors a value is taken to be off.
	stdErrMargin = 2
	// wholePercent is what the roots of a tree divide among them.
	wholePercent = 100
)

// Diagnose is [Header.Bottleneck], and also says whether the row's caveats could change the answer.
func (h *Header) Diagnose(section *Section, row *Row) Bottleneck {
	found := h.Bottleneck(section, row.Results)
	if !section.IsTree {
		return found
	}
	level := treeLevel{header: h, results: row.Results, nodes: section.Roots, lacking: section.Lacking}
	level.whole = wholePercent
	for _, chosen := range found.Path {
		found.Doubt = level.doubtAbout(chosen)
		if found.Doubt != "" {
			return found
		}
		level.nodes = chosen.Children
		level.lacking = chosen.Lacking
		level.whole = row.Results[chosen.Index].Value
	}
	if found.Path == nil {
		found.Doubt = level.doubtAboutNone()
	}
	if found.Doubt == "" && len(row.Violations) > 0 {
		found.Doubt = "the counts break the invariant " + phrase.Printable(row.Violations[0].Name)
	}
	return found
}

// A treeLevel is the children of one node, or the roots, with the results of one sample.
type treeLevel struct {
	header  *Header
	results []catalog.Result
	nodes   []*Node
	lacking []*catalog.Metric
	whole   float64 // the value of their parent
}

// doubtAbout says why another node of the level could be the bottleneck in place of the chosen one, or returns "".
func (l *treeLevel) doubtAbout(chosen *Node) string {
	result := &l.results[chosen.Index]
	own := rangeOf(result)
	name := l.title(chosen)
	if math.IsInf(own.low, -1) {
		return fmt.Sprintf("%s %s, so %s", name, own.reason, l.ifSmaller(chosen))
	}
	room := l.whole - own.low // the most that the chosen node leaves to the others
	for _, node := range l.nodes {
		rival := &l.results[node.Index]
		other := rangeWithin(rival, room)
		// A node below its threshold competes only if it could be far larger.
		competes := rival.Flagged || other.isOpen
		if node == chosen || !competes || other.high <= own.low {
			continue
		}
		if other.reason == "" {
			return fmt.Sprintf("%s %s, and %s is close to it", name, own.reason, l.title(node))
		}
		return fmt.Sprintf("%s %s, and may be larger than %s", l.title(node), other.reason, name)
	}
	if len(l.lacking) > 0 && room > own.low {
		return fmt.Sprintf("%s was not measured, and may be larger than %s", titleOf(l.lacking[0]), name)
	}
	return ""
}

// rangeWithin is rangeOf for a node that has to fit in the room beside another.
func rangeWithin(result *catalog.Result, room float64) valueRange {
	r := rangeOf(result)
	// If a plausible value exceeds the room, the level does not add up, so the room is no limit.
	exceedsRoom := result.Value > room && !note.Has(result.Notes, note.OutOfRange)
	if math.IsInf(r.high, 1) && !exceedsRoom {
		r.high = room
	}
	return r
}

// ifSmaller says what follows if the chosen node is much smaller than it seems.
func (l *treeLevel) ifSmaller(chosen *Node) string {
	others := slices.DeleteFunc(slices.Clone(l.nodes), func(node *Node) bool { return node == chosen })
	next := largestFlagged(others, l.results)
	if next == nil {
		return "it may be much smaller"
	}
	return l.title(next) + " may be larger"
}

// doubtAboutNone says why a root could be past its threshold although none is, or returns "".
func (l *treeLevel) doubtAboutNone() string {
	for _, node := range l.nodes {
		own := rangeOf(&l.results[node.Index])
		if own.isOpen {
			return l.title(node) + " " + own.reason
		}
	}
	if len(l.lacking) > 0 {
		return titleOf(l.lacking[0]) + " was not measured"
	}
	return ""
}

func (l *treeLevel) title(node *Node) string { return titleOf(&l.header.Metrics[node.Index]) }

func titleOf(metric *catalog.Metric) string { return phrase.OneLine(cmp.Or(metric.Title, metric.Name)) }

// A valueRange is where the true value of a result may be.
type valueRange struct {
	low, high float64 // infinite where there is no limit
	isOpen    bool    // the result itself gives no upper limit
	reason    string  // follows the metric's name in a sentence; "" if the value is exact
}

func rangeOf(result *catalog.Result) valueRange {
	unknown := valueRange{low: math.Inf(-1), high: math.Inf(1), isOpen: true}
	because := ""
	if result.Incomplete {
		because = " (a part of the counts is absent)"
	}
	switch {
	case result.Status != catalog.OK:
		unknown.reason = "has no value"
	case note.Has(result.Notes, note.OutOfRange):
		unknown.reason = "is out of range"
	case note.Has(result.Notes, note.Wrap), note.Has(result.Notes, note.Negative):
		unknown.reason = "rests on an implausible count"
	case result.Bound == catalog.LowerBound:
		unknown.low = result.Value
		unknown.reason = "is only a lower bound" + because
	case result.Bound == catalog.UpperBound:
		return valueRange{low: math.Inf(-1), high: result.Value, reason: "is only an upper bound" + because}
	case result.Incomplete:
		unknown.reason = "may be off either way" + because
	default:
		return rangeOfEstimate(result)
	}
	return unknown
}

func rangeOfEstimate(result *catalog.Result) valueRange {
	margin := stdErrMargin * result.StdErr
	reason := ""
	if margin > 0 {
		reason = "has a standard error"
	}
	isEstimate := result.Coverage < 1 || note.Has(result.Notes, note.Approximate)
	if isEstimate {
		margin = max(margin, estimateMargin*math.Abs(result.Value))
		reason = "is an estimate"
	}
	return valueRange{low: result.Value - margin, high: result.Value + margin, reason: reason}
}
