package compare

import (
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/note"
)

// A ranking says which of the shown metrics give a pair its standing.
type ranking struct {
	deciding []int // those that the user chose, or else the most important one and those in a gate
	further  []int // decide if none of those is better or worse
}

// perOperation lists the costs of a benchmark, the most important first.
var perOperation = []string{
	eventname.TimePerOp, eventname.CPUTimePerOp, eventname.CyclesPerOp, eventname.InstructionsPerOp,
	eventname.BytesPerOp, eventname.AllocsPerOp,
}

// profileCosts matter in a profile, besides the cost that ranks its functions.
var profileCosts = []string{"Ir"}

func (f *filePair) rankMetrics() ranking {
	var r ranking
	shown := len(f.selection.Shown)
	if f.spec.Order.Sort != "" && f.sortIndex < shown {
		r.deciding = []int{f.sortIndex}
	}
	important := f.importantMetrics()
	if r.deciding == nil && important != nil {
		r.deciding = []int{important[0]}
	}
	for _, g := range f.gates {
		for _, o := range g.operands {
			if o.metric < shown && !slices.Contains(r.deciding, o.metric) {
				r.deciding = append(r.deciding, o.metric)
			}
		}
	}
	for _, index := range important {
		switch {
		case slices.Contains(r.deciding, index):
		case f.selection.Chosen:
			r.deciding = append(r.deciding, index)
		default:
			r.further = append(r.further, index)
		}
	}
	return r
}

// importantMetrics returns the shown metrics that matter, the most important first.
func (f *filePair) importantMetrics() []int {
	headline := []string{f.headlineMetric()}
	var names []string
	switch {
	case f.selection.Chosen:
		names = slices.Concat(headline, f.selection.Computed())
	case f.isProfile():
		names = slices.Concat(headline, profileCosts)
	case f.isSuite():
		names = perOperation
	case f.old.IsSeries(): // its length may only be how long someone watched
		names = slices.Concat(headline, runTimes)
	default:
		names = slices.Concat(perOperation, runTimes, headline)
	}
	var indexes []int
	for _, name := range names {
		index := slices.IndexFunc(f.selection.Shown, func(m catalog.Metric) bool { return m.Name == name })
		if index >= 0 && !slices.Contains(indexes, index) {
			indexes = append(indexes, index)
		}
	}
	if indexes == nil && len(f.selection.Shown) > 0 {
		return []int{0}
	}
	return indexes
}

// setStanding gives a pair its standing and its leading metrics. labels are those within its file.
func (f *filePair) setStanding(pair *analysis.Pair, labels []counts.Label) {
	lead, standing := decidingMetricOf(pair, f.ranking.deciding)
	further := slices.DeleteFunc(slices.Clone(f.ranking.further), func(index int) bool {
		return hasUnknownSpread(&pair.Changes[index])
	})
	other, otherStanding := decidingMetricOf(pair, further)
	hasDirection := standing == analysis.IsWorse || standing == analysis.IsBetter
	if !hasDirection && precedes(otherStanding, standing) {
		lead = other
		standing = otherStanding
	}
	pair.Leading = []int{lead}
	isProfileTotal := labels == nil && f.hasFunctionRows() // only the total has no labels
	for _, index := range slices.Concat(f.ranking.deciding, further) {
		if index != lead && (isProfileTotal || f.deservesARow(&pair.Changes[index])) {
			pair.Leading = append(pair.Leading, index)
		}
	}
	if f.isSampled && pair.Changes[lead].Verdict == analysis.Noise {
		pair.Presence = analysis.Both // a function may lack samples on one side by chance
	}
	switch {
	case f.isFailed || f.hasFailed(labels):
		pair.Standing = analysis.IsFailed
	case pair.Presence == analysis.Added:
		pair.Standing = analysis.IsAdded
	case pair.Presence == analysis.Removed:
		pair.Standing = analysis.IsRemoved
	default:
		pair.Standing = standing
	}
}

// deservesARow reports whether a metric that matters is shown, although another gave the pair its standing.
func (f *filePair) deservesARow(change *analysis.Change) bool {
	if !f.selection.Chosen {
		return !f.hasFunctionRows() && hasMoved(standingOf(change))
	}
	isForOtherFiles := f.isInFolder() && change.Old.Status == catalog.Missing && change.New.Status == catalog.Missing
	return !isForOtherFiles
}

// hasUnknownSpread reports whether the runs are equal only because the tool gave
// one mean for all of them, as hyperfine does of the CPU time.
func hasUnknownSpread(change *analysis.Change) bool {
	return change.New.Runs > 1 && !change.Tested() && note.Has(change.New.Notes, note.Approximate)
}

func hasMoved(standing analysis.Standing) bool {
	return standing == analysis.IsWorse || standing == analysis.IsBetter || standing == analysis.IsChanged
}

// precedence says which standing of one metric speaks for the whole pair.
var precedence = []analysis.Standing{
	analysis.IsWorse, analysis.IsBetter, analysis.IsChanged, analysis.IsUnchanged, analysis.IsUnknown,
}

func precedes(a, b analysis.Standing) bool {
	return slices.Index(precedence, a) < slices.Index(precedence, b)
}

// decidingMetricOf returns the first metric whose standing has precedence. Without metrics, that is unknown.
func decidingMetricOf(pair *analysis.Pair, metrics []int) (metric int, standing analysis.Standing) {
	standing = analysis.IsUnknown
	for place, index := range metrics {
		own := standingOf(&pair.Changes[index])
		if place == 0 || precedes(own, standing) {
			metric = index
			standing = own
		}
	}
	return metric, standing
}

func standingOf(change *analysis.Change) analysis.Standing {
	switch change.Verdict {
	case analysis.Worse:
		return analysis.IsWorse
	case analysis.Better:
		return analysis.IsBetter
	case analysis.Changed:
		return analysis.IsChanged
	case analysis.Same, analysis.Noise:
		// An unchanged row is folded away, so it must not hide a doubt.
		hasGap := change.Old.Incomplete || change.New.Incomplete
		isUntestable := change.Verdict == analysis.Noise && note.Has(change.Notes, note.FewRuns)
		if hasGap || isUntestable || areUnlike(change) {
			return analysis.IsChanged
		}
		return analysis.IsUnchanged
	}
	return analysis.IsUnknown
}

// A logMean gathers the geometric mean of the ratios of one metric.
type logMean struct {
	sum   float64
	pairs int
}

// add takes a change that has a positive ratio. As in benchstat, 0 against 0 is a ratio of 1.
func (m *logMean) add(change *analysis.Change) {
	ratio := change.New.Value / change.Old.Value
	if change.New.Value == change.Old.Value {
		ratio = 1
	}
	if ratio > 0 && !math.IsInf(ratio, 0) && !areUnlike(change) {
		m.sum += math.Log(ratio)
		m.pairs++
	}
}

func (m *logMean) percent() float64 { return 100 * math.Expm1(m.sum/float64(m.pairs)) }
