package source

import (
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/copies"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/spell"
)

// remarkUnknown names the events that the catalog does not know, and suggests another if the user chose none.
func (in *Inputs) remarkUnknown() {
	var unknown []string
	for _, f := range in.files {
		unknown = append(unknown, f.unknown...)
	}
	unknown = list.Distinct(unknown)
	if len(unknown) == 0 || in.IsProfile() { // a profile shows its unknown events as they are
		return
	}
	const mostNamed = 25
	named := unknown[:min(len(unknown), mostNamed)]
	if in.IsUserNamed() {
		named = withSpellingHints(in.catalog, named)
	}
	in.spec.Remark(fmt.Sprintf("catalog %s does not know %s", in.catalog.Name(), phrase.List(named)))

	if in.spec.Catalog.Name != "" {
		return
	}
	events := slices.Concat(in.EventLists()...)
	events = slices.DeleteFunc(list.Distinct(append(events, unknown...)), isCopy)
	suggestion := catalogs.Suggest(in.catalog, events, in.spec.Command)
	if suggestion != "" {
		in.spec.Remark(suggestion)
	}
}

// isCopy reports whether a column is an event's count within one group. The event has a column of its own too.
func isCopy(column string) bool {
	_, ok := copies.Parse(column)
	return ok
}

func withSpellingHints(cat *catalog.Catalog, unknown []string) []string {
	var known []string
	for _, event := range cat.Events() {
		known = append(known, event.Name)
		known = append(known, event.Aliases...)
	}
	for _, counter := range cat.Counters() {
		known = append(known, counter.Name)
	}
	var hinted []string
	for _, name := range unknown {
		isParam := slices.ContainsFunc(cat.Params(), func(param catalog.Param) bool { return param.Name == name })
		if isParam {
			hinted = append(hinted, name+" (a param, which only -p sets)")
		} else {
			hinted = append(hinted, name+spell.Hint(name, slices.Values(known)))
		}
	}
	return hinted
}
