package selection

import (
	"maps"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/phrase/flaglist"
)

// A Request is all the ways in which a job may narrow the metrics of a catalog.
type Request struct {
	catalog.Options
	// Default takes the place of "every metric" if the options choose none. Unlike
	// a metric that the user named, one of these may lack a value without that being a failure.
	Default         []string
	DefaultFormulas []catalog.Formula // only those that Default names are shown; the others serve them
	// Extra are metrics to add to those that the options choose. They too may lack a value.
	Extra []string
	// ParamLabels has, for each param that differs from sample to sample, the label that gives its value.
	ParamLabels map[string]string
	Decimal     string // --decimal, for the values of those labels
	// Level, if not 0, is how deep top-down goes. It adds the tree down to that
	// level, and removes the deeper nodes unless they are named.
	Level int
}

// Flags returns the flags that make the request.
func (r *Request) Flags() flaglist.List {
	var flags flaglist.List
	flags.AddJoined("--metrics", r.Metrics)
	flags.AddJoined("--group", r.Groups)
	for _, formula := range r.Formulas {
		flags.Add("--expr", formula.Name+"="+formula.Expr)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		flags.Add("--param", name+"="+string(number.Append(nil, r.Params[name])))
	}
	for _, name := range slices.Sorted(maps.Keys(r.ParamLabels)) {
		flags.Add("--param", name+"=@"+r.ParamLabels[name])
	}
	flags.AddNumber("--level", r.Level)
	return flags
}

// IsChosen reports whether the user chose the metrics, rather than taking the default.
func (r *Request) IsChosen() bool { return len(r.Metrics)+len(r.Groups)+len(r.Formulas) > 0 }

// onlyDefines reports whether a name is that of a default formula which is not itself selected.
func (r *Request) onlyDefines(name string) bool {
	isDefined := slices.ContainsFunc(r.DefaultFormulas, func(f catalog.Formula) bool { return f.Name == name })
	return !r.IsChosen() && isDefined && !slices.Contains(r.Default, name)
}

// Expand returns plain options that select what the request does.
func (r *Request) Expand(cat *catalog.Catalog) (catalog.Options, error) {
	opts := r.Options
	if r.IsChosen() {
		opts.Metrics = slices.Concat(r.Metrics, r.Extra)
	} else {
		opts.Metrics = r.Default
		opts.Formulas = r.DefaultFormulas
	}
	if r.Level == 0 {
		return opts, nil
	}
	unnamed, err := r.unnamed(cat)
	if err != nil {
		return opts, err
	}
	tree := NewTree(cat)
	unnamed = slices.DeleteFunc(unnamed, func(name string) bool { return tree.IsDetail(name, r.Level) })
	opts.Metrics = list.Distinct(slices.Concat(r.Metrics, unnamed, tree.DownTo(r.Level)))
	opts.Groups = nil
	return opts, nil
}

// unnamed returns the metrics that the request selects without naming them: its groups, or the default.
func (r *Request) unnamed(cat *catalog.Catalog) ([]string, error) {
	switch {
	case r.IsChosen() && r.Groups == nil:
		return nil, nil
	case !r.IsChosen() && r.Default != nil:
		return slices.Clone(r.Default), nil
	}
	program, err := cat.Compile(nil, &catalog.Options{Groups: r.Groups})
	if err != nil {
		return nil, err
	}
	var names []string
	for _, metric := range program.Metrics() {
		names = append(names, metric.Name)
	}
	return names, nil
}

// Select makes the selection for samples that have the given lists of events.
func (r *Request) Select(cat *catalog.Catalog, lists [][]string) (*Selection, error) {
	expanded, err := r.Expand(cat)
	if err != nil {
		return nil, err
	}
	return newSelection(cat, r, &expanded, lists)
}
