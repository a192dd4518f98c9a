package bind

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/model"
)

// Columns says which input column gives each event or counter.
type Columns struct {
	Names   []string
	parts   []eventname.Name
	byDef   map[*model.Def]int
	repeats map[*model.Def]int // a further column for the same definition
	adopted map[int]*model.Def
}

// Match finds what each column holds. It refuses columns that were counted in
// different scopes or on different kinds of core, which no formula may mix.
func Match(cat *model.Catalog, names []string) (*Columns, error) {
	c := &Columns{
		Names: slices.Clone(names), parts: make([]eventname.Name, len(names)),
		byDef: map[*model.Def]int{}, repeats: map[*model.Def]int{}, adopted: map[int]*model.Def{},
	}
	first, firstPlace := -1, eventname.Name{}
	for i, name := range names {
		c.parts[i] = eventname.Split(name)
		var place eventname.Name
		defs := cat.Match(name)
		if parts := c.parts[i]; len(defs) == 0 && parts.Box == "" {
			defs, place = cat.Match(parts.Event), eventname.Name{Scope: parts.Scope, PMU: parts.PMU}
		}
		for _, def := range defs {
			if _, taken := c.byDef[def]; taken {
				c.repeats[def] = i
			} else {
				c.byDef[def] = i
			}
		}
		switch {
		case len(defs) == 0 || defs[0].Name == eventname.WallTime:
		case first < 0:
			first, firstPlace = i, place
		case place != firstPlace:
			return nil, fmt.Errorf("%q and %q differ in privilege level or kind of core, and must not be mixed; compile a program for each", names[first], name)
		}
	}
	return c, nil
}

// Adopt returns an event for the column of this name, which the catalog does not know, or nil.
func (c *Columns) Adopt(name string) *model.Def {
	column := slices.Index(c.Names, name)
	if column < 0 {
		column = slices.IndexFunc(c.Names, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if column < 0 {
		return nil
	}
	if c.adopted[column] == nil {
		def := &model.Def{Kind: model.Event, Name: name}
		c.adopted[column], c.byDef[def] = def, column
	}
	return c.adopted[column]
}
