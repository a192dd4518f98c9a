// Package annotate puts the metrics of a profile beside the lines of its source.
//
// It takes the cost of each line of each function from the profile, and evaluates it as eval does a row. It then
// reads each source file once, and keeps the lines that have a cost and a few around them. The profile says
// which files to read, and it may be old or from another machine, so whatever is amiss with a file is remarked on.
package annotate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/profile"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

const (
	// Leading is the value of Spec.Top for the functions that matter: at most [MostLeading], each with 1% or more.
	Leading = -1
	// MostLeading keeps the default listing to a few screens.
	MostLeading = 5
	// DefaultContext is how many lines are shown before and after a line that has a cost.
	DefaultContext = 2
	// briefMetrics is how many metrics leave room for the source, apart from the share.
	briefMetrics = 3
	// sourceLabel has the text of a line, in the formats for programs.
	sourceLabel = "source"
)

const debugRemedy = "build with -g and do not strip, or install the debug symbols of a library, and profile again"

// A Spec says what to annotate. Remarks go to Source.Remark.
type Spec struct {
	Source   source.Spec // of one profile
	Select   selection.Request
	Function string // "" for the most expensive ones
	Top      int    // how many of those; 0 for all, or [Leading]

	Folders    []string  // to look for source files in
	ProfiledAt time.Time // a source file that changed later gets a remark; zero if it is not known
	Context    int
	// Brief is for people. It shows few metrics by default and, without Function, only the lines that matter.
	Brief bool
}

// An annotator is one use of the verb.
type annotator struct {
	Spec
	profile     source.Profile
	isSaved     bool // by metricc run
	selection   *selection.Selection
	evaluator   *selection.Evaluator
	cost        string  // the metric that ranks functions and lines
	costIndex   int     // among the results
	wholeWeight float64 // of the profile, in that metric
	hasValue    []bool  // for each shown metric, in some line or function
}

// Run annotates a profile. ok is false, and a remark has said why, if a metric that the user named has no value.
func Run(spec Spec) (annotation *analysis.Annotation, ok bool, err error) {
	a := &annotator{Spec: spec}
	if err := a.open(); err != nil {
		return nil, false, err
	}
	annotation = &analysis.Annotation{Variants: a.variants()}
	annotation.Header = a.header(annotation.Variants)
	all, err := a.functions()
	if err != nil {
		return nil, false, err
	}
	shown, err := a.choose(all)
	if err != nil {
		return nil, false, err
	}
	sources := a.readSources(all, shown)
	for _, path := range slices.Sorted(maps.Keys(sources)) {
		annotation.Sources = append(annotation.Sources, sources[path].found)
	}
	for _, f := range shown {
		annotated, err := a.annotate(f, sources)
		if err != nil {
			return nil, false, err
		}
		annotation.Functions = append(annotation.Functions, annotated)
	}
	a.remarkOnFunctions(shown)
	leftOut := len(all) - len(shown)
	if leftOut > 0 && a.Function == "" {
		annotation.Remarks = append(annotation.Remarks,
			phrase.Count(leftOut, "more function")+" left out; name one, or give --top.")
	}
	return annotation, a.checkValues(), nil
}

func (a *annotator) open() error {
	a.Source.ProfileNeeds = profile.Needs{Lines: true, Calls: a.Source.Inclusive}
	profiles, err := hotspot.Open(a.Source, a.Select, "annotate")
	if err != nil {
		return err
	}
	a.profile = profiles.Inputs.Profiles()[0]
	a.isSaved = profiles.Inputs.Saved() != nil
	a.cost = profiles.Cost
	if err := a.selectMetrics(profiles); err != nil {
		return err
	}
	a.costIndex, err = a.selection.Need(a.cost)
	a.evaluator = a.selection.NewEvaluator()
	a.hasValue = make([]bool, len(a.selection.Shown))
	return err
}

// selectMetrics adds the share. By default, people get the cost, its share, and a few more metrics.
func (a *annotator) selectMetrics(profiles *hotspot.Profiles) error {
	var further []string
	if a.Brief && !profiles.Selection.Chosen {
		further = leadingMetrics(profiles)
		if err := profiles.Narrow([]string{a.cost}); err != nil {
			return err
		}
	}
	a.selection = profiles.Selection
	totals, err := profiles.Inputs.ProfileTotals()
	if err != nil {
		return err
	}
	showsShare := a.Brief || !a.selection.Chosen || slices.Contains(a.Select.Metrics, analysis.ShareMetric)
	share := hotspot.Share{Cost: a.cost, Totals: totals, Profiles: profiles.Inputs.Profiles(), Show: showsShare}
	if err := hotspot.AddShare(a.selection, share); err != nil {
		return err
	}
	return profiles.Show(further...)
}

// leadingMetrics returns the cost, and the catalog's first headline metrics or else any others.
func leadingMetrics(profiles *hotspot.Profiles) []string {
	metrics := slices.Clone(profiles.Selection.Shown)
	slices.SortStableFunc(metrics, selection.CompareHeadlines)
	names := []string{profiles.Cost}
	for _, metric := range metrics {
		names = append(names, metric.Name)
	}
	names = list.Distinct(names)
	return names[:min(len(names), briefMetrics)]
}

// variants returns the labels that the profile's events add to each sample, such as scope.
func (a *annotator) variants() []string {
	var names []string
	for _, sample := range a.profile.Samples(nil, a.profile.Total()) {
		for _, l := range sample.Labels {
			names = append(names, l.Name)
		}
	}
	return list.Distinct(names)
}

func (a *annotator) header(variants []string) *analysis.Header {
	header := a.selection.Header()
	header.Inputs = []string{a.profile.Name}
	header.Profile = true
	header.Labels = slices.Concat([]string{label.Function, label.File, label.Line}, variants, []string{sourceLabel})
	return header
}

// choose returns the functions that the user's name may mean, or else the most expensive ones.
func (a *annotator) choose(all []*function) ([]*function, error) {
	if !slices.ContainsFunc(all, func(f *function) bool { return f.files != nil }) {
		return nil, a.errNoLines()
	}
	if a.Function == "" {
		return a.hottest(all), nil
	}
	named, err := a.profile.FindAll(a.Function)
	if err != nil && a.profile.IsSampled() && !a.Source.Inclusive {
		return nil, errors.Join(err, errors.New("a function that only calls others needs --inclusive"))
	}
	if err != nil {
		return nil, err
	}
	isOther := func(f *function) bool { return !slices.Contains(named, f.Function) }
	shown := slices.DeleteFunc(slices.Clone(all), isOther)
	if len(shown) == 0 && a.Source.Inclusive {
		return nil, hint.With(fmt.Errorf("%s has no %s", named[0].Name, a.cost), hint.Functions)
	}
	if len(shown) == 0 {
		err := fmt.Errorf("%s has no %s of its own; --inclusive adds what it calls", named[0].Name, a.cost)
		return nil, hint.With(err, hint.Switch("--inclusive"))
	}
	return shown, nil
}

func (a *annotator) errNoLines() error {
	if a.profile.IsSampled() && a.isSaved {
		err := fmt.Errorf("%s has no source line with any %s. metricc run saves lines only with --by line. "+
			"If the run had that flag, then %s", a.profile.Name, a.cost, debugRemedy)
		return hint.With(err, hint.Functions)
	}
	if a.profile.IsSampled() {
		err := fmt.Errorf("%s has no source line with any %s. Give perf.data itself, a pprof profile, or the text of "+
			"perf script -F +srcline --full-source-path. If it is one of those: %s",
			a.profile.Name, a.cost, debugRemedy)
		return hint.With(err, hint.Functions)
	}
	err := fmt.Errorf("%s has no source line with any %s: %s", a.profile.Name, a.cost, debugRemedy)
	return hint.With(err, hint.Functions)
}

// checkValues is false if a metric that the user named has no value anywhere.
func (a *annotator) checkValues() bool {
	var empty []string
	for i, metric := range a.selection.Shown {
		if !a.hasValue[i] && a.selection.IsNamed(metric.Name) {
			empty = append(empty, metric.Name)
		}
	}
	if empty != nil {
		a.Source.Remark("no line has a value for " + phrase.List(empty))
	}
	return empty == nil
}
