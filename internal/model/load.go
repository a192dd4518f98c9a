package model

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/tomldoc"
)

const (
	// Format is the newest grammar that this version reads.
	Format = 1

	maxFileSize = 16 << 20
)

// A Loader reads catalogs.
type Loader struct {
	Builtins fs.FS // NAME.toml for each built-in, and in a folder the files that only built-ins extend
	Files    fs.FS // nil for the operating system's files
	// Examples says to read the examples of a built-in too. They come last in its
	// file, and are otherwise skipped to save time, since only a check needs them.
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
func (l Loader) Builtin(name string) (*fault.File, error) {
	if isInFolder(name) {
		return nil, l.unknownBuiltin(name)
	}
	return l.readBuiltin(name)
}

// isInFolder reports whether name has a folder. The files that built-ins share are in one,
// so that a user cannot name them, and a release is free to divide them differently.
func isInFolder(name string) bool { return strings.Contains(name, "/") }

func (l Loader) unknownBuiltin(name string) error {
	names := l.BuiltinNames()
	return fmt.Errorf("no built-in catalog %q%s; the built-ins are %s, and a file's name must end in .toml",
		name, spell.Hint(name, slices.Values(names)), strings.Join(names, ", "))
}

// readBuiltin returns the text of a built-in, or of a file that built-ins share.
func (l Loader) readBuiltin(name string) (*fault.File, error) {
	data, err := fs.ReadFile(l.Builtins, name+".toml")
	if err != nil {
		return nil, l.unknownBuiltin(name)
	}
	text := unsafe.String(unsafe.SliceData(data), len(data)) // nothing else has the bytes, so they need no copy
	if !l.Examples {
		text, _, _ = strings.Cut(text, "\n[example.")
	}
	file := fault.NewFile(name+".toml", text)
	file.Builtin = true
	return file, nil
}

// BuiltinFor returns the name of the first built-in whose cpus pass the test. It reads
// only the top of each file, which is many times quicker than loading them.
func (c *Catalog) BuiltinFor(fits func(CPUSet) bool) (string, bool) {
	loader := Loader{Builtins: c.builtins}
	for _, name := range loader.BuiltinNames() {
		if fits(loader.builtinCPUs(name)) {
			return name, true
		}
	}
	return "", false
}

// builtinCPUs returns the processors that a built-in lists.
func (l Loader) builtinCPUs(name string) CPUSet {
	const longestTop = 2048 // bytes before a built-in's first table
	source, err := l.Builtins.Open(name + ".toml")
	if err != nil {
		return nil
	}
	defer func() { _ = source.Close() }() // it was only read
	text := make([]byte, longestTop)
	n, _ := io.ReadFull(source, text) // a file may be shorter
	file := fault.NewFile(name+".toml", string(text[:n]))
	cpus := parseTop(file.Text).Get("cpus")
	if cpus == nil {
		return nil
	}
	d := decoder{Catalog: &Catalog{}, file: file, faults: &fault.List{}, shared: &decoderMemory{}}
	return d.cpus(cpus)
}

// parseTop parses what a built-in says before its first table.
func parseTop(text string) *tomldoc.Value {
	top, _, _ := strings.Cut(text, "\n[")
	return tomldoc.ParseTrusted(top)
}

func (l Loader) open(name string) (io.ReadCloser, error) {
	if l.Files != nil {
		return l.Files.Open(name)
	}
	return os.Open(name)
}

// Read returns the text of a catalog file.
func (l Loader) Read(name string) (*fault.File, error) {
	source, err := l.open(name)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(source, maxFileSize+1))
	err = errors.Join(err, source.Close())
	if err != nil {
		return nil, err
	}
	return sizedFile(name, text)
}

// Given returns a catalog whose text comes from no file, and which therefore can extend only built-ins.
func Given(name string, text []byte) (*fault.File, error) {
	file, err := sizedFile(name, text)
	if err != nil {
		return nil, err
	}
	file.Given = true
	return file, nil
}

func sizedFile(name string, text []byte) (*fault.File, error) {
	if len(text) > maxFileSize {
		return nil, failure.Errorf(failure.ErrLimit, "%s is larger than the limit of %d MiB for a catalog",
			name, maxFileSize>>20)
	}
	return fault.NewFile(name, string(text)), nil
}

// isCatalogPath reports whether name is that of a catalog file, and not of a built-in.
func isCatalogPath(name string) bool { return strings.HasSuffix(name, ".toml") }

// locate returns the catalog that a name in the extends key of child stands for.
func (l Loader) locate(child *fault.File, value *tomldoc.Value) (fileKey, error) {
	name := value.Text
	switch {
	case value.Kind != tomldoc.String:
		return fileKey{}, errors.New("must be a string, or a list of them: a built-in's name, " +
			"or a path that ends in .toml")
	case !isCatalogPath(name) && isInFolder(name):
		return fileKey{}, l.unknownBuiltin(name)
	case !isCatalogPath(name):
		return fileKey{path: name + ".toml", builtin: true}, nil
	case child.Builtin:
		return fileKey{path: path.Join(path.Dir(child.Path), name), builtin: true}, nil
	case child.Given:
		return fileKey{}, fmt.Errorf("%q is a file; a catalog that is given as text can extend only built-ins", name)
	case path.IsAbs(name) || filepath.VolumeName(name) != "" || strings.Contains(name, `\`):
		return fileKey{}, fmt.Errorf("%q must be a relative path, with / between its parts", name)
	}
	return fileKey{path: filepath.Join(filepath.Dir(child.Path), filepath.FromSlash(name))}, nil
}

// readParentFile reads a catalog that another extends. Faults quote the text of a
// file, so it refuses anything but a regular .toml file, even through a link.
func (l Loader) readParentFile(name string) (*fault.File, error) {
	if l.Files != nil {
		return l.Read(filepath.ToSlash(name))
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(target)
	if err != nil || !info.Mode().IsRegular() || !isCatalogPath(target) {
		return nil, fmt.Errorf("%s is not a regular .toml file", name)
	}
	return l.Read(name)
}

// Load builds the catalog in file. If base is not nil, it takes the place of each
// built-in that the files extend, and is the parent of a file that has none. The catalog
// is nil if a file could not be parsed, and fit only for further checks if there are errors.
func (l Loader) Load(file, base *fault.File) (*Catalog, *fault.List) {
	faults := &fault.List{}
	layers := l.readLayers(file, base, faults)
	if layers == nil {
		return nil, faults
	}
	const bytesPerName = 400 // an estimate, which only saves growing
	size := 0
	for _, each := range layers {
		size += len(each.file.Text)
	}
	c := &Catalog{
		builtins: l.Builtins,
		names:    make(map[string]*Def, size/bytesPerName),
		events:   map[string]*Def{},
		errata:   map[string]*Erratum{},
		groups:   map[string]*Group{},
		unitDefs: map[string]*unitDef{},
	}
	if slices.ContainsFunc(layers, hasSeveralParents) {
		c.decodeMerging(layers, faults)
	} else {
		c.decodeChain(layers, faults)
	}
	c.finish(faults)
	return c, faults
}

// decodeChain reads layers of which each extends the one before.
func (c *Catalog) decodeChain(layers []*layer, faults *fault.List) {
	var shared decoderMemory
	var builtinParser tomldoc.TrustedParser // no document is needed after its layer has been read
	for _, next := range layers {
		if next.file.Builtin {
			next.doc = builtinParser.Parse(next.file.Text)
		}
		c.decodeLayer(next, &shared, faults)
	}
}

// decodeLayer reads one layer on top of what the catalog has.
func (c *Catalog) decodeLayer(l *layer, shared *decoderMemory, faults *fault.List) {
	c.Files = append(c.Files, l.file)
	d := decoder{Catalog: c, file: l.file, faults: faults, shared: shared}
	d.decode(l.doc)
}

// parse reads the TOML of a file and checks its format. It returns nil if the file cannot be used at all.
// Of a built-in it reads only the top, which names the parents. The rest is parsed when it is decoded.
func parse(file *fault.File, faults *fault.List) *tomldoc.Value {
	if file.Builtin {
		return parseTop(file.Text)
	}
	if strings.HasPrefix(file.Text, "\xff\xfe") || strings.HasPrefix(file.Text, "\xfe\xff") {
		faults.Add(file.At(0), fault.Syntax, "the file is UTF-16; TOML must be saved as UTF-8")
		return nil
	}
	doc, err := tomldoc.Parse(file.Text)
	if err != nil {
		code := fault.Syntax
		if err.OverLimit {
			code = fault.Limit
		}
		faults.Add(file.At(err.Pos), code, "%s", err.Message)
		return nil
	}
	format := doc.Get("format")
	switch {
	case format == nil:
		faults.Add(file.At(0), fault.Format, "the file must say format = %d, above its first table", Format)
	case format.Kind == tomldoc.Number && format.Number > Format:
		faults.Add(file.At(format.Pos), fault.Format,
			"format %g is newer than this metricc, which reads format %d; upgrade metricc", format.Number, Format)
		return nil
	case format.Kind != tomldoc.Number || format.Number != Format:
		faults.Add(file.At(format.Pos), fault.Format, "format must be the number %d", Format)
	}
	return doc
}
