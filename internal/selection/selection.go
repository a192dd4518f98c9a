// Package selection decides which metrics a job computes, and evaluates samples with them.
//
// The samples of one input can have different lists of events. A [Selection]
// shows each metric that one of the lists gives, and each that the user named. It
// compiles a program for each list, and all of them have their results in the same order.
package selection

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
)

// A Selection is the metrics of one job. Once its first program is compiled, it
// must not be changed, and is safe for concurrent use.
type Selection struct {
	Catalog *catalog.Catalog
	Lists   [][]string       // of events, each once; there is at least one
	Shown   []catalog.Metric // come first among the results
	Lacking []catalog.Metric // were selected too, but no list of events gives them
	Chosen  bool             // the user chose the metrics, rather than taking all

	opts        catalog.Options // its Metrics are the shown ones, and then those that only a gate or an order needs
	labelParams []labelParam    // opts has a stand-in for each
	groups      []string        // that the user asked for
	named       map[string]bool // the metrics that the user asked for by name
	correction  Correction      // or nil

	mutex    sync.Mutex
	programs map[string]*Program
}

// New selects what opts asks for, for samples that have the given lists of events.
func New(cat *catalog.Catalog, opts *catalog.Options, lists [][]string) (*Selection, error) {
	return (&Request{Options: *opts}).Select(cat, lists)
}

// newSelection takes the request, and the plain options that it expands to.
func newSelection(cat *catalog.Catalog, r *Request, expanded *catalog.Options, lists [][]string) (*Selection, error) {
	opts := &r.Options
	s := &Selection{
		Catalog:  cat,
		Lists:    distinctLists(lists),
		Chosen:   r.IsChosen(),
		opts:     catalog.Options{Formulas: slices.Clone(expanded.Formulas), Params: opts.Params},
		groups:   opts.Groups,
		named:    map[string]bool{},
		programs: map[string]*Program{},
	}
	s.labelParams = sortedLabelParams(r.ParamLabels, r.Decimal)
	s.opts.Params = withStandIn(opts.Params, s.labelParams, 1)
	candidates, err := s.candidates(expanded)
	if err != nil {
		return nil, err
	}
	if len(opts.Metrics)+len(opts.Formulas) > 0 {
		named, err := s.compile(s.Lists[0], opts.Metrics)
		if err != nil {
			return nil, err
		}
		for _, metric := range named.Metrics() {
			s.named[metric.Name] = true
		}
	}
	s.Lacking = make([]catalog.Metric, 0, len(candidates))
	for _, metric := range candidates {
		if r.onlyDefines(metric.Name) {
			continue
		}
		if metric.Missing == nil || s.named[metric.Name] {
			s.show(metric)
		} else if !metric.Unbound {
			s.Lacking = append(s.Lacking, metric)
		}
	}
	return s, nil
}

func distinctLists(lists [][]string) [][]string {
	var distinct [][]string
	seen := map[string]bool{}
	for _, events := range lists {
		key := list.Key(events)
		if !seen[key] {
			seen[key] = true
			distinct = append(distinct, events)
		}
	}
	if distinct == nil {
		return [][]string{nil}
	}
	return distinct
}

// candidates returns the metrics that opts selects. Each has the Missing of the list of events that suits it best.
func (s *Selection) candidates(opts *catalog.Options) ([]catalog.Metric, error) {
	var best []catalog.Metric
	for _, variant := range s.variants(opts) {
		for _, events := range s.Lists {
			program, err := s.compileWith(events, *variant)
			if err != nil {
				return nil, err
			}
			best = leastMissing(best, program.Metrics())
		}
	}
	return best, nil
}

// leastMissing merges two descriptions of the same metrics. best may be nil.
func leastMissing(best, others []catalog.Metric) []catalog.Metric {
	if best == nil {
		return others
	}
	for i, metric := range others {
		if len(metric.Missing) < len(best[i].Missing) {
			best[i].Missing = metric.Missing
		}
	}
	return best
}

// compile gives the metrics, and after them the user's formulas.
func (s *Selection) compile(events, metrics []string) (*catalog.Program, error) {
	return s.compileWith(events, catalog.Options{Metrics: metrics, Formulas: s.opts.Formulas, Params: s.opts.Params})
}

// compileWith compiles for one list of events. The options may name a column that only other lists have.
func (s *Selection) compileWith(events []string, opts catalog.Options) (*catalog.Program, error) {
	bind.SetElsewhere(&opts, s.Lists)
	return s.Catalog.Compile(events, &opts)
}

func (s *Selection) show(metric catalog.Metric) {
	s.Shown = append(s.Shown, metric)
	s.opts.Metrics = append(s.opts.Metrics, metric.Name)
}

// WithParams returns a selection of the same metrics in the same order, under other params.
func (s *Selection) WithParams(params map[string]float64) *Selection {
	params = withStandIn(params, s.labelParams, 1)
	if maps.Equal(params, s.opts.Params) {
		return s
	}
	return &Selection{
		Catalog:     s.Catalog,
		Lists:       s.Lists,
		Shown:       s.Shown,
		Lacking:     s.Lacking,
		Chosen:      s.Chosen,
		opts:        catalog.Options{Metrics: s.opts.Metrics, Formulas: s.opts.Formulas, Params: params},
		labelParams: s.labelParams,
		groups:      s.groups,
		named:       s.named,
		programs:    map[string]*Program{},
	}
}

// Params returns the params that the user set.
func (s *Selection) Params() map[string]float64 { return s.opts.Params }

// IsNamed reports whether the user asked for the metric by its name, and so expects a value.
func (s *Selection) IsNamed(metric string) bool { return s.named[metric] }

// Knows reports whether [Selection.Describe] would find the name. It is
// much quicker, since it compiles nothing and looks for no name that is near.
func (s *Selection) Knows(name string) bool {
	definitions := model.Of(s.Catalog)
	isDefinition := func(def *model.Def) bool { return strings.EqualFold(def.Name, name) && definitions.Visible(def) }
	isFormula := func(formula catalog.Formula) bool { return strings.EqualFold(formula.Name, name) }
	hasColumn := func(events []string) bool { return slices.Contains(events, name) }
	_, isEvent := s.Catalog.Resolve(name)
	isInCatalog := isEvent || slices.ContainsFunc(definitions.Defs, isDefinition)
	isInInput := list.ContainsFold(s.Lists[0], name) || slices.ContainsFunc(s.Lists, hasColumn)
	return isInCatalog || isInInput || slices.ContainsFunc(s.opts.Formulas, isFormula)
}

// Describe returns a metric, a counter or an event, whether it is selected or not.
func (s *Selection) Describe(name string) (catalog.Metric, error) {
	program, err := s.compile(s.Lists[0], []string{name})
	if err != nil {
		return catalog.Metric{}, err
	}
	return program.Metrics()[0], nil
}

// Define adds a formula that Show and Need can then name.
func (s *Selection) Define(formula catalog.Formula) {
	s.opts.Formulas = append(s.opts.Formulas, formula)
}

// Show adds a metric to those that are shown. It must not be called after Need.
func (s *Selection) Show(name string) error {
	metric, err := s.Describe(name)
	if err != nil {
		return err
	}
	if !slices.Contains(s.opts.Metrics, metric.Name) {
		s.show(metric)
	}
	return nil
}

// Need has a metric computed even if it is not shown, and returns its index among the results.
func (s *Selection) Need(name string) (int, error) {
	metric, err := s.Describe(name)
	if err != nil {
		return 0, err
	}
	if !slices.Contains(s.opts.Metrics, metric.Name) {
		s.opts.Metrics = append(s.opts.Metrics, metric.Name)
	}
	return slices.Index(s.opts.Metrics, metric.Name), nil
}

// Computed returns the names of the results: the shown metrics, and then the needed ones.
func (s *Selection) Computed() []string { return s.opts.Metrics }

// Header returns what the selection knows of the header of a result.
func (s *Selection) Header() *analysis.Header {
	header := &analysis.Header{
		Catalog:  s.Catalog.Name(),
		Version:  s.Catalog.Version(),
		Metrics:  slices.Clone(s.Shown),
		Groups:   s.Catalog.Groups(),
		Selected: s.Chosen,
		Lacking:  s.Lacking,
	}
	// A metric is shown in its first group, so one that is in several starts with the group that was asked for.
	for i := range header.Metrics {
		metric := &header.Metrics[i]
		asked := slices.IndexFunc(metric.Groups, func(group string) bool { return slices.Contains(s.groups, group) })
		if asked > 0 {
			metric.Groups = metric.Groups[asked:]
		}
		if metric.Name == eventname.WallTime && !s.Chosen {
			headElapsedTime(header, metric)
		}
	}
	return header
}
