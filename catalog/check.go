package catalog

import (
	"fmt"
	"math"
	"slices"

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
	own := c.model.Files[len(c.model.Files)-1].Path
	faults := &model.Faults{List: slices.DeleteFunc(slices.Clone(c.warnings), func(f model.Fault) bool { return f.File != own })}
	lint.Run(c.model, faults)
	result := &CheckResult{Examples: len(c.model.Examples)}
	wanted := map[string]bool{}
	for _, example := range c.model.Examples {
		(&exampleRun{c, example, faults}).run()
		for _, want := range example.Want {
			wanted[want.Name] = wanted[want.Name] || want.Status == ""
		}
	}
	for _, def := range c.model.All(model.Metric) {
		switch {
		case def.Hidden || len(def.Alternatives) == 0 || !c.model.Owns(def.Pos):
		case wanted[def.Name]:
			result.Covered = append(result.Covered, def.Name)
		default:
			result.Uncovered = append(result.Uncovered, def.Name)
		}
	}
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
	if !c.model.Files[len(c.model.Files)-1].Builtin {
		return c
	}
	loader := model.Loader{Builtins: builtins, Examples: true}
	file, _ := loader.Builtin(c.Name()) // it has been read before
	loaded, faults := loader.Load(file, nil)
	return &Catalog{loaded, loader, faults.List}
}

type exampleRun struct {
	*Catalog
	example *model.Example
	faults  *model.Faults
}

func (e *exampleRun) fail(pos model.Pos, code model.Code, message string) {
	e.faults.Add(pos, code, "example %s: %s", e.example.Name, message)
}

// known drops, and reports, the settings whose names mean nothing.
func (e *exampleRun) known(settings []model.Setting, what string, exists func(string) bool, kinds ...model.Kind) []model.Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s model.Setting) bool {
		if !exists(s.Name) {
			e.fail(s.Pos, model.CodeUnknownName, fmt.Sprintf("unknown %s %q%s", what, s.Name, spell.Hint(s.Name, e.model.Names(kinds...))))
		}
		return !exists(s.Name)
	})
}

func (e *exampleRun) run() {
	defined := func(name string) bool { return e.model.Lookup(name) != nil }
	counts := e.known(e.example.Counts, "event", func(name string) bool { return len(e.model.Match(name)) > 0 }, model.Event, model.Counter)
	params := e.known(e.example.Params, "param", defined, model.Param)
	wants := e.known(e.example.Want, "metric", defined, model.Metric, model.Counter)
	flags := e.known(e.example.Flagged, "metric", defined, model.Metric)
	if len(counts) < len(e.example.Counts) || len(params) < len(e.example.Params) {
		return // the values would only fail in consequence
	}
	opts := &Options{Params: map[string]float64{}}
	var columns []string
	var reading Reading
	for _, count := range counts {
		columns, reading.Counts = append(columns, count.Name), append(reading.Counts, count.Value)
	}
	for _, param := range params {
		opts.Params[param.Name] = param.Value
	}
	for _, want := range slices.Concat(wants, flags) {
		opts.Metrics = append(opts.Metrics, want.Name)
	}
	program, err := e.Compile(columns, opts)
	if err != nil {
		e.fail(e.example.Pos, model.CodeExample, err.Error())
		return
	}
	results := map[string]Result{}
	for i, result := range program.Report(reading).Results {
		results[program.outputs[i].Def.Name] = result
	}
	for _, want := range wants {
		e.compare(want, results[want.Name])
	}
	for _, want := range flags {
		if got := results[want.Name].Flagged; got != (want.Value == 1) {
			e.fail(want.Pos, model.CodeExample, fmt.Sprintf("%s: got flagged = %t, want %t", want.Name, got, !got))
		}
	}
}

func (e *exampleRun) compare(want model.Setting, result Result) {
	wanted, ok := want.Status, string(result.Status) == want.Status
	if want.Status == "" {
		const zero = 1e-12 // a relative tolerance alone would demand an exact 0
		wanted = syntax.FormatNumber(want.Value)
		slack := e.example.Tolerance * math.Abs(want.Value)
		ok = math.Abs(result.Value-want.Value) <= slack || want.Value == 0 && math.Abs(result.Value) <= zero
	}
	if ok {
		return
	}
	got := syntax.FormatNumber(result.Value)
	if result.Status != OK {
		got = fmt.Sprintf("%s (%s)", result.Status, result.Notes[0].Message)
	}
	e.fail(want.Pos, model.CodeExample, fmt.Sprintf("%s: got %s, want %s", want.Name, got, wanted))
}
