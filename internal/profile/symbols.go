package profile

import (
	"cmp"
	"maps"
	"slices"

	"example.com/metricc.git/internal/phrase"
)

// A SymbolCheck counts the samples whose own function has no name. The zero value is ready.
type SymbolCheck struct {
	all, unresolved float64
	byObject        map[string]float64 // the unresolved ones
}

// Add counts so many samples. object is "" if it is not known.
func (c *SymbolCheck) Add(samples float64, hasSymbol bool, object string) {
	c.all += samples
	if hasSymbol {
		return
	}
	c.unresolved += samples
	if object == "" || object == Unknown {
		return
	}
	if c.byObject == nil {
		c.byObject = map[string]float64{}
	}
	c.byObject[object] += samples
}

// Report warns of the unresolved samples, if there are any, and names the objects that have the most.
func (c *SymbolCheck) Report(warn func(format string, args ...any), remedy string) {
	if c.unresolved == 0 {
		return
	}
	const mostNamed = 3
	objects := slices.SortedFunc(maps.Keys(c.byObject), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.byObject[b], c.byObject[a]), cmp.Compare(a, b))
	})
	where := ""
	if len(objects) > 0 {
		where = ", as in " + phrase.List(objects[:min(len(objects), mostNamed)])
	}
	warn("%.3g%% of the samples have an unresolved symbol%s, and are listed as %s; %s",
		100*c.unresolved/c.all, where, Unknown, remedy)
}
