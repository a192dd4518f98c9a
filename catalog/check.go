package catalog

import (
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/lint"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/syntax"
)

// CheckOptions adjust [Catalog.Check]. The zero value works.
type CheckOptions struct {
	// Against is an earlier version of the catalog. It is an error if the
	// version number does not reflect what has changed.
	Against *Catalog
}

// A CheckResult is what [Catalog.Check] found.
type CheckResult struct {
	Diagnostics []Diagnostic // errors and warnings, in file order
	Examples    int          // how many were run
	// Covered and Uncovered divide the metrics that the file defines or binds
	// by whether one of its examples wants a number from them.
	Covered, Uncovered []string
	Changes            []Change // since CheckOptions.Against, gravest first
}

// A Change is one difference between two versions of a catalog.
type Change struct {
	Level   string // the step of the version that it calls for: "major", "minor" or "patch"
	Message string
}

// Check runs the catalog's examples and looks for what is suspect in it, such
// as units that do not agree. It covers the catalog's own file, not those that
// it extends. Faults that stop a catalog from loading come from [Load] instead.
// opts may be nil.
func (c *Catalog) Check(opts *CheckOptions) *CheckResult {
	c = c.withExamples()
	faults := &fault.List{Faults: c.ownWarnings()}
	lint.Run(c.model, faults)
	for _, example := range c.model.Examples {
		run := exampleRun{catalog: c, example: example, faults: faults}
		run.check()
	}
	result := &CheckResult{Examples: len(c.model.Examples)}
	result.Covered, result.Uncovered = c.exampleCoverage()
	if opts != nil && opts.Against != nil {
		for _, change := range lint.Against(c.model, opts.Against.model, faults) {
			result.Changes = append(result.Changes, Change(change))
		}
	}
	result.Diagnostics = diagnostics(faults)
	return result
}

// withExamples loads a built-in again, with the examples that [Builtin] leaves out.
func (c *Catalog) withExamples() *Catalog {
	if !c.ownFile().Builtin {
		return c
	}
	loader := model.Loader{Builtins: builtins, Examples: true}
	file, _ := loader.Builtin(c.Name()) // it has been read before
	loaded, faults := loader.Load(file, nil)
	return &Catalog{model: loaded, loader: loader, warnings: faults.Faults}
}

// ownWarnings returns the warnings from loading that are about the catalog's own file.
func (c *Catalog) ownWarnings() []fault.Fault {
	path := c.ownFile().Path
	return slices.DeleteFunc(slices.Clone(c.warnings), func(f fault.Fault) bool { return f.File != path })
}

// exampleCoverage divides the file's own metrics by whether an example wants a number from them.
func (c *Catalog) exampleCoverage() (covered, uncovered []string) {
	wanted := map[string]bool{}
	for _, example := range c.model.Examples {
		for _, want := range example.Want {
			if want.Status == "" {
				wanted[want.Name] = true
			}
		}
	}
	for _, def := range c.model.All(model.Metric) {
		if def.Hidden || len(def.Alternatives) == 0 || !c.model.Owns(def.Pos) {
			continue
		}
		if wanted[def.Name] {
			covered = append(covered, def.Name)
		} else {
			uncovered = append(uncovered, def.Name)
		}
	}
	return covered, uncovered
}

// An exampleRun evaluates one example, and adds a fault for each result that is not as wanted.
type exampleRun struct {
	catalog *Catalog
	example *model.Example
	faults  *fault.List
}

func (e *exampleRun) fail(pos fault.Pos, code fault.Code, message string) {
	e.faults.Add(pos, code, "example %s: %s", e.example.Name, message)
}

func (e *exampleRun) check() {
	cat := e.catalog.model
	isColumn := func(name string) bool { return len(cat.Match(name)) > 0 }
	isDefined := func(name string) bool { return cat.Lookup(name) != nil }
	counts := e.known(e.example.Counts, isColumn, model.Event, model.Counter)
	params := e.known(e.example.Params, isDefined, model.Param)
	wants := e.known(e.example.Want, isDefined, model.Metric, model.Counter)
	flags := e.known(e.example.Flagged, isDefined, model.Metric)
	if len(counts) < len(e.example.Counts) || len(params) < len(e.example.Params) {
		return // the values would only fail in consequence
	}
	results, err := e.evaluate(counts, params, slices.Concat(wants, flags))
	if err != nil {
		e.fail(e.example.Pos, fault.Example, err.Error())
		return
	}
	for _, want := range wants {
		e.checkValue(want, results[want.Name])
	}
	for _, want := range flags {
		e.checkFlag(want, results[want.Name])
	}
}

// known returns the settings whose names exist, and reports the others. It
// suggests a name of one of the kinds, and the first kind names the fault.
func (e *exampleRun) known(settings []model.Setting, exists func(string) bool, kinds ...model.Kind) []model.Setting {
	var known []model.Setting
	for _, setting := range settings {
		if exists(setting.Name) {
			known = append(known, setting)
			continue
		}
		hint := spell.Hint(setting.Name, e.catalog.model.Names(kinds...))
		e.fail(setting.Pos, fault.UnknownName, fmt.Sprintf("unknown %s %q%s", kinds[0], setting.Name, hint))
	}
	return known
}

// evaluate returns the results of the metrics, by name.
func (e *exampleRun) evaluate(counts, params, metrics []model.Setting) (map[string]Result, error) {
	var columns []string
	var reading Reading
	for _, count := range counts {
		columns = append(columns, count.Name)
		reading.Counts = append(reading.Counts, count.Value)
	}
	opts := &Options{Params: map[string]float64{}}
	for _, param := range params {
		opts.Params[param.Name] = param.Value
	}
	for _, metric := range metrics {
		opts.Metrics = append(opts.Metrics, metric.Name)
	}
	forExamples := *e.catalog
	forExamples.runsExamples = true
	program, err := forExamples.Compile(columns, opts)
	if err != nil {
		return nil, err
	}
	results := map[string]Result{}
	for i, result := range program.Report(reading).Results {
		results[program.outputs[i].Def.Name] = result
	}
	return results, nil
}

func (e *exampleRun) checkValue(want model.Setting, result Result) {
	if e.agrees(want, result) {
		return
	}
	wanted := want.Status
	if wanted == "" {
		wanted = syntax.FormatNumber(want.Value)
	}
	got := syntax.FormatNumber(result.Value)
	if result.Status != OK {
		got = fmt.Sprintf("%s (%s)", result.Status, result.Notes[0].Message)
	}
	e.fail(want.Pos, fault.Example, fmt.Sprintf("%s: got %s, want %s", want.Name, got, wanted))
}

// agrees reports whether a result has the wanted status, or is within the tolerance of the wanted number.
func (e *exampleRun) agrees(want model.Setting, result Result) bool {
	if want.Status != "" {
		return string(result.Status) == want.Status
	}
	slack := e.example.Tolerance * math.Abs(want.Value)
	if want.Value == 0 {
		slack = roundingError // a relative tolerance would demand an exact 0
	}
	return math.Abs(result.Value-want.Value) <= slack
}

func (e *exampleRun) checkFlag(want model.Setting, result Result) {
	wanted := want.Value == 1
	if result.Flagged != wanted {
		message := fmt.Sprintf("%s: got flagged = %t, want %t", want.Name, result.Flagged, wanted)
		e.fail(want.Pos, fault.Example, message)
	}
}
