// Package screen evaluates blocks of rows by columns, and picks out the few rows that need a report.
//
// A report says why a value is absent and what may be wrong with it, which costs several times as
// much as the values alone. An output such as CSV says each of those things only once. So a row needs
// no report if all that it would say has been said of an earlier row. Such a row is familiar.
//
// What a report says depends only on the outcomes of some tests: which counts and values are absent,
// which divisors are zero, which way each condition goes, and which ranges and invariants are broken. Nearly all
// of them ask whether a value is in an interval, so they run on whole columns, and leave marks in
// a few words for each row. A row with a fault is familiar if an earlier row had the same marks. A row
// without one is familiar if each range and invariant that it breaks was broken by some earlier such row.
package screen

import (
	"encoding/binary"
	"math/bits"

	"example.com/metricc.git/internal/bind"
)

const (
	// MinRows is the size of a block from which columns are quicker than rows. The kernels take as many at a time.
	MinRows = 16
	// maxRows and blockCells keep a block in a core's own cache.
	maxRows    = 128
	blockCells = 32 << 10
	// padding keeps the cells of one row from competing for the same few sets of the cache.
	padding = 8
	// maxPatterns is how many patterns of faults a screen remembers before it starts afresh.
	maxPatterns = 4096
)

// A Screen takes the rows of one program, in order. It is not safe for concurrent use.
type Screen struct {
	plan *Plan
	rows int // the most that a block can have

	counts, slots table
	values        []float64 // of one row

	// Each of these has some words for every row of the block.
	faults  marks // of the counts and the values
	watched marks // of the watched slots
	checks  marks // of the ranges and the invariants

	hasFaultlessRow bool            // there has been a row without a fault
	broken          []uint64        // the checks that such rows have broken
	patterns        map[string]bool // the marks of the rows that had a fault
	key             []byte
}

// New returns a screen to which no row is familiar yet.
func New(plan *Plan) *Screen {
	rows := blockCells / max(1, len(plan.Read)+plan.Slots)
	rows -= rows % MinRows
	rows = min(max(rows, MinRows), maxRows)
	s := &Screen{
		plan:     plan,
		rows:     rows,
		counts:   newTable(plan.Columns, plan.Read, rows),
		slots:    newTable(plan.Slots, indexes(plan.Slots), rows),
		values:   make([]float64, plan.Outputs),
		faults:   newMarks(len(plan.Counts)+len(plan.Values), rows),
		watched:  newMarks(len(plan.Watched), rows),
		checks:   newMarks(len(plan.Ranges)+len(plan.Invariants), rows),
		patterns: map[string]bool{},
	}
	s.broken = make([]uint64, len(s.checks.words))
	return s
}

// Rows returns the most rows that a block can have.
func (s *Screen) Rows() int { return s.rows }

// Evaluate takes the next block. Each row has a count for every column, and nothing else that a report would tell.
func (s *Screen) Evaluate(rows [][]float64) {
	// The kernels also run over the stale rows that fill up the last lanes, and nothing looks at those.
	padded := (len(rows) + MinRows - 1) / MinRows * MinRows
	s.counts.resize(padded)
	s.slots.resize(padded)
	s.counts.setRows(rows)
	s.plan.Code.EvalColumns(s.slots.columns, s.counts.columns)

	s.faults.reset()
	s.faults.addTests(s.plan.Counts, &s.counts)
	s.faults.addTests(s.plan.Values, &s.slots)
	s.watched.reset()
	s.watched.addTests(s.plan.Watched, &s.slots)
	s.checks.reset()
	s.checks.addTests(s.plan.Ranges, &s.slots)
	s.checks.keepOutside()
	for _, invariant := range s.plan.Invariants {
		s.checks.addPairs(s.slots.columns[invariant.Left], s.slots.columns[invariant.Right], invariant.IsBroken)
	}
}

// Values returns the outputs of a row of the block, with NaN for no value. They are valid until the next call.
func (s *Screen) Values(row int) []float64 {
	s.slots.getRow(s.values, row)
	return s.values
}

// IsFamiliar reports whether a report of the row would say nothing new: no new note, no newly broken
// invariant, and no value for a metric that had none. If it returns false, the caller must make
// that report, since the screen then remembers the row as reported.
func (s *Screen) IsFamiliar(row int) bool {
	if s.faults.hasAny(row) {
		return s.hasFamiliarFaults(row)
	}
	isFamiliar := s.hasFaultlessRow
	brokenCount := 0
	for i, word := range s.checks.words {
		isFamiliar = isFamiliar && word[row]&^s.broken[i] == 0
		brokenCount += bits.OnesCount64(word[row])
	}
	if !isFamiliar && brokenCount <= bind.MaxSet { // past that, a report may leave some of them out
		s.hasFaultlessRow = true
		for i, word := range s.checks.words {
			s.broken[i] |= word[row]
		}
	}
	return isFamiliar
}

func (s *Screen) hasFamiliarFaults(row int) bool {
	s.key = appendMarks(s.key[:0], &s.faults, row)
	s.key = appendMarks(s.key, &s.watched, row)
	s.key = appendMarks(s.key, &s.checks, row)
	if s.patterns[string(s.key)] {
		return true
	}
	if s.marksTellAll(row) {
		if len(s.patterns) == maxPatterns {
			clear(s.patterns)
		}
		s.patterns[string(s.key)] = true
	}
	return false
}

func appendMarks(key []byte, m *marks, row int) []byte {
	for _, word := range m.words {
		key = binary.LittleEndian.AppendUint64(key, word[row])
	}
	return key
}

// marksTellAll reports whether all rows with the marks of this one have the same report. Marks
// do not tell an infinite count from one that has wrapped around, or a whole exponent from a fraction.
func (s *Screen) marksTellAll(row int) bool {
	for _, test := range s.plan.Counts {
		count := s.counts.columns[test.Index][row]
		if count < test.Low || count > test.High {
			return false
		}
	}
	for _, slot := range s.plan.Bases {
		if s.slots.columns[slot][row] < 0 {
			return false
		}
	}
	return true
}
