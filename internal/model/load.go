package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/tomldoc"
)

const (
	// Format is the newest grammar that this version reads.
	Format = 1

	maxFileSize = 16 << 20
	maxLayers   = 16
)

// A Loader reads catalogs.
type Loader struct {
	Builtins fs.FS // NAME.toml for each built-in
	Files    fs.FS // nil for the operating system's files
	// Examples reads those of a built-in too. They end its file, and only a check needs them.
	Examples bool
}

// BuiltinNames returns the names of the built-ins, sorted.
func (l Loader) BuiltinNames() []string {
	names, _ := fs.Glob(l.Builtins, "*.toml") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".toml")
	}
	return names
}

// Builtin returns the text of a built-in.
func (l Loader) Builtin(name string) (*File, error) {
	names := l.BuiltinNames()
	if !slices.Contains(names, name) {
		return nil, fmt.Errorf("no built-in catalog %q%s; there are %s, and a file's name must end in .toml",
			name, spell.Hint(name, slices.Values(names)), strings.Join(names, ", "))
	}
	text, err := fs.ReadFile(l.Builtins, name+".toml")
	if !l.Examples {
		text, _, _ = bytes.Cut(text, []byte("\n[example."))
	}
	file := newFile(name+".toml", string(text))
	file.Builtin = true
	return file, err
}

// Read returns the text of a catalog file.
func (l Loader) Read(name string) (*File, error) {
	var source io.ReadCloser
	var err error
	if l.Files != nil {
		source, err = l.Files.Open(name)
	} else {
		source, err = os.Open(name)
	}
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(source, maxFileSize+1))
	if err = errors.Join(err, source.Close()); err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB for a catalog", name, maxFileSize>>20)
	}
	return newFile(name, string(text)), nil
}

// parent reads the catalog that child extends, and nothing that is not a catalog file.
func (l Loader) parent(child *File, name string) (*File, error) {
	if !strings.HasSuffix(name, ".toml") {
		return l.Builtin(name)
	}
	if path.IsAbs(name) || filepath.VolumeName(name) != "" || strings.Contains(name, `\`) {
		return nil, fmt.Errorf("%q must be a relative path, with / between its parts", name)
	}
	if l.Files != nil {
		return l.Read(path.Join(path.Dir(child.Path), name))
	}
	name = filepath.Join(filepath.Dir(child.Path), filepath.FromSlash(name))
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() || !strings.HasSuffix(target, ".toml") {
		return nil, fmt.Errorf("%s is not a regular .toml file", name)
	}
	return l.Read(name)
}

type layer struct {
	file *File
	doc  *tomldoc.Value
}

// Load builds the catalog in file. If base is not nil, it takes the place of
// the built-in that the chain of files extends. The catalog is nil if a file
// could not be parsed, and fit only for further checks if there are errors.
func (l Loader) Load(file, base *File) (*Catalog, *Faults) {
	faults := &Faults{}
	var layers []layer
	for file != nil {
		doc := parse(file, faults)
		if doc == nil {
			return nil, faults
		}
		layers = append(layers, layer{file, doc})
		extends := doc.Get("extends")
		if base != nil && (extends == nil || !strings.HasSuffix(extends.Text, ".toml")) {
			file, base = base, nil
			continue
		}
		if extends == nil {
			break
		}
		parent, err := l.parent(file, extends.Text)
		switch {
		case extends.Kind != tomldoc.String:
			err = errors.New("must be a string: a built-in's name, or a path that ends in .toml")
		case err != nil:
		case slices.ContainsFunc(layers, func(seen layer) bool {
			return filepath.Clean(seen.file.Path) == parent.Path && seen.file.Builtin == parent.Builtin
		}):
			err = fmt.Errorf("catalogs extend each other in a cycle: %s", describeChain(layers, parent))
		case len(layers) == maxLayers:
			err = fmt.Errorf("the chain is longer than the limit of %d catalogs", maxLayers)
		}
		if err != nil {
			faults.Add(Pos{file, extends.Pos}, CodeExtends, "extends: %v", err)
			return nil, faults
		}
		file = parent
	}
	c := &Catalog{names: map[string]*Def{}, events: map[string]*Def{}, errata: map[string]*Erratum{}, groups: map[string]*Group{}}
	for _, next := range slices.Backward(layers) {
		c.Files = append(c.Files, next.file)
		(&decoder{Catalog: c, file: next.file, faults: faults}).decode(next.doc)
	}
	c.finish(faults)
	return c, faults
}

func describeChain(layers []layer, last *File) string {
	var chain string
	for _, each := range layers {
		chain += each.file.Path + " -> "
	}
	return chain + last.Path
}

func parse(file *File, faults *Faults) *tomldoc.Value {
	if file.Builtin {
		return tomldoc.ParseTrusted(file.Text)
	}
	if strings.HasPrefix(file.Text, "\xff\xfe") || strings.HasPrefix(file.Text, "\xfe\xff") {
		faults.Add(Pos{file, 0}, CodeSyntax, "the file is UTF-16; TOML must be saved as UTF-8")
		return nil
	}
	doc, fault := tomldoc.Parse(file.Text)
	if fault != nil {
		code := CodeSyntax
		if strings.Contains(fault.Message, "the limit of") {
			code = CodeLimit
		}
		faults.Add(Pos{file, fault.Pos}, code, "%s", fault.Message)
		return nil
	}
	switch format := doc.Get("format"); {
	case format == nil:
		faults.Add(Pos{file, 0}, CodeFormat, "the file must say format = %d, above its first table", Format)
	case format.Kind == tomldoc.Number && format.Number > Format:
		faults.Add(Pos{file, format.Pos}, CodeFormat, "format %g is newer than this metricc, which reads format %d; upgrade metricc", format.Number, Format)
		return nil
	case format.Kind != tomldoc.Number || format.Number != Format:
		faults.Add(Pos{file, format.Pos}, CodeFormat, "format must be the number %d", Format)
	}
	return doc
}
