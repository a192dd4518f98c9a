package compare

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/compare/side"
	"example.com/metricc.git/internal/compare/verdict"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// A filePair is an old and a new input, with the metrics and the gates that suit them.
type filePair struct {
	spec      Spec   // in a folder, without the names that its catalog does not know
	name      string // within the folders, or ""
	old, new  *side.Side
	isFailed  bool // a side is absent because it could not be read
	isSampled bool // both sides are sampled profiles

	selection    *selection.Selection
	metrics      []catalog.Metric // the shown ones, and then those that only a gate, the order or a rate needs
	askedMetrics int              // how many of them count towards maxValues
	columns      []int            // of each shown metric in the header
	sortIndex    int
	ranking      ranking
	times        map[int]int // for each rate per second, the time that it is divided by
	gates        []*pairGate
	likeness     likenessChecker

	matches []match
	failed  map[string]bool // the benchmarks that failed on the new side, by side.Key
	total   *match          // of two profiles whose parts are the matches, or nil
}

// reading returns how to read a side. like is the side that was read before it, or nil.
func (f *filePair) reading(like *side.Side) source.Spec {
	spec := f.spec.Source
	spec.Compares = true
	spec.Formulas = f.spec.Select.Formulas
	spec.Params = f.spec.Select.Params
	spec.Columns = f.spec.Order.Names()
	for _, name := range catalogs.NamesUsed(&f.spec.Select.Options, f.spec.FailIf...) {
		_, metric := cutPart(name)
		spec.Columns = append(spec.Columns, metric)
	}
	if like != nil {
		spec.Like = like.Inputs
	}
	return spec
}

func (f *filePair) isInFolder() bool { return f.name != "" }

func (f *filePair) isProfile() bool { return f.old.Inputs.IsProfile() }

func (f *filePair) isEmpty() bool { return f.old.Runs == nil && f.new.Runs == nil }

// checkAlike fails if the sides cannot be compared at all.
func (f *filePair) checkAlike() error {
	if f.old.Inputs.IsProfile() != f.new.Inputs.IsProfile() {
		return hint.With(fmt.Errorf("only one of %s and %s is a profile", f.spec.Old, f.spec.New), hint.EachSide)
	}
	oldCatalog := f.old.Inputs.Catalog().Name()
	newCatalog := f.new.Inputs.Catalog().Name()
	if oldCatalog != newCatalog {
		return fmt.Errorf("%s is for the catalog %s, and %s for %s; choose one for both with -c",
			f.spec.Old, oldCatalog, f.spec.New, newCatalog)
	}
	return nil
}

func (f *filePair) eventLists() [][]string {
	return slices.Concat(f.old.EventLists(), f.new.EventLists())
}

// prepare settles what to compute.
func (f *filePair) prepare() error {
	f.isSampled = areSampled(f.old, f.new)
	if err := f.chooseMetrics(); err != nil {
		return err
	}
	sortBy := f.sortMetric() // before the costs are added, so that none of them becomes the leading metric
	costs, err := f.showCosts()
	if err != nil {
		return err
	}
	if err := f.setSortIndex(sortBy); err != nil {
		return err
	}
	if err := f.compileGates(); err != nil {
		return err
	}
	f.askedMetrics = len(f.selection.Computed()) - costs
	if err := f.needTimes(); err != nil {
		return err
	}
	return f.compile()
}

// setSortIndex has the rows ordered by a metric. If that is "", they are ordered by the first shown one.
func (f *filePair) setSortIndex(metric string) error {
	if metric == "" {
		if len(f.selection.Shown) == 0 {
			return nil
		}
		metric = f.selection.Shown[0].Name
	}
	index, err := f.selection.Need(metric)
	if err != nil {
		return fmt.Errorf("--sort: %w", err)
	}
	f.sortIndex = index
	return nil
}

func (f *filePair) compileGates() error {
	for _, condition := range f.spec.FailIf {
		g, err := newPairGate(condition, f.selection)
		if err != nil {
			return err
		}
		f.gates = append(f.gates, g)
	}
	return nil
}

func (f *filePair) chooseMetrics() error {
	request := f.spec.Select
	var err error
	request.Params, err = f.old.Inputs.Params(f.spec.Select.Params)
	if err != nil {
		return err
	}
	if f.old.Inputs.UsesSavedCatalog() && f.new.Inputs.UsesSavedCatalog() {
		request.Default = f.old.Inputs.Saved().Options.Metrics
		request.DefaultFormulas = f.old.Inputs.Saved().Options.Formulas
	}
	f.selection, err = request.Select(f.old.Inputs.Catalog(), f.eventLists())
	if err != nil {
		return f.spec.Source.Catalog.WithHint(err, &request.Options)
	}
	if f.isProfile() {
		return hotspot.Fit(f.selection, f.old.Inputs.Profiles())
	}
	return f.selection.ShowOwnCounters(slices.Concat(f.old.Inputs.OwnCounters(), f.new.Inputs.OwnCounters()))
}

// nothingComputable explains a selection that shows no metric.
func (f *filePair) nothingComputable() string {
	if !f.isSampled || f.selection.Chosen {
		return f.selection.NothingComputable()
	}
	events := func(s *side.Side) string { return phrase.List(list.Distinct(slices.Concat(s.EventLists()...))) }
	return fmt.Sprintf("the profiles have no event in common: the old one has %s, and the new one has %s; "+
		"record both in the same way", events(f.old), events(f.new))
}

// sortMetric returns what the user named, or else the leading metric, which is "" if there is none.
func (f *filePair) sortMetric() string { return cmp.Or(f.spec.Order.Sort, f.headlineMetric()) }

// headlineMetric returns a profile's cost, or else the metric that the user or the catalog puts first, or "".
func (f *filePair) headlineMetric() string {
	leading := f.selection.Leading(func(*catalog.Metric) bool { return true })
	if f.isProfile() {
		return cmp.Or(hotspot.ShownCost(f.selection), leading)
	}
	return leading
}

// compile ends the choice of metrics.
func (f *filePair) compile() error {
	program, err := f.selection.Program(f.selection.Lists[0])
	if err != nil {
		return err
	}
	f.metrics = program.Metrics()[:len(f.selection.Computed())]
	for i := range f.metrics {
		if f.metrics[i].Better == "" && f.isPlainCost(program, &f.metrics[i]) {
			f.metrics[i].Better = verdict.LowerIsBetter
		}
	}
	f.ranking = f.rankMetrics()
	f.likeness = newLikenessChecker(f.metrics, f.old.Inputs.Setup(), f.new.Inputs.Setup())
	newParams, err := f.new.Inputs.Params(f.spec.Select.Params)
	if err != nil {
		return err
	}
	f.old.Selection = f.selection
	f.new.Selection = f.selection.WithParams(newParams)
	return nil
}

// areSampled reports whether both sides are sampled profiles, whose standard errors come from their numbers of samples.
func areSampled(before, after *side.Side) bool {
	return source.AnySampled(before.Inputs.Profiles()) && source.AnySampled(after.Inputs.Profiles())
}
