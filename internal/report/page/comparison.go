package page

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
)

// A comparison has the verdict, and what the tables of the old and the new side lack. Its lists follow their rows.
type comparison struct {
	Counts   []standingCount `json:"counts"` // worst first
	Means    []mean          `json:"means,omitempty"`
	Gate     *gate           `json:"gate,omitempty"`
	Problems []string        `json:"problems,omitempty"`

	HasTotal  bool                 `json:"hasTotal"` // the first row is the total of the others
	Standings []analysis.Standing  `json:"standings"`
	Leading   []int                `json:"leading"` // the metric that decided each standing
	FailsGate []bool               `json:"failsGate"`
	Movers    map[int][]mover      `json:"movers"`  // by row
	Changes   map[int]changeColumn `json:"changes"` // by metric
}

type standingCount struct {
	Standing analysis.Standing `json:"standing"`
	Pairs    int               `json:"pairs"`
}

type mean struct {
	Metric  string         `json:"metric"`
	Percent roundedNumbers `json:"percent"` // one number
	Pairs   int            `json:"pairs"`
}

type gate struct {
	Passed  bool     `json:"passed"`
	Reasons []string `json:"reasons"`
}

type mover struct {
	Function string         `json:"function"`
	Metric   int            `json:"metric"`
	Amount   roundedNumbers `json:"amount"` // one number
}

type changeColumn struct {
	Amounts  roundedNumbers     `json:"amounts"` // the new value less the old
	Percents roundedNumbers     `json:"percents"`
	Ps       roundedNumbers     `json:"ps,omitempty"`
	Verdicts []analysis.Verdict `json:"verdicts"`
	Marks    []int32            `json:"marks"` // for the notes on the comparison itself
}

// foreignVerdict stands for a metric that only other files of the folders have.
const foreignVerdict = "foreign"

// A keptPair is a pair in the little memory that a page needs for it, apart from its sides.
type keptPair struct {
	standing  analysis.Standing
	leading   int
	failsGate bool
	changes   []keptChange // by metric
}

type keptChange struct {
	amount, percent, p float64
	verdict            analysis.Verdict
	mark               int32
}

// A pairKeeper holds the pairs of a page. Its two sides always have the same rows and metrics.
type pairKeeper struct {
	glossary      *glossary
	before, after *keeper
	pairs         []*keptPair
	movers        map[int][]mover
	catalogs      []string // of the files in two folders, each with its version
}

// WriteComparison writes the page of a comparison. The journal may be nil.
func WriteComparison(out io.Writer, c *analysis.Comparison, journal *Journal) error {
	k := keepPairs(c)
	d := newData(c.Header, journal, k.glossary)
	d.Title = strings.Join(d.Inputs, " → ")
	d.Catalog = cmp.Or(phrase.List(k.catalogs), d.Catalog)
	d.Remarks = slices.Concat(topRemarks(c.Footer), c.Footer.Remarks, k.before.remarks())
	if c.Summary.Skipped != nil {
		skipped := phrase.List(phrase.EachPrintable(c.Summary.Skipped))
		d.Remarks = append(d.Remarks, "Skipped, since no counts were found there: "+skipped)
	}
	d.Tables[oldTable] = tableOf(k.before.records, c.Header.Labels, k.before.metrics)
	d.Tables[newTable] = tableOf(k.after.records, nil, k.after.metrics)
	d.Comparison = k.describe(&c.Summary)
	d.Comparison.HasTotal = c.Total != nil
	plain, err := plainComparison(c)
	if err != nil {
		return err
	}
	return write(out, d, plain)
}

func keepPairs(c *analysis.Comparison) *pairKeeper {
	g := newGlossary(c.Header)
	k := &pairKeeper{
		glossary: g,
		before:   newKeeper(len(c.Header.Metrics), g.mainMetrics(), maxSideNumbers),
		after:    newKeeper(len(c.Header.Metrics), g.mainMetrics(), maxSideNumbers),
		movers:   map[int][]mover{},
	}
	k.before.maxRows = maxPairs
	k.after.maxRows = maxPairs
	if c.Total != nil {
		k.add(c.Total, g.tallyTotal)
	}
	for pair := range c.Pairs.All() { // those that there is no room for still have their caveats listed
		k.add(pair, g.tally)
	}
	k.before.fit()
	k.after.fit()
	k.pairs = k.pairs[:len(k.before.records)]
	return k
}

func (k *pairKeeper) add(pair *analysis.Pair, tally func(...*record)) {
	g := k.glossary
	kept := &keptPair{standing: pair.Standing, failsGate: pair.FailsGate}
	if len(pair.Leading) > 0 {
		kept.leading = pair.Leading[0]
	}
	// The notes on the changes belong to neither side, so a record without values takes them to the tally.
	onChanges := &record{verdict: g.findVerdict(&verdict{})}
	for i := range pair.Changes {
		change := g.keepChange(&pair.Changes[i])
		kept.changes = append(kept.changes, change)
		onChanges.marks = append(onChanges.marks, change.mark)
	}
	oldRow, newRow := pair.Sides()
	oldRecord := g.newRecord(oldRow, maxPrograms)
	newRecord := g.newRecord(newRow, maxPrograms)
	tally(oldRecord, newRecord, onChanges)

	k.addCatalog(pair)
	k.before.add(oldRecord)
	k.after.add(newRecord)
	if k.before.isSlim || k.after.isSlim { // both sides must keep the same metrics
		k.before.slim()
		k.after.slim()
	}
	if k.before.leftOut == 0 {
		k.addMovers(pair)
		k.pairs = append(k.pairs, kept)
	}
}

func (g *glossary) keepChange(change *analysis.Change) keptChange {
	kept := keptChange{
		amount:  change.New.Value - change.Old.Value,
		percent: change.Percent,
		p:       change.P,
		verdict: change.Verdict,
		mark:    g.findMark(&catalog.Result{Status: catalog.OK, Coverage: 1, Notes: change.Notes}),
	}
	if change.Foreign {
		kept.verdict = foreignVerdict
	}
	return kept
}

func (k *pairKeeper) addCatalog(pair *analysis.Pair) {
	name := catalogName(pair.Catalog, pair.Version)
	if name != "" && !slices.Contains(k.catalogs, name) {
		k.catalogs = append(k.catalogs, name)
	}
}

func (k *pairKeeper) addMovers(pair *analysis.Pair) {
	row := len(k.pairs)
	for _, m := range pair.Movers {
		amount := roundedNumbers{m.Change.New.Value - m.Change.Old.Value}
		added := mover{Function: phrase.Printable(m.Function), Metric: m.Metric, Amount: amount}
		k.movers[row] = append(k.movers[row], added)
	}
}

func (k *pairKeeper) describe(summary *analysis.Summary) *comparison {
	c := &comparison{
		Problems:  phrase.EachPrintable(summary.Problems),
		Standings: columnOf(k.pairs, func(pair *keptPair) analysis.Standing { return pair.standing }),
		Leading:   columnOf(k.pairs, func(pair *keptPair) int { return pair.leading }),
		FailsGate: columnOf(k.pairs, func(pair *keptPair) bool { return pair.failsGate }),
		Movers:    k.movers,
		Changes:   map[int]changeColumn{},
	}
	for _, standing := range analysis.Standings() {
		c.Counts = append(c.Counts, standingCount{Standing: standing, Pairs: summary.Counts[standing]})
	}
	for _, m := range summary.Means {
		percent := roundedNumbers{m.Percent}
		c.Means = append(c.Means, mean{Metric: phrase.Printable(m.Metric), Percent: percent, Pairs: m.Pairs})
	}
	if summary.Gate != nil {
		c.Gate = &gate{Passed: summary.Gate.Passed, Reasons: phrase.EachPrintable(summary.Gate.Reasons)}
	}
	for _, metric := range k.before.metrics {
		c.Changes[metric] = k.changesOf(metric)
	}
	return c
}

func (k *pairKeeper) changesOf(metric int) changeColumn {
	changes := make([]*keptChange, len(k.pairs))
	for i, pair := range k.pairs {
		changes[i] = &pair.changes[metric]
	}
	column := changeColumn{
		Amounts:  columnOf(changes, func(c *keptChange) float64 { return c.amount }),
		Percents: columnOf(changes, func(c *keptChange) float64 { return c.percent }),
		Verdicts: columnOf(changes, func(c *keptChange) analysis.Verdict { return c.verdict }),
		Marks:    columnOf(changes, func(c *keptChange) int32 { return c.mark }),
	}
	if slices.ContainsFunc(changes, func(c *keptChange) bool { return !math.IsNaN(c.p) }) {
		column.Ps = columnOf(changes, func(c *keptChange) float64 { return c.p })
	}
	return column
}
