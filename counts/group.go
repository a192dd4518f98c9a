package counts

import (
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/elapsed"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/summary"
)

// A group is the running sum for one set of labels. Its slices follow the columns of the Sum.
type group struct {
	labels  []Label
	sums    []float64 // rounded; see columnDetail.roundoff
	tallies []tally
	first   [1]tally       // the memory of tallies, while there is only one
	clock   *elapsed.Clock // nil if no sample has an elapsed time
	rare    *rareSums      // nil for most inputs
}

// A sampleSet stands for some of the samples of a Sum, so that two sets can be
// compared without listing them. Equal sets have equal fingerprints.
type sampleSet struct {
	count       int
	fingerprint uint64 // the sum of a scrambled number for each sample
}

func (s *sampleSet) add(other sampleSet) {
	s.count += other.count
	s.fingerprint += other.fingerprint
}

func (s sampleSet) without(subset sampleSet) sampleSet {
	return sampleSet{count: s.count - subset.count, fingerprint: s.fingerprint - subset.fingerprint}
}

// scramble is the last step of SplitMix64. Different sets of its results hardly ever have the same sum.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// A tally is the samples that had one list of events.
type tally struct {
	schema  *schema
	samples sampleSet
}

// rareSums holds what most inputs do not have.
type rareSums struct {
	columns []columnDetail
	notes   []catalog.ColumnNote
	runs    int     // the fewest that a sample's standard errors rest on, or 0
	claimed []aside // the rows that may turn out to be summaries

	levels    *levels    // nil unless the catalog has gauges
	steps     *stepEnd   // nil unless differences are summed by time
	instances *instances // nil unless a formula has an aggregate
}

type columnDetail struct {
	roundoff     float64   // what rounding took from the sum
	empty        sampleSet // the samples that list the event, but have no count of it
	innerGaps    sampleSet // the samples whose count has a gap of its own
	multiplexed  bool
	coverage     float64 // the lowest, if multiplexed
	variance     float64
	hasNegatives bool
	isSampled    bool
	samples      float64 // of a profile, if isSampled
}

type aside struct {
	claim *summary.Claim
	rows  *group
}

func (g *group) ensureRare() *rareSums {
	if g.rare == nil {
		g.rare = &rareSums{}
	}
	return g.rare
}

// ensureDetail returns the details of a column, to be changed.
func (g *group) ensureDetail(column int) *columnDetail {
	rare := g.ensureRare()
	rare.columns = list.Widened(rare.columns, column+1)
	return &rare.columns[column]
}

// detailOf returns the details of a column, without making room for them.
func (g *group) detailOf(column int) columnDetail {
	if g.rare == nil || column >= len(g.rare.columns) {
		return columnDetail{}
	}
	return g.rare.columns[column]
}

// add adds a sample. id is a scrambled number that no other sample has.
func (g *group) add(s *Sample, sc *schema, id uint64) {
	g.sums = list.Widened(g.sums, sc.width)
	only := sampleSet{count: 1, fingerprint: id}
	g.addTally(sc, only)
	// Each round adds a run of plain counts, and then the one that ended the run.
	for i := 0; i < len(s.Counts); {
		if sc.direct {
			i += number.AddExactly(g.sums[i:], s.Counts[i:])
		}
		if i < len(s.Counts) {
			g.addCount(sc.columns[i], s.Counts[i], only)
			i++
		}
	}
	for i, coverage := range s.Coverage {
		if coverage < 1 {
			g.ensureDetail(sc.columns[i]).cover(coverage)
		}
	}
	for i, stdErr := range s.StdErr {
		g.ensureDetail(sc.columns[i]).variance += float64(stdErr * stdErr) // not fused, so every CPU agrees
	}
	for i, samples := range s.Samples {
		if !math.IsNaN(samples) {
			g.ensureDetail(sc.columns[i]).addSamples(samples)
		}
	}
	for i, gap := range s.Gaps {
		if gap != 0 {
			g.ensureDetail(sc.columns[i]).innerGaps.add(sampleSet{count: 1, fingerprint: scramble(id ^ gap)})
		}
	}
	for _, n := range s.Notes {
		if n.Code != note.MissingEvent { // the sum says how many samples lack the count instead
			n.Column = sc.columns[n.Column]
			g.ensureRare().addNote(n)
		}
	}
	if s.Runs > 0 {
		g.ensureRare().addRuns(s.Runs)
	}
}

func (g *group) addCount(column int, count float64, sample sampleSet) {
	if !graph.Finite(count) {
		g.ensureDetail(column).empty.add(sample)
		return
	}
	if count < 0 {
		g.ensureDetail(column).hasNegatives = true
	}
	g.addTo(column, count)
}

func (g *group) addTo(column int, v float64) {
	sum := number.Sum{High: g.sums[column]}
	sum.Add(v)
	g.sums[column] = sum.High
	if sum.Low != 0 {
		g.ensureDetail(column).roundoff += sum.Low
	}
}

func (g *group) addTally(sc *schema, samples sampleSet) {
	for i := range g.tallies {
		if g.tallies[i].schema == sc {
			g.tallies[i].samples.add(samples)
			return
		}
	}
	if g.tallies == nil {
		g.tallies = g.first[:0]
	}
	g.tallies = append(g.tallies, tally{schema: sc, samples: samples})
}

func (d *columnDetail) cover(coverage float64) {
	if !d.multiplexed || coverage < d.coverage {
		d.coverage = coverage
	}
	d.multiplexed = true
}

func (d *columnDetail) addSamples(samples float64) {
	d.isSampled = true
	d.samples += samples
}

func (r *rareSums) addNote(n catalog.ColumnNote) {
	if !slices.Contains(r.notes, n) {
		r.notes = append(r.notes, n)
	}
}

func (r *rareSums) addRuns(runs int) {
	if r.runs == 0 || runs < r.runs {
		r.runs = runs
	}
}

// rowsOf returns the group for the rows that make a claim. They are kept apart until their table has been judged.
func (g *group) rowsOf(claim *summary.Claim) *group {
	rare := g.ensureRare()
	for _, each := range slices.Backward(rare.claimed) {
		if each.claim == claim {
			return each.rows
		}
	}
	rows := &group{}
	rare.claimed = append(rare.claimed, aside{claim: claim, rows: rows})
	return rows
}

// withoutSummaries returns the group together with those of its claiming rows that proved to be data.
func (g *group) withoutSummaries(gauges []gauge) *group {
	if g.rare == nil || g.rare.claimed == nil {
		return g
	}
	data := &group{labels: g.labels}
	data.merge(g, gauges)
	for _, each := range g.rare.claimed {
		if !each.claim.Verdict() {
			data.merge(each.rows, gauges)
		}
	}
	return data
}

func (g *group) merge(from *group, gauges []gauge) {
	g.sums = list.Widened(g.sums, len(from.sums))
	for column, sum := range from.sums {
		g.addTo(column, sum)
	}
	for _, t := range from.tallies {
		g.addTally(t.schema, t.samples)
	}
	if from.clock != nil {
		if g.clock == nil {
			g.clock = &elapsed.Clock{}
		}
		g.clock.Merge(from.clock)
	}
	if from.rare == nil {
		return
	}
	for column := range from.rare.columns {
		g.ensureDetail(column).merge(&from.rare.columns[column])
	}
	for _, n := range from.rare.notes {
		g.ensureRare().addNote(n)
	}
	if from.rare.runs > 0 {
		g.ensureRare().addRuns(from.rare.runs)
	}
	if from.rare.steps != nil {
		g.ensureRare().steps = from.rare.steps
	}
	if from.rare.levels != nil {
		g.ensureLevels().merge(from.rare.levels, gauges)
	}
	if from.rare.instances != nil {
		g.ensureInstances().merge(from.rare.instances, gauges)
	}
}

func (d *columnDetail) merge(from *columnDetail) {
	d.roundoff += from.roundoff
	d.empty.add(from.empty)
	d.innerGaps.add(from.innerGaps)
	d.variance += from.variance
	d.hasNegatives = d.hasNegatives || from.hasNegatives
	if from.isSampled {
		d.addSamples(from.samples)
	}
	if from.multiplexed {
		d.cover(from.coverage)
	}
}
