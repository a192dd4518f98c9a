package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare/verdict"
	"example.com/metricc.git/internal/phrase"
)

// A row is what is kept of a pair: enough to order it, and to make it again.
type row struct {
	file      *filePair
	match     *match
	size      float64 // how far the metric to sort by moved; see filePair.size
	severity  float64 // how far the metric that decided its standing moved, in percent
	rank      int     // of its standing, in analysis.Standings
	failsGate bool
}

var standings = analysis.Standings()

func newRow(f *filePair, m *match, pair *analysis.Pair) row {
	lead := pair.Leading[0]
	r := row{
		file:      f,
		match:     m,
		size:      f.size(pair, f.sortIndex),
		severity:  pair.Changes[lead].RelativeSize(),
		rank:      slices.Index(standings, pair.Standing),
		failsGate: pair.FailsGate,
	}
	if f.total != nil { // a function matters by how much it adds to the whole, even if it is new
		r.severity = r.size
		r.rank = slices.Index(standings, standingOf(&pair.Changes[lead]))
	}
	return r
}

// size is the amount of the change for a count, and otherwise its percentage.
// The files of a folder count unlike things, so there it is always the percentage.
func (f *filePair) size(pair *analysis.Pair, metric int) float64 {
	change := &pair.Changes[metric]
	if f.metrics[metric].Additive && !f.isInFolder() {
		return change.AbsoluteSize()
	}
	if change.Status() != catalog.OK {
		return math.NaN() // it comes last in either order
	}
	return change.RelativeSize()
}

func (r *row) isFoldable() bool { return standings[r.rank] == analysis.IsUnchanged && !r.failsGate }

// worstFirst orders rows by their standing. Of one standing, those that fail a gate come first.
func worstFirst(a, b row) int {
	switch {
	case a.rank != b.rank:
		return cmp.Compare(a.rank, b.rank)
	case a.failsGate && !b.failsGate:
		return -1
	case b.failsGate && !a.failsGate:
		return 1
	}
	return cmp.Compare(b.severity, a.severity)
}

// arrange orders the rows, keeps the top ones, and gives them to the result.
func (c *comparer) arrange(result *analysis.Comparison, rows []row) {
	if result.Total != nil {
		rows = c.arrangeProfileParts(result, rows)
	} else {
		rows = c.arrangeRows(result, rows)
	}
	result.Pairs = c.pairsOf(rows)
}

// arrangeRows is arrange for all but the parts of two profiles.
func (c *comparer) arrangeRows(result *analysis.Comparison, rows []row) []row {
	if !c.isWorstFirst() {
		slices.SortStableFunc(rows, c.bySize)
		return c.keepTop(result, rows)
	}
	slices.SortStableFunc(rows, worstFirst)
	rows = c.keepTop(result, rows)
	if c.spec.HideUnchanged && len(rows) > 1 {
		result.Folded = countFoldable(rows)
	}
	return rows
}

// arrangeProfileParts keeps the functions that moved most, for better or for worse. Only then does standing count.
func (c *comparer) arrangeProfileParts(result *analysis.Comparison, rows []row) []row {
	slices.SortStableFunc(rows, c.bySize)
	if c.spec.HideUnchanged {
		rows = withoutUnchangedParts(result, rows)
	}
	rows = c.keepTop(result, rows)
	if c.isWorstFirst() {
		slices.SortStableFunc(rows, worstFirst)
	}
	return rows
}

func (c *comparer) isWorstFirst() bool {
	return c.spec.WorstFirst && c.spec.Order.Sort == "" && !c.spec.Order.Ascending
}

func (c *comparer) bySize(a, b row) int { return c.spec.Order.Compare(a.size, b.size) }

// keepTop returns the rows that --top keeps, and tells the result how many it left out.
func (c *comparer) keepTop(result *analysis.Comparison, rows []row) []row {
	top := c.spec.Order.Rows(c.header.Profile)
	if top <= 0 || len(rows) <= top {
		return rows
	}
	result.Footer.LeftOut = len(rows) - top
	return rows[:top]
}

func withoutUnchangedParts(result *analysis.Comparison, rows []row) []row {
	all := len(rows)
	rows = slices.DeleteFunc(rows, func(r row) bool {
		return r.size == 0 && r.match.presence() == analysis.Both && !r.failsGate
	})
	if len(rows) < all {
		hidden := phrase.Count(all-len(rows), "row")
		result.Footer.Remarks = []string{fmt.Sprintf("%s did not change in %s.", hidden, result.Header.SortedBy)}
	}
	return rows
}

// countFoldable returns how many of the last rows are unchanged.
func countFoldable(rows []row) int {
	count := 0
	for _, r := range slices.Backward(rows) {
		if !r.isFoldable() {
			break
		}
		count++
	}
	return count
}

func (c *comparer) pairsOf(rows []row) analysis.Pairs {
	var mutex sync.Mutex // comparing fills caches
	return analysis.NewPairs(len(rows), func(index int) *analysis.Pair {
		mutex.Lock()
		defer mutex.Unlock()
		r := rows[index]
		pair, _ := r.file.compare(r.match) // the survey has compared it without an error
		pair.FailsGate = r.failsGate
		return c.present(r.file, r.match, pair)
	})
}

// present turns a pair that has a change for each metric of its file into one that has them for the header.
func (c *comparer) present(f *filePair, m *match, pair *analysis.Pair) *analysis.Pair {
	own := pair.Changes[:len(f.columns)]
	pair.Changes = own
	if !c.isFolder {
		return pair
	}
	pair.Changes = slices.Repeat([]analysis.Change{foreignChange()}, len(c.header.Metrics))
	for i, column := range f.columns {
		pair.Changes[column] = own[i]
	}
	pair.Leading = f.inHeader(pair.Leading)
	pair.Catalog = f.selection.Catalog.Name()
	pair.Version = f.selection.Catalog.Version()
	if pair.Standing == analysis.IsWorse || pair.FailsGate {
		for _, mover := range m.movers {
			mover.Metric = f.columns[mover.Metric]
			pair.Movers = append(pair.Movers, mover)
		}
	}
	return pair
}

func foreignChange() analysis.Change {
	absent := verdict.Summarize(nil, 0).Side
	return analysis.Change{Old: absent, New: absent, Percent: math.NaN(), P: math.NaN(), Foreign: true}
}
