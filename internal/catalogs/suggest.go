package catalogs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
)

// nearlyAsMany is the share of the best built-in's new events that another must know to be named too.
const nearlyAsMany = 0.75

// A candidate is a built-in, with how much of an input it can read.
type candidate struct {
	catalog *catalog.Catalog
	known   int // of all the events
	gained  int // of the vendor's events that the catalog in use does not know
}

// Suggest names the built-ins that know more of the events than cat does, or returns "".
// Processors of one family share the names of events but not their formulas, so it never picks one:
// it lists each built-in that knows nearly as many as the best, on a line of its own.
func Suggest(cat *catalog.Catalog, events []string, typed hint.Command) string {
	unknown := slices.DeleteFunc(slices.Clone(events), func(event string) bool { return knows(cat, event) })
	own := len(events) - len(unknown)
	wanted := slices.DeleteFunc(unknown, func(event string) bool { return !isVendorEvent(event) })
	if len(wanted) == 0 {
		return ""
	}
	best := bestCandidates(events, wanted)
	if !slices.ContainsFunc(best, func(c candidate) bool { return c.known > own }) {
		return ""
	}

	var text strings.Builder
	next := hint.Set("for this machine", "-c", HostName)
	if len(best) == 1 {
		only := best[0]
		next = hint.Set("try", "-c", only.catalog.Name())
		fmt.Fprintf(&text, "if it is your processor, try -c %s: it knows %d of the input's %s, and %s knows %d\n",
			only.catalog.Name(), only.known, phrase.Count(len(events), "event"), cat.Name(), own)
		fmt.Fprintf(&text, "  %s is for %s\n", only.catalog.Name(), only.catalog.Title())
	} else {
		fmt.Fprintf(&text, "%s knows %d of the input's %s, and several built-ins know more. "+
			"The choice matters: the same events give wrong values with another processor's formulas.\n",
			cat.Name(), own, phrase.Count(len(events), "event"))
		writeCandidates(&text, best)
	}
	if slices.ContainsFunc(best, func(c candidate) bool { return listsCPUs(c.catalog) }) {
		fmt.Fprintf(&text, "  if the counts are from this machine, -c %s chooses its catalog\n", HostName)
	}
	return typed.Advise(strings.TrimSuffix(text.String(), "\n"), next)
}

// bestCandidates returns the built-ins that know the most of wanted, or nearly as many. The best is first.
func bestCandidates(events, wanted []string) []candidate {
	var candidates []candidate
	most := 0
	for _, cat := range usableBuiltins() {
		gained := countKnown(cat, wanted)
		if gained > 0 {
			candidates = append(candidates, candidate{catalog: cat, known: countKnown(cat, events), gained: gained})
			most = max(most, gained)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.known - a.known })
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		return float64(c.gained) < nearlyAsMany*float64(most)
	})
}

func writeCandidates(text *strings.Builder, candidates []candidate) {
	width := 0
	for _, c := range candidates {
		width = max(width, len(c.catalog.Name()))
	}
	for _, c := range candidates {
		fmt.Fprintf(text, "  -c %-*s  knows %d, and is for %s\n", width, c.catalog.Name(), c.known, c.catalog.Title())
	}
}

// usableBuiltins returns the built-ins, less those that are only there to be extended.
// Those list no processors, and are the parent of another.
func usableBuiltins() []*catalog.Catalog {
	all := Builtins()
	isParent := map[string]bool{}
	for _, cat := range all {
		files := model.Of(cat).Files
		for _, parent := range files[:len(files)-1] {
			isParent[strings.TrimSuffix(parent.Path, ".toml")] = true
		}
	}
	return slices.DeleteFunc(all, func(cat *catalog.Catalog) bool { return isParent[cat.Name()] && !listsCPUs(cat) })
}

func listsCPUs(cat *catalog.Catalog) bool { return model.Of(cat).CPUs != nil }

// isVendorEvent is false for perf's generic events, such as dTLB-loads, which say nothing about the processor.
func isVendorEvent(event string) bool {
	return !strings.Contains(event, "-") || strings.Contains(event, ".") || strings.HasPrefix(event, "topdown-")
}

func knows(cat *catalog.Catalog, event string) bool {
	_, ok := cat.Resolve(eventname.Split(event).Event)
	return ok
}

func countKnown(cat *catalog.Catalog, events []string) int {
	known := 0
	for _, event := range events {
		if knows(cat, event) {
			known++
		}
	}
	return known
}

// WithHint adds to an error about an unknown name the built-ins that have all the names in opts.
// It changes no other error, and none at all if the user chose a catalog.
func (c Choice) WithHint(err error, opts *catalog.Options) error {
	_, isUnknownName := errors.AsType[*catalog.UnknownNameError](err)
	if !isUnknownName || c.Name != "" || len(opts.Metrics)+len(opts.Groups) == 0 {
		return err
	}
	var having []string
	for _, other := range usableBuiltins() {
		if _, err := other.Compile(nil, opts); err == nil {
			having = append(having, other.Name())
		}
	}
	if having == nil {
		return err
	}
	err = fmt.Errorf("%w; try -c %s", err, strings.Join(having, " or -c "))
	return hint.With(err, hint.Set("for "+having[0], "-c", having[0]))
}
