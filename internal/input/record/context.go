package record

import (
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/profile"
)

// A Context is what a format may ask of its caller.
type Context struct {
	Known     func(event string) bool          // whether the catalog has it; nil without a catalog
	UnitOf    func(event string) string        // as the catalog declares it, or ""; nil without a catalog
	Warn      func(format string, args ...any) // reports what is amiss but does not stop the reading
	By        []string                         // the labels that the counts will be summed by
	Inclusive bool                             // a profile's functions should include the cost of what they call
	Decimal   byte                             // '.' or ',', or 0 to tell from the input
	// IsNewCounter reports whether a built-in has gained a counter of this name, which an older table
	// may use for a label. It is nil without a catalog.
	IsNewCounter func(name string) bool
	// MeaningOf says what the catalog's built-ins take a name for. It is nil without a catalog.
	MeaningOf func(name string) Meaning
	// Request is what the user's command names.
	Request Request
	// Cumulative says that the counts are running totals, so a table must give Record.Exact.
	Cumulative bool
	// Callers, Callees and ProfileNeeds are as in [profile.Request].
	Callers, Callees string
	ProfileNeeds     profile.Needs
	// Path names the regular file that the input comes from, or is "". The file may be gzipped.
	Path string
	// OnSaved takes each line at the start of the input that has SavedMark or NoteMark. It may change Known.
	OnSaved func(line []byte) error
}

// Knows reports whether there is a catalog, and it has the event.
func (c *Context) Knows(event string) bool { return event != "" && c.Known != nil && c.Known(event) }

// CutOff warns that the input is not whole, and returns the note for each of so many columns.
// why is a sentence that says how that shows.
func (c *Context) CutOff(why string, columns int) []note.OnColumn {
	c.Warn("%s", why)
	return PartialNotes(why, columns)
}

// PartialNotes returns a note for each of so many columns, which says why their counts are not whole.
func PartialNotes(why string, columns int) []note.OnColumn {
	notes := make([]note.OnColumn, columns)
	for column := range notes {
		notes[column] = note.OnColumn{Column: column, Code: note.Partial, Message: "partial: " + why}
	}
	return notes
}

// A Meaning says what a built-in catalog takes a name for.
type Meaning int

// The meanings.
const (
	FreeName     Meaning = iota // nothing
	CountedEvent                // an event that perf counts, such as cycles
	TakenName                   // anything else, such as a metric or a time
)

// A Request is what the user's command names. A reader needs it only where
// a table can be read in two ways, of which the first release knew just one.
type Request struct {
	Names    []string // of the metrics and events that it asks for, or that its formulas use
	Compares bool     // it compares two inputs
}
