package page

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
)

// Notes may name their sample, and params may differ in each, so these keep a long input in bounded memory.
const (
	maxCaveats  = 2000
	maxPrograms = 100
	// maxProgramsWithTotals leaves room for the programs of the totals, which come last.
	maxProgramsWithTotals = 2 * maxPrograms
)

// The codes of the caveats that are no notes.
const (
	multiplexedCode = "multiplexed"
	invariantCode   = "invariant"
)

// A glossary holds once what many rows share. The rows refer to its entries by their indexes.
type glossary struct {
	Caveats  []*caveat            `json:"caveats"`
	Marks    []mark               `json:"marks"`
	Verdicts []*verdict           `json:"verdicts"`
	Programs []*analysis.Formulas `json:"programs"`

	header   *analysis.Header
	sections []*analysis.Section
	caveats  map[string]int
	marks    map[string]int32
	verdicts map[string]int32
	programs map[*catalog.Program]int
	inDoubt  map[boundInvariant][]int // metrics
	recent   []recentMark             // by metric
	tallied  int                      // how many rows have been tallied
}

// A caveat is a note, a broken invariant, or multiplexing.
type caveat struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// These cover the rows that were tallied, even those that the page then has no room for.
	Metrics []int `json:"metrics,omitempty"`
	Rows    int   `json:"rows,omitempty"`
	InTotal bool  `json:"inTotal,omitempty"`

	hasMetric map[int]bool
	lastRow   int // the last one tallied with it, so that a row counts once
}

// A mark is what qualifies a value: its status, bound, coverage and caveats.
type mark struct {
	Status       catalog.Status `json:"status"`
	Bound        catalog.Bound  `json:"bound,omitempty"`
	IsFlagged    bool           `json:"isFlagged,omitempty"`
	IsIncomplete bool           `json:"isIncomplete,omitempty"`
	Coverage     int            `json:"coverage"` // in whole percent
	Caveats      []int          `json:"caveats,omitempty"`
}

// A verdict is what holds for a row as a whole.
type verdict struct {
	Bottlenecks []bottleneck `json:"bottlenecks,omitempty"` // one for each tree
	Broken      []int        `json:"broken,omitempty"`      // the caveats of its invariants
	Rows        int          `json:"rows,omitempty"`        // how many of the tallied rows have it
}

type bottleneck struct {
	Section int    `json:"section"`
	Path    []int  `json:"path,omitempty"`
	Doubt   string `json:"doubt,omitempty"`
	Advice  string `json:"advice,omitempty"`
}

// A recentMark spares the search for a mark, since a metric mostly has that of the row before.
type recentMark struct {
	result catalog.Result
	index  int32
}

func newGlossary(header *analysis.Header) *glossary {
	return &glossary{
		Caveats:  []*caveat{},
		header:   header,
		sections: header.Sections(),
		caveats:  map[string]int{},
		marks:    map[string]int32{},
		verdicts: map[string]int32{},
		programs: map[*catalog.Program]int{},
		inDoubt:  map[boundInvariant][]int{},
		recent:   make([]recentMark, len(header.Metrics)),
	}
}

// mainMetrics returns the metrics that a table shows at first, and the roots of the trees.
func (g *glossary) mainMetrics() []int {
	main := headline(g.header)
	for _, section := range g.sections {
		for _, root := range section.Roots {
			if section.IsTree && !slices.Contains(main, root.Index) {
				main = append(main, root.Index)
			}
		}
	}
	return main
}

func (g *glossary) caveatOf(code, message string) int {
	if index, ok := g.caveats[message]; ok {
		return index
	}
	const overflow = "further caveats, which --format json has"
	if len(g.Caveats) >= maxCaveats && message != overflow {
		return g.caveatOf(note.Approximate, overflow)
	}
	g.caveats[message] = len(g.Caveats)
	g.Caveats = append(g.Caveats, &caveat{Code: code, Message: phrase.OneLine(message), hasMetric: map[int]bool{}})
	return len(g.Caveats) - 1
}

func coverageOf(result *catalog.Result) int {
	if result.Status != catalog.OK || result.Coverage >= 1 {
		return 100
	}
	return min(int(math.Round(100*result.Coverage)), 99) // 100 would hide that it was multiplexed
}

func hasSameMark(a, b *catalog.Result) bool {
	return a.Status == b.Status && a.Bound == b.Bound && a.Flagged == b.Flagged && a.Incomplete == b.Incomplete &&
		coverageOf(a) == coverageOf(b) && slices.Equal(a.Notes, b.Notes)
}

func (g *glossary) markOf(metric int, result *catalog.Result) int32 {
	recent := &g.recent[metric]
	if g.Marks == nil || !hasSameMark(&recent.result, result) {
		recent.result = *result
		recent.result.Notes = slices.Clone(result.Notes)
		recent.index = g.findMark(result)
	}
	return recent.index
}

func (g *glossary) findMark(result *catalog.Result) int32 {
	m := mark{
		Status:       result.Status,
		Bound:        result.Bound,
		IsFlagged:    result.Flagged,
		IsIncomplete: result.Incomplete,
		Coverage:     coverageOf(result),
	}
	for _, n := range result.Notes {
		m.Caveats = append(m.Caveats, g.caveatOf(n.Code, n.Message))
	}
	if m.Coverage < 100 {
		const message = "multiplexed: scaled up from counts that cover only a part of the time"
		m.Caveats = append(m.Caveats, g.caveatOf(multiplexedCode, message))
	}
	key := m.key()
	index, known := g.marks[key]
	if !known {
		index = int32(len(g.Marks))
		g.marks[key] = index
		g.Marks = append(g.Marks, m)
	}
	return index
}

func (m *mark) key() string {
	key := strconv.AppendBool([]byte(string(m.Status)+string(m.Bound)), m.IsFlagged)
	key = strconv.AppendBool(key, m.IsIncomplete)
	key = binary.AppendUvarint(key, uint64(m.Coverage))
	for _, index := range m.Caveats {
		key = binary.AppendUvarint(key, uint64(index))
	}
	return string(key)
}

func (g *glossary) verdictOf(row *analysis.Row) int32 {
	var v verdict
	for i, section := range g.sections {
		if !section.IsTree {
			continue
		}
		found := g.header.Diagnose(section, row)
		b := bottleneck{Section: i, Doubt: found.Doubt, Advice: found.Advice}
		for _, node := range found.Path {
			b.Path = append(b.Path, node.Index)
		}
		v.Bottlenecks = append(v.Bottlenecks, b)
	}
	for _, violation := range row.Violations {
		v.Broken = append(v.Broken, g.caveatOf(invariantCode, invariantMessage(violation)))
	}
	return g.findVerdict(&v)
}

func (g *glossary) findVerdict(v *verdict) int32 {
	key := fmt.Sprint(v.Bottlenecks, v.Broken)
	index, known := g.verdicts[key]
	if !known {
		for i := range v.Bottlenecks {
			v.Bottlenecks[i].Advice = phrase.OneLine(v.Bottlenecks[i].Advice)
		}
		index = int32(len(g.Verdicts))
		g.verdicts[key] = index
		g.Verdicts = append(g.Verdicts, v)
	}
	return index
}

// programOf returns false if there is no room for a further program.
func (g *glossary) programOf(program *catalog.Program, limit int) (int, bool) {
	index, known := g.programs[program]
	if known || len(g.Programs) >= limit {
		return index, known
	}
	g.programs[program] = len(g.Programs)
	g.Programs = append(g.Programs, analysis.FormulasOf(program, g.header))
	return len(g.Programs) - 1, true
}

// tally lists the caveats of one row of the result among those of the page. The two sides of a pair are one row.
func (g *glossary) tally(sides ...*record) {
	g.tallied++
	for _, r := range sides {
		g.Verdicts[r.verdict].Rows++
		g.eachCaveat(r, func(c *caveat) {
			if c.lastRow != g.tallied {
				c.lastRow = g.tallied
				c.Rows++
			}
		})
	}
}

// tallyTotal is tally for a total.
func (g *glossary) tallyTotal(sides ...*record) {
	for _, r := range sides {
		g.eachCaveat(r, func(c *caveat) { c.InTotal = true })
	}
}

// eachCaveat visits the caveats of a record. It also lists in each caveat the metrics that have it.
func (g *glossary) eachCaveat(r *record, visit func(*caveat)) {
	for metric, index := range r.marks {
		for _, each := range g.Marks[index].Caveats {
			c := g.Caveats[each]
			if !c.hasMetric[metric] {
				c.hasMetric[metric] = true
				c.Metrics = append(c.Metrics, metric)
			}
			visit(c)
		}
	}
	for _, each := range g.Verdicts[r.verdict].Broken {
		visit(g.Caveats[each])
	}
}
