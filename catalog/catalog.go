// Package catalog turns raw performance counts into metrics.
//
// A catalog has three layers: events, which are a vendor's names; counters,
// which mean the same on every processor; and metrics, which are formulas over
// both. Load one with [Builtin], [LoadFile], [Load] or [Parse], compile it once
// for the columns that you have, and evaluate it on each sample:
//
//	cat, err := catalog.Builtin("ivybridge")
//	prog, err := cat.Compile(eventNames, nil)
//	out = prog.Eval(out[:0], counts)
//
// A number is right, or labelled, or absent with a reason. [Program.Eval] gives
// the numbers, with NaN for no value; [Program.Report] gives the labels and the
// reasons too.
//
// Catalogs and programs are immutable and safe for concurrent use.
package catalog

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/model"
)

//go:embed *.toml shared/*.toml
var builtins embed.FS

// A Catalog is a loaded set of events, counters and metrics, with all that it extends.
type Catalog struct {
	modelHandle
	rebaser
	model    *model.Catalog
	loader   model.Loader
	warnings []fault.Fault

	runsExamples bool // an example may set a metric that has no formula, as if it were a param
}

// A Diagnostic is one error or warning about a catalog or a formula.
type Diagnostic struct {
	File    string
	Line    int // from 1
	Column  int // from 1, in characters
	Warning bool
	Code    string // stable; docs/check.md lists them
	Message string
	Excerpt string // the source line, above a line with a caret
}

// String returns "file:line:column: message".
func (d Diagnostic) String() string {
	return fmt.Sprintf("%s:%d:%d: %s", d.File, d.Line, d.Column, d.Message)
}

// An Error holds every fault of a catalog or a formula that could not be used, in file order.
type Error struct {
	Diagnostics []Diagnostic

	isPastLimit bool
}

// Error returns the faults, one a line.
func (e *Error) Error() string {
	lines := make([]string, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

func diagnostics(faults *fault.List) []Diagnostic {
	var list []Diagnostic
	for _, each := range faults.Sorted() {
		list = append(list, Diagnostic(each))
	}
	return list
}

// BuiltinNames returns the names of the built-in catalogs, sorted.
func BuiltinNames() []string { return model.Loader{Builtins: builtins}.BuiltinNames() }

// Builtin loads a built-in catalog. It parses it on every call, so keep the result.
func Builtin(name string) (*Catalog, error) {
	loader := model.Loader{Builtins: builtins}
	file, err := builtinFile(loader, name)
	if err != nil {
		return nil, err
	}
	return load(loader, file, nil)
}

// LoadFile loads the catalog in a TOML file. Faults in it, or in a catalog that
// it extends, come back together as an [*Error].
func LoadFile(path string) (*Catalog, error) { return Load(nil, path) }

// Load is [LoadFile] for a file in fsys, where it also looks for the files that
// the catalog extends. A nil fsys stands for the operating system's files.
func Load(fsys fs.FS, path string) (*Catalog, error) {
	loader := model.Loader{Builtins: builtins, Files: fsys}
	file, err := loader.Read(path)
	if err != nil {
		return nil, err
	}
	return load(loader, file, nil)
}

// Parse loads a catalog from its TOML text, such as that of a config map or a flag.
// name stands for it in diagnostics. It reads no file, so the catalog can extend
// only built-ins. Faults come back together as an [*Error]. data is not retained.
func Parse(name string, data []byte) (*Catalog, error) {
	file, err := model.Given(name, data)
	if err != nil {
		return nil, err
	}
	return load(model.Loader{Builtins: builtins}, file, nil)
}

// Rebase returns the catalog with another built-in in place of each one that it,
// or a file that it extends, builds on. Metrics written over "common" then run
// on that built-in's processor.
func (c *Catalog) Rebase(builtin string) (*Catalog, error) {
	base, err := builtinFile(c.loader, builtin)
	if err != nil {
		return nil, err
	}
	return c.rebase(base)
}

func (c *Catalog) rebase(base *fault.File) (*Catalog, error) {
	own := c.ownFile()
	if own.Builtin {
		return nil, fmt.Errorf("%s is a built-in; only a catalog of your own can change its base", c.Name())
	}
	return load(c.loader, own, base)
}

// ownFile returns the file that the catalog was loaded from, as opposed to those that it extends.
func (c *Catalog) ownFile() *fault.File { return c.model.Files[len(c.model.Files)-1] }

// load loads file and all that it extends. If base is not nil, it replaces the built-ins among them.
func load(loader model.Loader, file, base *fault.File) (*Catalog, error) {
	loaded, faults := loader.Load(file, base)
	if faults.Errors > 0 {
		return nil, newError(faults)
	}
	c := &Catalog{model: loaded, loader: loader, warnings: faults.Faults}
	c.modelHandle = model.NewHandle(loaded)
	c.rebaser = c.rebase
	return c, nil
}

// Name returns the catalog's name.
func (c *Catalog) Name() string { return c.model.Name }

// Version returns the semantic version of the catalog's content.
func (c *Catalog) Version() string { return c.model.Version }

// Title returns a few words on what the catalog is for, or "".
func (c *Catalog) Title() string { return c.model.Title }

// Description returns what the catalog says of itself, or "".
func (c *Catalog) Description() string { return c.model.Description }

// Files returns the paths that the catalog was read from: those that it extends, each once and
// after its own parents, and then its own.
// Built-ins have none, and nor has a catalog from [Parse].
func (c *Catalog) Files() []string {
	var paths []string
	for _, file := range c.model.Files {
		if !file.Builtin && !file.Given {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Resolve returns the event or counter that an input column of this name
// holds. It matches a name, an alias or an encoding, exactly and then ignoring
// case, and failing that a counter or an additive metric. Last, it matches an
// event's name or alias with "_" in place of "-", or the reverse.
func (c *Catalog) Resolve(column string) (name string, ok bool) {
	defs := c.model.MatchLoosely(column)
	if len(defs) == 0 {
		return "", false
	}
	return defs[0].Name, true
}
