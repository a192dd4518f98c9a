// Package compare says how the metrics of two inputs differ, and whether that is more than noise.
//
// Each input is summed to one sample for each set of labels and each run. Samples
// with equal labels are paired, and the runs of a pair are compared by their
// medians and a Mann-Whitney U test. The gates are then judged on the pairs, or
// on the totals of two profiles. Everything is held in memory.
package compare

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/order"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// A Spec says what to compare. Remarks go to Source.Remark.
type Spec struct {
	Old, New             string      // paths, or the names of the readers
	OldReader, NewReader io.Reader   // may be nil
	Source               source.Spec // how to read each of them; its Paths are ignored
	Select               selection.Request
	Order                order.Spec
	FailIf               []string // conditions over old.NAME, new.NAME and p.NAME

	HideUnchanged bool // leave out the parts of a profile whose cost did not change
	KeepBases     bool // give each pair the counts behind it
}

// An Outcome is a comparison, and what it means for the exit code.
type Outcome struct {
	Comparison *analysis.Comparison // nil if the inputs give no metric
	Failures   gate.Failures
	HasValues  bool // if not, a remark has said what is absent
}

// A comparer is one comparison while it is being made.
type comparer struct {
	spec      Spec
	old, new  *side
	selection *selection.Selection
	metrics   []catalog.Metric // the shown ones, and then those that only a gate or the order needs
	sortIndex int
	gates     []*pairGate
	formulas  formulaChecker
}

// Run reads both inputs and compares them.
func Run(spec Spec) (*Outcome, error) {
	c := &comparer{spec: spec}
	if err := c.read(); err != nil {
		return nil, err
	}
	if spec.Source.Where != nil && c.old.samples == nil && c.new.samples == nil {
		c.remark(c.old.inputs.NoSamples())
		return &Outcome{}, nil
	}
	if err := c.prepare(); err != nil {
		return nil, err
	}
	if len(c.selection.Shown) == 0 {
		c.remark(c.selection.NothingComputable())
		return &Outcome{}, nil
	}
	pairs, err := c.compareAll()
	if err != nil {
		return nil, err
	}
	total, err := c.compareTotals()
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{}
	gated := pairs
	if total != nil && len(spec.Source.By) == 0 {
		gated = []*analysis.Pair{total}
	}
	for _, pair := range gated {
		outcome.Failures.Add(c.judge(pair)...)
	}
	c.remarkViolations(pairs)
	outcome.HasValues = c.checkValues(pairs)
	outcome.Comparison = c.arrange(pairs, total)
	return outcome, nil
}

func (c *comparer) remark(text string) { c.spec.Source.Remark(text) }

func (c *comparer) isProfile() bool { return c.old.total != nil }

func (c *comparer) read() error {
	spec := c.spec.Source
	spec.Formulas = c.spec.Select.Formulas
	spec.Params = c.spec.Select.Params
	spec.Columns = c.spec.Order.Names()
	for _, name := range catalogs.NamesUsed(&c.spec.Select.Options, c.spec.FailIf...) {
		_, metric := cutPart(name)
		spec.Columns = append(spec.Columns, metric)
	}
	var err error
	c.old, err = readSide(c.spec.Old, c.spec.OldReader, spec)
	if err != nil {
		return err
	}
	spec.Like = c.old.inputs
	c.new, err = readSide(c.spec.New, c.spec.NewReader, spec)
	if err != nil {
		return err
	}
	if c.old.inputs.IsProfile() != c.new.inputs.IsProfile() {
		return fmt.Errorf("only one of %s and %s is a profile", c.spec.Old, c.spec.New)
	}
	oldCatalog := c.old.inputs.Catalog().Name()
	newCatalog := c.new.inputs.Catalog().Name()
	if oldCatalog != newCatalog {
		return fmt.Errorf("%s is for the catalog %s, and %s for %s; choose one for both with -c",
			c.spec.Old, oldCatalog, c.spec.New, newCatalog)
	}
	return nil
}

// prepare settles what to compute.
func (c *comparer) prepare() error {
	lists := source.EventListsOf(slices.Values(slices.Concat(c.old.samples, c.new.samples)))
	if c.isProfile() { // one without functions still has its events
		lists = append(lists, c.old.total.Events, c.new.total.Events)
	}
	request := c.spec.Select
	var err error
	request.Params, err = c.old.inputs.Params(c.spec.Select.Params)
	if err != nil {
		return err
	}
	if c.old.inputs.UsesSavedCatalog() && c.new.inputs.UsesSavedCatalog() {
		request.Default = c.old.inputs.Saved().Options.Metrics
		request.DefaultFormulas = c.old.inputs.Saved().Options.Formulas
	}
	c.selection, err = request.Select(c.old.inputs.Catalog(), lists)
	if err != nil {
		return c.spec.Source.Catalog.WithHint(err, &request.Options)
	}
	if err := c.chooseOrder(); err != nil {
		return err
	}
	for _, condition := range c.spec.FailIf {
		g, err := newPairGate(condition, c.selection)
		if err != nil {
			return err
		}
		c.gates = append(c.gates, g)
	}
	program, err := c.selection.Program(c.selection.Lists[0])
	if err != nil {
		return err
	}
	c.metrics = program.Metrics()[:len(c.selection.Computed())]
	for i := range c.metrics {
		if c.metrics[i].Name == eventname.WallTime && c.old.inputs.Saved() != nil {
			c.metrics[i].Better = "lower" // it is that of a whole program
		}
	}
	c.formulas = newFormulaChecker(c.metrics)
	newParams, err := c.new.inputs.Params(c.spec.Select.Params)
	c.old.selection = c.selection
	c.new.selection = c.selection.WithParams(newParams)
	return err
}

// chooseOrder sorts by what the user named, or else by a profile's cost, or else by the leading metric.
func (c *comparer) chooseOrder() error {
	metric := c.spec.Order.Sort
	if c.isProfile() {
		if err := hotspot.ShowOwnEvents(c.selection); err != nil {
			return err
		}
		metric = cmp.Or(metric, hotspot.ShownCost(c.selection))
	}
	metric = cmp.Or(metric, c.selection.Leading(func(*catalog.Metric) bool { return true }))
	if metric == "" {
		return nil
	}
	var err error
	c.sortIndex, err = c.selection.Need(metric)
	if err != nil {
		return fmt.Errorf("--sort: %w", err)
	}
	return nil
}

// remarkViolations names each broken invariant once for each side, with the first pair that breaks it.
func (c *comparer) remarkViolations(pairs []*analysis.Pair) {
	type sighting struct{ side, invariant string }
	said := map[sighting]bool{}
	for _, pair := range pairs {
		for _, violation := range pair.Violations {
			seen := sighting{side: violation.Side, invariant: violation.Name}
			if said[seen] {
				continue
			}
			said[seen] = true
			where := violation.Side
			if len(pair.Labels) > 0 {
				where += ", " + label.Describe(pair.Labels)
			}
			c.remark(where + ": " + phrase.OneLine(violation.String()))
		}
	}
}

// checkValues is false if there is nothing to compare, or no pair has a value for a metric that the user named.
func (c *comparer) checkValues(pairs []*analysis.Pair) bool {
	allNamed := true
	someValue := false
	for i, metric := range c.selection.Shown {
		hasValue := slices.ContainsFunc(pairs, func(p *analysis.Pair) bool {
			return p.Changes[i].Status() == catalog.OK
		})
		someValue = someValue || hasValue
		if !hasValue && c.selection.IsNamed(metric.Name) {
			c.remark(fmt.Sprintf("no pair of samples has a value for %s on both sides", metric.Name))
			allNamed = false
		}
	}
	if allNamed && !someValue {
		c.remark("no metric has a value on both sides; " +
			"samples are matched by their labels, which --by or --total can drop")
	}
	return allNamed && someValue
}

// arrange orders the pairs, keeps the top ones, and drops the changes that are not shown.
func (c *comparer) arrange(pairs []*analysis.Pair, total *analysis.Pair) *analysis.Comparison {
	all := pairs
	if total != nil {
		all = slices.Concat([]*analysis.Pair{total}, pairs)
	}
	result := &analysis.Comparison{Header: c.header(), Total: total, Caveats: c.caveats(all)}

	kept := slices.Clone(pairs)
	slices.SortStableFunc(kept, func(a, b *analysis.Pair) int { return c.spec.Order.Compare(c.size(a), c.size(b)) })
	if c.spec.HideUnchanged && total != nil {
		kept = slices.DeleteFunc(kept, func(p *analysis.Pair) bool {
			return c.size(p) == 0 && p.Presence == analysis.Both
		})
		if len(kept) < len(pairs) {
			hidden := phrase.Count(len(pairs)-len(kept), "row")
			result.Footer.Remarks = []string{fmt.Sprintf("%s did not change in %s.", hidden, result.Header.SortedBy)}
		}
	}
	top := c.spec.Order.Rows(c.isProfile())
	if top > 0 && len(kept) > top {
		result.Footer.LeftOut = len(kept) - top
		kept = kept[:top]
	}
	for _, pair := range all {
		pair.Changes = pair.Changes[:len(c.selection.Shown)]
	}
	result.Pairs = kept
	return result
}

// size is what the pairs are sorted by: the amount of the change for a count, and otherwise its percentage.
func (c *comparer) size(pair *analysis.Pair) float64 {
	change := &pair.Changes[c.sortIndex]
	if c.metrics[c.sortIndex].Additive {
		return change.AbsoluteSize()
	}
	if change.Status() != catalog.OK {
		return math.NaN() // it comes last in either order
	}
	return change.RelativeSize()
}

func (c *comparer) header() *analysis.Header {
	header := c.selection.Header()
	header.Inputs = []string{c.spec.Old, c.spec.New}
	header.Labels = list.Distinct(slices.Concat(c.old.labels, c.new.labels))
	header.Profile = c.isProfile()
	header.SortedBy = c.metrics[c.sortIndex].Name
	return header
}

func (c *comparer) caveats(pairs []*analysis.Pair) []*analysis.Caveat {
	finder := analysis.NewCaveatFinder(c.selection.Shown)
	row := &analysis.Row{Results: make([]catalog.Result, len(c.selection.Shown))}
	for _, pair := range pairs {
		for i := range row.Results {
			row.Results[i].Notes = pair.Changes[i].AllNotes()
		}
		finder.FindNotes(row)
	}
	return finder.Take()
}
