// Package record is what every input format produces: counts under their raw
// event names, with labels.
package record

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
)

// The limits on input that is held in memory.
const (
	MaxColumns = 50_000
	MaxGroups  = 2_000_000
	MaxCounts  = 50_000_000
)

// CheckSize refuses a table that is past the limits.
func CheckSize(groups, columns int) error {
	switch {
	case columns > MaxColumns:
		return fmt.Errorf("more than the limit of %d columns or events", MaxColumns)
	case groups > MaxGroups:
		return fmt.Errorf("more than the limit of %d distinct sets of labels", MaxGroups)
	case groups*columns > MaxCounts:
		return fmt.Errorf("%d distinct sets of labels with %d events each are more than the limit of %d counts in memory", groups, columns, MaxCounts)
	}
	return nil
}

// A Label is the same type as counts.Label.
type Label = struct{ Name, Value string }

// IsPlace reports whether samples that differ only in this label ran at the same time.
func IsPlace(label Label) bool {
	return slices.ContainsFunc([]string{"cpu", "core", "die", "socket", "package", "node", "thread", "tid", "cgroup", "cache", "cluster", "core_type", "rank"},
		func(place string) bool { return strings.EqualFold(place, label.Name) })
}

// A Record is the counts of one place and time. An event may be listed twice.
type Record struct {
	Labels []Label
	Events []string // shared by records with the same columns
	catalog.Reading

	// Period is the same for records that ran at once, and grows through the
	// input. It is 0 if the format does not tell.
	Period  int
	Nested  bool // its region is counted in another record too
	Tabular bool // it is from a table, where a row may sum up the others
}

// An Error is a fault at a place in the input. Its fields are those of counts.Error.
type Error struct {
	File    string
	Line    int
	Column  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns a fault on a line.
func Errorf(line int, format string, args ...any) error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// Excerpt quotes the start of a piece of input, for a message.
func Excerpt[T string | []byte](text T) string {
	const longest = 60
	if len(text) > longest {
		return fmt.Sprintf("%q…", text[:longest])
	}
	return fmt.Sprintf("%q", text)
}

// A Context is what a format may ask of its caller.
type Context struct {
	Known     func(event string) bool // whether the catalog has it; nil without a catalog
	Warn      func(format string, args ...any)
	By        []string // the labels that the counts will be summed by
	Inclusive bool
	Decimal   byte // '.' or ',', or 0 to tell from the input
}

// Knows reports whether there is a catalog, and it has the event.
func (c *Context) Knows(event string) bool { return event != "" && c.Known != nil && c.Known(event) }

// A Batch is a piece of input. Its memory is reused.
type Batch struct {
	Records []Record

	// A format can leave the work of filling Records to Decode, which may run on any goroutine.
	Decode func(*Batch) error
	Text   []byte
	Line   int // of the start of Text
	Counts []float64
	Labels []Label
}

// A Source is an input that has been opened.
type Source struct {
	// Shapes have the labels and events of the records, as far as they are known at the start.
	Shapes []Record
	// Next fills a batch, or returns io.EOF.
	Next func(*Batch) error
	// Headers has the header of the column of each event, if the input is such a table.
	Headers []string
	// Numeric names the columns of numbers that were taken for labels.
	Numeric []string
	// Total is the cost of the whole program, if the input is a profile.
	Total *Record
}

// Whole returns the source of records that have all been read.
func Whole(records []Record) *Source {
	const batchSize = 1024
	return &Source{Shapes: records, Next: func(b *Batch) error {
		if len(records) == 0 {
			return io.EOF
		}
		n := min(batchSize, len(records))
		b.Records, records = slices.Clip(records[:n]), records[n:]
		return nil
	}}
}
