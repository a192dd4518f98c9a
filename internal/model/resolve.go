package model

import (
	"iter"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/syntax"
)

// resolve fills in Refs, and reports each unknown name once. what names the formula's owner in
// messages, and nearest suggests a name in place of an unknown one.
func (f *Formula) resolve(what string, faults *fault.List, nearest func(string) string, lookup func(string) *Def) {
	f.Refs = map[string]*Def{}
	for n := range f.Root.Names() {
		if _, ok := f.Refs[n.Name]; ok {
			continue
		}
		def := lookup(n.Name)
		f.Refs[n.Name] = def
		if def != nil || faults.Full() {
			continue
		}
		// cache-misses without backquotes is two unknown names, but only one mistake.
		if faults.Errors > 0 && f.followsUnknown(n) {
			continue
		}
		hint := syntax.NameHint(f.Text, n, nearest)
		faults.Add(f.At(n.Pos), fault.UnknownName, "%s: unknown name %q%s", what, n.Name, hint)
	}
}

// followsUnknown reports whether n comes right after an unknown name and a hyphen.
func (f *Formula) followsUnknown(n *syntax.Node) bool {
	before, hyphenated := strings.CutSuffix(f.Text[:n.Pos], "-")
	if !hyphenated {
		return false
	}
	for name, def := range f.Refs {
		if def == nil && strings.HasSuffix(before, name) {
			return true
		}
	}
	return false
}

// Uses yields each name in the formula that is resolved, with its definition.
func (f *Formula) Uses() iter.Seq2[*syntax.Node, *Def] {
	return func(yield func(*syntax.Node, *Def) bool) {
		if f.Root == nil {
			return
		}
		for n := range f.Root.Names() {
			def := f.Refs[n.Name]
			if def == nil {
				continue
			}
			if !yield(n, def) {
				return
			}
		}
	}
}

// Define returns a metric for a formula that is not in a file. Its names are
// left for Resolve, so that such metrics can use each other.
func Define(name, text string, faults *fault.List) *Def {
	file := fault.NewFile(name, text)
	file.IsFormula = true
	root, err := syntax.Parse(file.Text)
	f := &Formula{Text: file.Text, Root: root, Pos: file.At(0)}
	if err != nil {
		faults.NoteCause(err)
		faults.Add(f.At(err.Pos), fault.Syntax, "%s", err.Message)
	}
	return &Def{Kind: Metric, Name: name, Pos: f.Pos, Alternatives: []Alternative{{Formula: f}}}
}

// Resolve looks up the names of a metric from Define. lookup returns nil for an
// unknown name, and nearest returns a name to suggest in its place, or "".
func (d *Def) Resolve(faults *fault.List, nearest func(string) string, lookup func(string) *Def) {
	f := d.Alternatives[0].Formula
	if f.Root != nil {
		f.resolve(d.Label(), faults, nearest, lookup)
	}
}
