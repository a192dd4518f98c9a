// Package catalogs turns what a user typed into a loaded catalog and the options
// to compile it with, and suggests another built-in when that one does not fit.
package catalogs

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/model"
)

// Default is the built-in for an input that does not call for another.
const Default = "generic"

// A Choice is the values of -c and --base. The zero value leaves the choice to the input.
type Choice struct {
	Name string // of a built-in or a file, or [HostName]
	Base string // a built-in, or [HostName], that replaces the parent of the catalog

	detected *Detected        // once [Choice.Detect] has read the host
	loaded   *catalog.Catalog // takes the place of Name and Base, unless it is nil
}

// Loaded returns the choice of a catalog that is loaded already. If that is nil, the choice is left to the input.
func Loaded(cat *catalog.Catalog) Choice {
	if cat == nil {
		return Choice{}
	}
	return Choice{Name: cat.Name(), loaded: cat}
}

// IsMade reports whether the user chose, rather than leaving the catalog to the input.
func (c Choice) IsMade() bool { return c.Name != "" || c.Base != "" }

// IsFile reports whether a name is that of a catalog file.
func IsFile(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".toml") }

func isPath(name string) bool { return IsFile(name) || strings.ContainsAny(name, `/\`) }

// Load loads a file if the name looks like a path, and otherwise a built-in or the host's catalog.
func Load(name string) (*catalog.Catalog, error) { return Choice{Name: name}.load(name) }

func (c Choice) load(name string) (*catalog.Catalog, error) {
	if name == HostName {
		if err := c.Detect(); err != nil {
			return nil, err
		}
		return c.detected.Catalog, nil
	}
	if isPath(name) {
		return catalog.LoadFile(name)
	}
	return catalog.Builtin(name)
}

// Load loads the chosen catalog, or else the [Default].
func (c Choice) Load() (*catalog.Catalog, error) { return c.LoadOr(Default) }

// LoadOr loads the chosen catalog, or else the built-in that is named.
func (c Choice) LoadOr(fallback string) (*catalog.Catalog, error) {
	if c.loaded != nil {
		return c.loaded, nil
	}
	if err := c.Detect(); err != nil {
		return nil, err
	}
	cat, err := c.load(cmp.Or(c.Name, fallback))
	switch {
	case err != nil || c.Base == "":
		return cat, err
	case c.Base == HostName:
		return model.Rebase(cat, c.detected.Catalog)
	}
	return cat.Rebase(c.Base)
}

// Files returns the files that loading the named catalog reads, as far as they can be told.
func Files(name string) []string {
	if !isPath(name) {
		return nil
	}
	cat, err := catalog.LoadFile(name)
	if err == nil {
		return cat.Files()
	}
	return []string{name}
}

// Builtins returns every built-in, in the order of their names. It loads them
// side by side, since loading is nearly all the time that a suggestion takes.
func Builtins() []*catalog.Catalog {
	builtinNames := catalog.BuiltinNames()
	all := make([]*catalog.Catalog, len(builtinNames))
	var loading sync.WaitGroup
	for i, name := range builtinNames {
		loading.Go(func() {
			all[i], _ = catalog.Builtin(name) // one that does not load is left out
		})
	}
	loading.Wait()
	return slices.DeleteFunc(all, func(cat *catalog.Catalog) bool { return cat == nil })
}

// LoadText loads a catalog that extends no file. name stands for it in messages, with .toml added.
func LoadText(text, name string) (*catalog.Catalog, error) {
	name += ".toml"
	return catalog.Load(fstest.MapFS{name: {Data: []byte(text)}}, name)
}

// Verify returns the first fault in the text of a catalog, or nil.
func Verify(text string) error {
	_, err := LoadText(text, "result")
	if faults, ok := errors.AsType[*catalog.Error](err); ok {
		return errors.New(faults.Diagnostics[0].String())
	}
	return err
}
