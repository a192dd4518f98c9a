package summary

import (
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/internal/label"
)

const (
	rowsTried    = 5  // of each claim
	searchClaims = 10 // the most for which each choice of what is data is weighed
)

// A trial judges all the claims of a table together, because they depend on each
// other: the row Total includes a benchmark called max.
//
// At first every claim is taken for a summary. While some do not hold, one of them
// is taken for data, which changes the rows that the others must summarise.
type trial struct {
	*Finder
	claims []*Claim // in the order of the table
	values map[label.Label][]int
}

func newTrial(f *Finder) *trial {
	t := &trial{Finder: f, claims: slices.Collect(maps.Values(f.claims)), values: map[label.Label][]int{}}
	slices.SortFunc(t.claims, func(a, b *Claim) int { return a.first.compare(b.first) })
	slices.SortFunc(f.kept, func(a, b row) int { return a.compare(b.position) })
	for _, claim := range t.claims {
		claim.isData = false
		claim.rows = nil
	}
	for i, r := range f.kept {
		if r.claim != nil {
			r.claim.rows = append(r.claim.rows, i)
		}
		for _, l := range r.labels {
			t.values[l] = append(t.values[l], i)
		}
	}
	return t
}

func (t *trial) run() {
	for {
		failing := t.failing()
		if len(failing) == 0 {
			return
		}
		if len(t.claims) <= searchClaims {
			t.likeliestData(failing).isData = true
			continue
		}
		// There are too many claims to weigh each choice, so all those with the weakest word are data.
		weakest := failing[0].strength()
		for _, claim := range failing {
			if claim.strength() == weakest {
				claim.isData = true
			}
		}
	}
}

// failing returns the supposed summaries that the numbers do not bear out, the weakest words first.
func (t *trial) failing() []*Claim {
	var failing []*Claim
	for _, claim := range t.claims {
		if !claim.isData && !t.holds(claim) {
			failing = append(failing, claim)
		}
	}
	slices.SortStableFunc(failing, func(a, b *Claim) int { return a.strength() - b.strength() })
	return failing
}

// likeliestData returns the claim that, taken for data, leaves the fewest failing. It may be one
// that holds, such as a benchmark called max that happens to equal the largest.
func (t *trial) likeliestData(failing []*Claim) *Claim {
	var best *Claim
	fewest := 0
	for _, claim := range slices.Concat(failing, t.claims) {
		if claim.isData {
			continue
		}
		claim.isData = true
		left := len(t.failing())
		claim.isData = false
		if best == nil || left < fewest {
			best = claim
			fewest = left
		}
	}
	return best
}

// holds reports whether most rows of the claim are what it says.
func (t *trial) holds(claim *Claim) bool {
	if t.isLong && t.holdsInTotals(claim) {
		return true
	}
	tried := min(len(claim.rows), rowsTried)
	held := 0
	for k := range tried {
		evenlySpaced := claim.rows[k*len(claim.rows)/tried]
		if t.rowHolds(claim, evenlySpaced) {
			held++
		}
	}
	return 2*held > tried
}

func (t *trial) rowHolds(claim *Claim, at int) bool {
	if claim.isUnambiguous && hasNoCount(t.kept[at].counts) {
		return true // as when a spreadsheet's formulas were not exported
	}
	if t.summarises(claim, at, t.sharingLabels(claim, at)) || t.summarises(claim, at, t.allData()) {
		return true
	}
	// A lone "max" that equals a neighbour is more likely chance than a summary of a block.
	if claim.isBlank || !claim.isUnambiguous && len(claim.rows) < 2 {
		return false
	}
	const above, below = -1, 1
	return t.summarises(claim, at, t.block(at, above)) || t.summarises(claim, at, t.block(at, below))
}

func (t *trial) isData(at int) bool { return t.kept[at].claim == nil || t.kept[at].claim.isData }

func (t *trial) allData() []int {
	var rows []int
	for at := range t.kept {
		if t.isData(at) {
			rows = append(rows, at)
		}
	}
	return rows
}

// sharingLabels returns the rows of data that have the labels of a claiming row: service=web for
// "web Total", or time=5 for the row with time=5 and cpu=all. A value that no data has, such
// as "Grand" or a dash, says nothing. It returns nil if no value says anything.
func (t *trial) sharingLabels(claim *Claim, at int) []int {
	var rows []int
	narrowed := false
	for _, l := range t.kept[at].labels {
		if l.Name == claim.label.Name {
			a, _ := parse(l.Value)
			l.Value = a.subject
		}
		if isBlank(l.Value) || !slices.ContainsFunc(t.values[l], t.isData) {
			continue
		}
		if !narrowed {
			rows = slices.Clone(t.values[l])
			narrowed = true
		}
		rows = slices.DeleteFunc(rows, func(i int) bool {
			return !t.isData(i) || !slices.Contains(t.kept[i].labels, l)
		})
	}
	return rows
}

// block returns the unbroken run of data that is next to a row, in the direction of step.
func (t *trial) block(at, step int) []int {
	var rows []int
	for ; at >= 0 && at < len(t.kept); at += step {
		if t.isData(at) {
			rows = append(rows, at)
		} else if rows != nil {
			break
		}
	}
	return rows
}

// summarises reports whether each count of a claiming row is the statistic of those of the rows.
func (t *trial) summarises(claim *Claim, at int, rows []int) bool {
	// Any statistic of one row is that row, so a match would prove little.
	isSurelyTotal := claim.isUnambiguous || strings.EqualFold(trimDecoration(claim.label.Value), "all")
	if len(rows) == 0 || len(rows) == 1 && !isSurelyTotal {
		return false
	}
	if claim.isBlank && t.mayBeUnnamedMean(at, rows) && t.isStatistic(word{statistic: mean}, at, rows) {
		return true
	}
	return t.isStatistic(claim.word, at, rows)
}

// mayBeUnnamedMean reports whether a row has no label at all, and is no copy of one of the rows.
// Data that is all alike equals its own mean, and must not be lost for lacking a label.
func (t *trial) mayBeUnnamedMean(at int, rows []int) bool {
	hasLabel := slices.ContainsFunc(t.kept[at].labels, func(l label.Label) bool { return !isBlank(l.Value) })
	isCopy := slices.ContainsFunc(rows, func(i int) bool { return t.isStatistic(word{statistic: total}, at, []int{i}) })
	return !hasLabel && !isCopy
}

func (t *trial) isStatistic(w word, at int, rows []int) bool {
	var proof evidence
	values := make([]float64, 0, len(rows))
	for column, stated := range t.kept[at].counts {
		if t.elapsed[column] {
			continue
		}
		values = values[:0]
		for _, i := range rows {
			count := t.kept[i].counts[column]
			if !math.IsNaN(count) {
				values = append(values, count)
			}
		}
		proof.weigh(stated, len(values) > 0 && w.gives(stated, values))
		if proof.refuted {
			return false
		}
	}
	return proof.isProved()
}

// holdsInTotals tries a claim against the running totals of a long table. Subtotals are tried all together.
func (t *trial) holdsInTotals(claim *Claim) bool {
	data := t.unclaimed
	var subtotals totals
	hasProvedSummary := false
	for _, other := range t.claims {
		if other.isData {
			data.add(&other.totals)
		} else if other.isSubtotal() && other.word == claim.word && other.label.Name == claim.label.Name {
			subtotals.add(&other.totals)
		}
		hasProvedSummary = hasProvedSummary || !other.isData && (other.statistic == total || other.statistic == mean)
	}
	// Running totals cannot check these. They are taken at their word if they stand once, beside a total or a mean.
	if claim.statistic == percentile || claim.statistic == geometricMean || claim.statistic == variation {
		return hasProvedSummary && claim.totals[0].count == 1
	}
	return claim.totals.areStatisticOf(&data, claim.statistic, t.elapsed) ||
		claim.isSubtotal() && subtotals.areStatisticOf(&data, total, t.elapsed)
}

// isSubtotal reports whether the claim is such as "web Total".
func (c *Claim) isSubtotal() bool {
	hasSubject := c.subject != "" && !strings.EqualFold(c.subject, "grand")
	return hasSubject && c.statistic == total
}

// An evidence gathers what the columns of a row say about its claim.
type evidence struct {
	refuted   bool
	supported bool
}

// weigh takes one column. An empty cell says nothing, and a 0 that agrees is too easy to prove anything.
func (e *evidence) weigh(stated float64, agrees bool) {
	switch {
	case math.IsNaN(stated):
	case agrees:
		e.supported = e.supported || stated != 0
	case stated != 0: // a spreadsheet sums empty cells to 0
		e.refuted = true
	}
}

func (e *evidence) isProved() bool { return e.supported && !e.refuted }

func hasNoCount(counts []float64) bool {
	return !slices.ContainsFunc(counts, func(count float64) bool { return !math.IsNaN(count) })
}
