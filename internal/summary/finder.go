// Package summary finds the rows of a table that summarise its other rows: totals,
// subtotals, means and the like. Adding such a row to a sum would count things twice.
//
// A label such as host=Total only makes a [Claim]. The numbers decide, since a
// benchmark may be called max. All the rows of one table that have the same such
// label share one claim and one verdict, which is final when the table has been read.
//
// A table is read as a stream, so only its first rows are kept. Among those a claim
// is tried against the rows that share its other labels, against all rows, and
// against the block of rows next to it. In a longer table it can also be proved by
// running totals: the subtotals together must equal the other rows together.
package summary

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
)

// The limits on what a finder holds.
const (
	keptLines = 20_000
	keptBytes = 2 << 20
	maxClaims = 1000 // further ones, such as "x Total" and "y Total", share a claim
)

// A Claim is the rows of one table that call themselves the same summary.
type Claim struct {
	finder *Finder
	word
	label   label.Label // that makes the claim
	subject string
	totals  totals
	first   position // of its first row
	rows    []int    // its indexes among the kept rows, while it is being judged
	isData  bool     // the verdict so far
}

// A position orders rows as they are in the table, in whatever order their batches were decoded.
type position struct{ batch, row int }

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.batch, other.batch), cmp.Compare(p.row, other.row))
}

// A row is one that is kept.
type row struct {
	position
	labels []label.Label
	counts []float64
	claim  *Claim // nil for most
}

// A Finder follows one table. It is safe for concurrent use.
type Finder struct {
	isElapsed          func(event string) bool
	seldomBlankAtFirst []bool // for each label, in the first rows of the table; may be nil

	mutex     sync.Mutex
	elapsed   []bool // for each column; elapsed time does not add up as counts do, so it proves nothing
	claims    map[label.Label]*Claim
	kept      []row
	unclaimed totals
	isLong    bool // some rows were not kept

	batches   int
	lines     int
	bytes     int
	undecoded int // batches that were announced and not yet added
	ended     bool
	judged    bool // the verdicts are those of all the rows so far
	remarks   []string
}

// NewFinder returns a finder for an input. It ignores records that are not from a table.
// firstRows need only their labels, and may be nil.
func NewFinder(isElapsed func(event string) bool, firstRows []record.Record) *Finder {
	f := &Finder{isElapsed: isElapsed, claims: map[label.Label]*Claim{}}
	if len(firstRows) > 0 {
		f.seldomBlankAtFirst = findSeldomBlank(firstRows)
	}
	return f
}

// A Ticket is a batch's place in the table. The zero value stands for a batch that has been added.
type Ticket struct {
	number int // from 1
	keep   bool
}

// Announce takes a batch that was just read, in the order of the input. Its records need not be decoded yet.
func (f *Finder) Announce(batch *record.Batch) Ticket {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.batches++
	f.undecoded++
	keep := max(f.lines, batch.Line) < keptLines && f.bytes < keptBytes
	f.bytes += len(batch.Text)
	if batch.Decode == nil {
		f.lines += len(batch.Records)
	}
	return Ticket{number: f.batches, keep: keep}
}

// End says that no further batch will be announced.
func (f *Finder) End() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.ended = true
	f.finishIfDone()
}

// Add takes the records of an announced batch, on any goroutine. It returns the
// claim of each record, or nil if none of them makes one.
func (f *Finder) Add(ticket Ticket, records []record.Record) []*Claim {
	if len(records) > 0 && (!records[0].Tabular || len(records[0].Labels) == 0) {
		records = nil
	}
	// The work for each row is done before taking the lock.
	claimants := f.findClaimants(records)
	unclaimed := totalsOfUnclaimed(records, claimants)

	f.mutex.Lock()
	defer f.mutex.Unlock()
	var claims []*Claim
	for i, c := range claimants {
		claims = append(claims, f.claimOf(c, position{batch: ticket.number, row: i}))
	}
	if ticket.number == 0 { // it is decoded a second time
		return claims
	}
	if len(records) > 0 {
		f.unclaimed.add(&unclaimed)
		f.learn(ticket, records, claims)
	}
	f.undecoded--
	f.finishIfDone()
	return claims
}

// A claimant is the label by which a row claims to be a summary.
type claimant struct {
	assertion
	label label.Label
}

// findClaimants returns nil if no record has one.
func (f *Finder) findClaimants(records []record.Record) []*claimant {
	var claimants []*claimant
	set := func(i int, c *claimant) {
		if claimants == nil {
			claimants = make([]*claimant, len(records))
		}
		claimants[i] = c
	}
	var seldomBlank []bool
	for i := range records {
		labels := records[i].Labels
		if c := strongestClaimant(labels); c != nil {
			set(i, c)
			continue
		}
		for column, l := range labels {
			if !isBlank(l.Value) {
				continue
			}
			if seldomBlank == nil {
				seldomBlank = f.seldomBlankIn(records)
			}
			if seldomBlank[column] {
				set(i, &claimant{assertion: assertion{word: word{statistic: total, isBlank: true}}, label: l})
				break
			}
		}
	}
	return claimants
}

// seldomBlankIn is findSeldomBlank for one batch. A short batch cannot show what is usual, so the
// table's first rows count too. For example, a last line without a line end is a batch of its own.
func (f *Finder) seldomBlankIn(records []record.Record) []bool {
	const shortBatch = 16
	seldom := findSeldomBlank(records)
	if len(records) <= shortBatch && len(f.seldomBlankAtFirst) == len(seldom) {
		for column, atFirst := range f.seldomBlankAtFirst {
			seldom[column] = seldom[column] || atFirst
		}
	}
	return seldom
}

// findSeldomBlank marks the labels that are blank in no more rows than totals could be. A column that
// is mostly blank, such as one of comments, says nothing about its rows.
func findSeldomBlank(records []record.Record) []bool {
	blanks := make([]int, len(records[0].Labels))
	for i := range records {
		for column, l := range records[i].Labels {
			if isBlank(l.Value) {
				blanks[column]++
			}
		}
	}
	seldom := make([]bool, len(blanks))
	for column, count := range blanks {
		seldom[column] = 3*count <= 2*len(records)
	}
	return seldom
}

func strongestClaimant(labels []label.Label) *claimant {
	var strongest *claimant
	for _, l := range labels {
		if isNumberedName(l.Value) {
			continue
		}
		a, ok := parse(l.Value)
		if ok && (strongest == nil || a.strength() > strongest.strength()) {
			strongest = &claimant{assertion: a, label: l}
		}
	}
	return strongest
}

func (f *Finder) claimOf(c *claimant, at position) *Claim {
	if c == nil {
		return nil
	}
	key := c.label
	if f.claims[key] == nil && len(f.claims) >= maxClaims {
		key.Value = fmt.Sprint(c.word)
	}
	claim := f.claims[key]
	if claim == nil {
		claim = &Claim{finder: f, word: c.word, label: c.label, subject: c.subject, first: at}
		f.claims[key] = claim
	}
	if at.batch > 0 && at.compare(claim.first) < 0 {
		claim.first = at
	}
	return claim
}

// learn adds the claiming rows to their totals, and keeps the rows if there is room.
func (f *Finder) learn(ticket Ticket, records []record.Record, claims []*Claim) {
	f.judged = false
	if f.elapsed == nil {
		for _, event := range records[0].Events {
			f.elapsed = append(f.elapsed, f.isElapsed(event))
		}
	}
	for i, claim := range claims {
		if claim != nil {
			claim.totals.addRow(records[i].Counts)
		}
	}
	if !ticket.keep {
		f.isLong = true
		return
	}
	f.keep(ticket, records, claims)
}

// keep copies the rows of a batch. They share one allocation for their labels, and one for their counts.
func (f *Finder) keep(ticket Ticket, records []record.Record, claims []*Claim) {
	labels := make([]label.Label, 0, len(records)*len(records[0].Labels))
	counts := make([]float64, 0, len(records)*len(records[0].Counts))
	f.kept = slices.Grow(f.kept, len(records))
	for i := range records {
		firstLabel := len(labels)
		firstCount := len(counts)
		labels = append(labels, records[i].Labels...)
		counts = append(counts, records[i].Counts...)
		kept := row{
			position: position{batch: ticket.number, row: i},
			labels:   labels[firstLabel:],
			counts:   counts[firstCount:],
		}
		if claims != nil {
			kept.claim = claims[i]
		}
		f.kept = append(f.kept, kept)
	}
}

func (f *Finder) isDone() bool { return f.ended && f.undecoded == 0 }

func (f *Finder) finishIfDone() {
	if f.isDone() {
		f.judge()
		f.kept = nil
	}
}

// judge gives each claim its verdict, from the rows so far.
func (f *Finder) judge() {
	if f.judged || len(f.claims) == 0 {
		return
	}
	f.judged = true
	t := newTrial(f)
	t.run()
	f.remarks = remarksOn(t.claims)
}

// Verdict reports whether the claim's rows summarise the others. Until the whole
// table has been read, it is not final, and rests on the rows so far.
func (c *Claim) Verdict() (isSummary bool) {
	c.finder.mutex.Lock()
	defer c.finder.mutex.Unlock()
	c.finder.judge()
	return !c.isData
}

// IsFinal reports whether the whole table has been read.
func (c *Claim) IsFinal() bool {
	c.finder.mutex.Lock()
	defer c.finder.mutex.Unlock()
	return c.finder.isDone()
}

// Remarks names the summaries, and the rows that only look like one. It is nil until the whole table has been read.
func (f *Finder) Remarks() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !f.isDone() {
		return nil
	}
	return f.remarks
}

func remarksOn(claims []*Claim) []string {
	var summaries, doubtful []string
	for _, claim := range claims {
		name := cmp.Or(label.Describe([]label.Label{claim.label}), "rows without "+claim.label.Name)
		switch {
		case !claim.isData:
			summaries = append(summaries, name)
		case claim.isUnambiguous:
			doubtful = append(doubtful, name)
		}
	}
	var remarks []string
	if summaries != nil {
		remarks = append(remarks, "left out of totals, gates and comparisons, as a summary of other rows: "+
			phrase.List(summaries))
	}
	if doubtful != nil {
		remarks = append(remarks, "counted as data, since the numbers do not show a sum of other rows: "+
			phrase.List(doubtful)+"; to leave a row out, start it with \"# \"")
	}
	return remarks
}
