package profile

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/spell"
)

// Find returns the function that a user means. It needs Calls or Lines.
//
// The name may leave out a list of parameters. It may add the function's source file or object, with or
// without the folder, as in "init (list.c)". The error for an ambiguous or unknown name gives the candidates.
func (p *Profile) Find(name string) (Function, error) {
	found, err := find(p.allFunctions(), name)
	if err != nil {
		return Function{}, err
	}
	if len(found) > 1 {
		err := fmt.Errorf("the name %q is ambiguous; the candidates are %s", name, candidates(found))
		return Function{}, hint.With(err, hint.Functions)
	}
	return found[0], nil
}

// FindAll is [Profile.Find] for a caller that can take several functions. It also returns
// the deeper levels of their recursion, which Callgrind lists as functions such as fib'2.
func (p *Profile) FindAll(name string) ([]Function, error) {
	functions := p.allFunctions()
	found, err := find(functions, name)
	if err != nil {
		return nil, err
	}
	return matching(functions, func(f Function) bool {
		outermost := f
		outermost.Name = recursionLevel().ReplaceAllString(f.Name, "")
		return slices.Contains(found, f) || slices.Contains(found, outermost)
	}), nil
}

// recursionLevel matches the '2 of fib'2.
var recursionLevel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'\d+$`) })

func (p *Profile) allFunctions() []Function {
	var functions []Function
	for site := range p.Costs.inclusive(functionGrain, nil).all() {
		functions = append(functions, p.functionAt(site))
	}
	return functions
}

// find returns the functions that the name fits best. There is at least one.
func find(functions []Function, name string) ([]Function, error) {
	rules := []func(Function) bool{
		func(f Function) bool { return f.Name == name },
		func(f Function) bool { return slices.Contains(f.qualifiedNames(), name) },
		func(f Function) bool { return strings.HasPrefix(f.Name, name+"(") },
	}
	for _, rule := range rules {
		found := matching(functions, rule)
		if found != nil {
			return found, nil
		}
	}
	return nil, hint.With(unknownFunction(name, functions), hint.Functions)
}

// qualifiedNames returns the spellings that tell a function from its namesakes, the shortest first.
func (f Function) qualifiedNames() []string {
	var names []string
	for _, place := range []string{path.Base(f.File), path.Base(f.Object), f.File, f.Object} {
		if place != "" && place != "." { // the base of an empty path is a dot
			names = append(names, f.Name+" ("+place+")")
		}
	}
	return append(names, f.Name+" ("+cmp.Or(f.File, Unknown)+", "+cmp.Or(f.Object, Unknown)+")")
}

func matching(functions []Function, matches func(Function) bool) []Function {
	var found []Function
	for _, f := range functions {
		if matches(f) {
			found = append(found, f)
		}
	}
	return found
}

// candidates lists functions, each by the shortest spelling that none of the others has.
func candidates(functions []Function) string {
	spellingsOf := func(f Function) []string { return list.Distinct(slices.Insert(f.qualifiedNames(), 0, f.Name)) }
	users := map[string]int{}
	for _, f := range functions {
		for _, spelling := range spellingsOf(f) {
			users[spelling]++
		}
	}
	var quoted []string
	for _, f := range functions {
		spellings := spellingsOf(f)
		own := slices.IndexFunc(spellings, func(spelling string) bool { return users[spelling] == 1 })
		quoted = append(quoted, strconv.Quote(spellings[max(own, 0)]))
	}
	return phrase.List(quoted)
}

// unknownFunction offers the functions whose names contain the name or are close to it, or else any.
func unknownFunction(name string, functions []Function) error {
	var names []string
	for _, f := range functions {
		names = append(names, f.Name)
	}
	nearest := spell.Nearest(name, slices.Values(names))
	lower := strings.ToLower(name)
	unqualified, _, _ := strings.Cut(name, " (")
	similar := matching(functions, func(f Function) bool {
		isNear := f.Name == nearest || f.Name == unqualified || strings.Contains(strings.ToLower(f.Name), lower)
		return f.Name != "" && isNear
	})
	if similar != nil {
		return fmt.Errorf("the profile has no function %q; the closest: %s", name, candidates(similar))
	}
	return fmt.Errorf("the profile has no function %q; it has %s", name, cmp.Or(candidates(functions), "none"))
}
