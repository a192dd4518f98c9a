package counts

import (
	"cmp"
	"slices"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/saved"
)

// These let the packages of this module pass what is no part of the public API.
type (
	factsHandle   = record.Handle
	requestHandle = record.RequestHandle //nolint:unused // Options embeds it
)

// gatherFacts makes what the format and the line of saved counts say about the input reachable.
func (r *Reader) gatherFacts() {
	facts := r.source.Facts
	facts.Setup = slices.Concat(facts.Setup, r.savedSetup)
	r.factsHandle = record.NewHandle(facts)
}

func (r *Reader) isOfSuite() bool { return r.source.Facts.Suite != nil }

// setupOf returns the CPU of saved counts. Valgrind's counts do not depend on it, but on the caches that it simulates.
func setupOf(header *saved.Header) []record.Setting {
	cpu := cmp.Or(header.CPU, header.ModelName)
	if header.Tool != format.Perf || cpu == "" {
		return nil
	}
	return []record.Setting{record.CPU(cpu)}
}

// showsLayout reports whether a name is known, and so shows where the events of a table are. A
// counter such as operations does not, unless the user names it: many tables have it as a label.
func (n *names) showsLayout(event string) bool {
	if eventname.IsBenchmarkCounter(event) && n.isNewCounter(event) {
		_, isNamed := list.FindFold(n.extra, event)
		return isNamed
	}
	return n.known(event)
}

// meaningOf says what the catalog's built-ins take a name for. The user's own definitions
// do not count, since they may be there for the very counter that has this name.
func (n *names) meaningOf(name string) record.Meaning {
	cat := model.Of(n.catalog)
	defs := cat.Match(name)
	if defs == nil {
		defs = cat.MatchIgnoringDashes(name)
	}
	if def := cat.Lookup(name); def != nil {
		defs = append(slices.Clip(defs), def)
	}
	switch {
	case len(defs) == 0 || !defs[0].Pos.File.Builtin:
		return record.FreeName
	case defs[0].Kind == model.Event && !eventname.IsRunTime(defs[0].Name) && !eventname.IsClock(defs[0].Name):
		return record.CountedEvent
	}
	return record.TakenName
}
