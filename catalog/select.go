package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/syntax"
)

// A selector finds the definitions that Options name.
type selector struct {
	catalog  *model.Catalog
	columns  *bind.Columns
	opts     *Options
	formulas map[string]*model.Def // those of the options, by name
}

// selectDefs returns the definitions that opts select, in the order of the outputs.
func selectDefs(cat *model.Catalog, columns *bind.Columns, opts *Options) ([]*model.Def, error) {
	s := &selector{catalog: cat, columns: columns, opts: opts, formulas: map[string]*model.Def{}}
	if len(opts.Metrics) == 0 && len(opts.Groups) == 0 && len(opts.Formulas) == 0 {
		return s.defaults(), nil
	}
	formulas, err := s.define(opts.Formulas)
	if err != nil {
		return nil, err
	}
	var defs []*model.Def
	for _, name := range opts.Metrics {
		def, err := s.metric(name)
		if err != nil {
			return nil, err
		}
		defs = append(defs, def)
	}
	for _, name := range opts.Groups {
		group, err := s.group(name)
		if err != nil {
			return nil, err
		}
		defs = append(defs, s.members(group)...)
	}
	defs = append(defs, formulas...)
	return s.distinct(defs), nil
}

// defaults returns the metrics that are not hidden, and the events of the headline.
func (s *selector) defaults() []*model.Def {
	defs := s.visibleMetrics()
	for _, name := range s.catalog.Headline {
		def := s.catalog.Lookup(name)
		if def.Kind == model.Event {
			defs = append(defs, def)
		}
	}
	return defs
}

func (s *selector) visibleMetrics() []*model.Def {
	return slices.DeleteFunc(s.catalog.All(model.Metric), func(def *model.Def) bool { return def.Hidden })
}

func (s *selector) members(group string) []*model.Def {
	return slices.DeleteFunc(s.visibleMetrics(), func(def *model.Def) bool {
		return !slices.Contains(def.Groups, group)
	})
}

// distinct keeps the first definition of each name. A formula of the options replaces a metric of the same name.
func (s *selector) distinct(defs []*model.Def) []*model.Def {
	var kept []*model.Def
	seen := map[string]bool{}
	for _, def := range defs {
		formula := s.formulas[def.Name]
		replaced := formula != nil && formula != def
		if replaced || seen[def.Name] {
			continue
		}
		seen[def.Name] = true
		kept = append(kept, def)
	}
	return kept
}

// lookup returns what a name means, or nil. It tries the options' formulas, the
// catalog's names, the other spellings of its events, the input's columns,
// the events that differ from it only in "-" and "_", and last the columns of other samples.
func (s *selector) lookup(name string) *model.Def {
	if def, ok := s.formulas[name]; ok {
		return def
	}
	def := s.catalog.Lookup(name)
	if def != nil {
		return cmp.Or(s.earlierMeaning(def), def)
	}
	matches := s.catalog.Match(name)
	// A column such as Operations keeps its own spelling, though a built-in has gained the counter operations.
	isAdded := len(matches) > 0 && s.columns.Has(name) && s.catalog.IsAdded(matches[0])
	isColumn := isAdded && slices.Contains(s.columns.Names, name)
	if len(matches) > 0 && !isColumn {
		return matches[0]
	}
	def = s.columns.Adopt(name)
	if def != nil {
		return def
	}
	matches = s.catalog.MatchIgnoringDashes(name)
	if len(matches) > 0 {
		return matches[0]
	}
	return bind.AdoptAbsent(s.opts, name)
}

// earlierMeaning returns what a name meant before a built-in gained def: one
// of the user's own definitions under another spelling, or a column. It is nil for most names.
func (s *selector) earlierMeaning(def *model.Def) *model.Def {
	matches := s.catalog.Match(def.Name)
	switch {
	case len(matches) > 0 && !matches[0].Pos.File.Builtin && s.catalog.IsAdded(def):
		return matches[0]
	case len(matches) == 0 && s.columns.Has(def.Name) && s.catalog.IsAdded(def): // IsAdded is slow the first time
		return s.columns.Adopt(def.Name)
	}
	return nil
}

// nearest returns the name if it is known, or else the one that was probably meant, or "".
func (s *selector) nearest(name string) string {
	if name != "" && s.lookup(name) != nil {
		return name
	}
	return cmp.Or(
		s.catalog.NearestName(name),
		spell.Nearest(name, slices.Values(s.columns.Names)),
		spell.Nearest(name, maps.Keys(s.formulas)),
	)
}

// metric is lookup for a name that a caller selected, which may differ in letter case.
func (s *selector) metric(name string) (*model.Def, error) {
	def := s.lookup(name)
	if def != nil {
		return def, nil
	}
	near := s.nearest(name)
	def = s.lookup(near)
	if def != nil && strings.EqualFold(near, name) {
		return def, nil
	}
	hint := spell.Hint(name, slices.Values([]string{near}))
	return nil, unknownName(s.catalog, kindMetric, name, hint)
}

// group returns the catalog's spelling of a group, which may differ in letter case.
func (s *selector) group(name string) (string, error) {
	var groups []string
	for _, group := range s.catalog.Groups {
		groups = append(groups, group.Name)
	}
	if slices.Contains(groups, name) {
		return name, nil
	}
	near := spell.Nearest(name, slices.Values(groups))
	if near != "" && strings.EqualFold(near, name) {
		return near, nil
	}
	detail := spell.Hint(name, slices.Values(groups)) + "; it has " + cmp.Or(phrase.List(groups), "none")
	return "", unknownName(s.catalog, kindGroup, name, detail)
}

// define parses and checks the formulas of the options.
func (s *selector) define(formulas []Formula) ([]*model.Def, error) {
	faults := &fault.List{}
	var defs []*model.Def
	for _, formula := range formulas {
		if !syntax.IsPlainName(formula.Name) {
			return nil, fmt.Errorf("%q cannot name a formula; use letters, digits and underscores", formula.Name)
		}
		if s.formulas[formula.Name] != nil {
			return nil, fmt.Errorf("two formulas are named %s", formula.Name)
		}
		def := model.Define(formula.Name, formula.Expr, faults)
		def.Unit = formula.Unit
		s.formulas[def.Name] = def
		defs = append(defs, def)
	}
	// Names are resolved once all are defined, since a formula may use a later one.
	for _, def := range defs {
		def.Resolve(faults, s.nearest, s.lookup)
	}
	model.Verify(defs, faults)
	if faults.Errors > 0 {
		return nil, newError(faults)
	}
	return defs, nil
}
