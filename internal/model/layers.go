package model

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/tomldoc"
)

const (
	maxChain = 16 // files of which each extends the next
	maxFiles = 64 // in all; layer.ancestors has a bit for each
)

// A layer is one parsed file of a catalog.
type layer struct {
	file      *fault.File
	doc       *tomldoc.Value // of a built-in, only its top until the layer is decoded
	parents   []*layer
	bit       uint64 // that stands for this layer in ancestors
	ancestors uint64
	height    int // the number of layers in the longest chain that ends with this one
	// chain is height without the built-ins, so that one can gain a parent without breaking a catalog.
	chain int
}

// extends reports whether other is a parent of l, directly or not.
func (l *layer) extends(other *layer) bool { return l.ancestors&other.bit != 0 }

// includes reports whether other is l or one of its ancestors.
func (l *layer) includes(other *layer) bool { return l == other || l.extends(other) }

// compareLayers puts each layer after its ancestors, in an order that does not depend on that of any list of parents.
func compareLayers(a, b *layer) int {
	return cmp.Or(cmp.Compare(a.height, b.height), strings.Compare(a.file.Path, b.file.Path))
}

// A fileKey tells the files of a catalog apart.
type fileKey struct {
	path    string
	builtin bool
}

func keyOf(file *fault.File) fileKey {
	if file.Builtin {
		return fileKey{path: file.Path, builtin: true} // its path has / on every system
	}
	return fileKey{path: filepath.Clean(file.Path)}
}

// A layerReader reads a file and all that it extends, depth first, and each of them once.
type layerReader struct {
	Loader
	faults *fault.List
	base   *layer // if not nil, it takes the place of every built-in that a file names
	done   map[fileKey]*layer
	path   []*fault.File // the files being read, each of which extends the next
	layers []*layer      // each after its ancestors
}

// readLayers parses file and the catalogs that it extends, and returns them with each after its
// ancestors. It returns nil, and adds a fault, if one of them cannot be read or parsed.
func (l Loader) readLayers(file, base *fault.File, faults *fault.List) []*layer {
	r := layerReader{Loader: l, faults: faults, done: map[fileKey]*layer{}}
	if base != nil {
		r.base = r.read(base)
		if r.base == nil {
			return nil
		}
		// The text of a host's catalog is in no file, so a file of the same name is another catalog.
		delete(r.done, keyOf(base))
		r.base.chain = 0
	}
	if r.read(file) == nil {
		return nil
	}
	return r.layers
}

func (r *layerReader) read(file *fault.File) *layer {
	doc := parse(file, r.faults)
	if doc == nil {
		return nil
	}
	child := &layer{file: file, doc: doc, height: 1}
	r.path = append(r.path, file)
	ok := r.readParents(child)
	r.path = r.path[:len(r.path)-1]
	if !ok {
		return nil
	}
	if !file.Builtin {
		child.chain++
	}
	child.bit = 1 << len(r.layers)
	r.layers = append(r.layers, child)
	r.done[keyOf(file)] = child
	return child
}

func (r *layerReader) readParents(child *layer) bool {
	extends := child.doc.Get("extends")
	if extends == nil {
		return r.base == nil || r.link(child, r.base, child.file.At(0))
	}
	names := oneOrMany(extends)
	if len(names) == 0 {
		r.fail(child.file.At(extends.Pos), errors.New("the list is empty; name a parent, or leave the key out"))
		return false
	}
	for _, name := range names {
		parent := r.readParent(child.file, name)
		if parent == nil || !r.link(child, parent, child.file.At(name.Pos)) {
			return false
		}
	}
	return true
}

func (r *layerReader) fail(pos fault.Pos, err error) {
	r.faults.NoteCause(err)
	r.faults.Add(pos, fault.Extends, "extends: %v", err)
}

// link makes parent a parent of child, unless that makes a chain too long.
func (r *layerReader) link(child, parent *layer, pos fault.Pos) bool {
	if err := r.checkChain(parent.chain); err != nil {
		r.fail(pos, err)
		return false
	}
	if !slices.Contains(child.parents, parent) {
		child.parents = append(child.parents, parent)
	}
	child.ancestors |= parent.ancestors | parent.bit
	child.height = max(child.height, parent.height+1)
	child.chain = max(child.chain, parent.chain)
	return true
}

// checkChain checks that the file being read can extend a chain of so many files.
func (r *layerReader) checkChain(files int) error {
	if files > 0 && len(r.path)+files > maxChain {
		return failure.Errorf(failure.ErrLimit, "the chain is longer than the limit of %d catalogs", maxChain)
	}
	return nil
}

// readParent returns the layer that one name in extends stands for, or nil after a fault.
func (r *layerReader) readParent(child *fault.File, name *tomldoc.Value) *layer {
	pos := child.At(name.Pos)
	key, err := r.locate(child, name)
	if err != nil {
		r.fail(pos, err)
		return nil
	}
	if key.builtin && r.base != nil {
		return r.base
	}
	if known, ok := r.done[key]; ok {
		return known
	}
	file, err := r.openParent(key)
	if err != nil {
		r.fail(pos, err)
		return nil
	}
	return r.read(file)
}

// openParent reads the text of a parent that has not been met before.
func (r *layerReader) openParent(key fileKey) (*fault.File, error) {
	isBeingRead := slices.ContainsFunc(r.path, func(file *fault.File) bool { return keyOf(file) == key })
	if isBeingRead {
		return nil, fmt.Errorf("catalogs extend each other in a cycle: %s", describeChain(r.path, key.path))
	}
	if len(r.layers)+len(r.path) >= maxFiles {
		return nil, failure.Errorf(failure.ErrLimit, "the catalog is made of more than the limit of %d files", maxFiles)
	}
	if key.builtin {
		return r.readBuiltin(strings.TrimSuffix(key.path, ".toml"))
	}
	if err := r.checkChain(1); err != nil {
		return nil, err
	}
	return r.readParentFile(key.path)
}

func describeChain(files []*fault.File, last string) string {
	var chain string
	for _, file := range files {
		chain += file.Path + " -> "
	}
	return chain + last
}
