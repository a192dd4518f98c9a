// Package record is what every input format produces: counts under their raw
// event names, with labels.
//
// A reader opens an input as a [Source], which declares what its records are and
// hands them out in batches. A reader that meets counts one at a time gathers them
// into records with a [Table]. Package counts then turns records into samples.
package record

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/metricc.git/internal/delta"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/profile"
)

// The limits on input that is held in memory.
const (
	MaxColumns = 50_000
	MaxGroups  = 2_000_000
	MaxCounts  = 50_000_000
)

// CheckSize refuses a table that is past the limits. groups is its number of distinct sets of labels.
func CheckSize(groups, columns int) error {
	switch {
	case columns > MaxColumns:
		return failure.Errorf(failure.ErrLimit, "more than the limit of %d columns or events", MaxColumns)
	case groups > MaxGroups:
		return failure.Errorf(failure.ErrLimit, "more than the limit of %d distinct sets of labels", MaxGroups)
	case groups*columns > MaxCounts:
		return failure.Errorf(failure.ErrLimit, "%d distinct sets of labels with %d events each "+
			"are more than the limit of %d counts in memory",
			groups, columns, MaxCounts)
	}
	return nil
}

// A Label is the same type as counts.Label.
type Label = label.Label

// A Record is the counts of one place and time. An event may be listed twice.
type Record struct {
	Labels []Label
	Events []string // shared by records with the same columns

	// These follow Events, and mean what they do in catalog.Reading.
	Counts   []float64 // NaN for one that was not measured
	Coverage []float64 // from 0 to 1; nil if all were counted all the time
	StdErr   []float64 // nil if there are none
	Samples  []float64 // nil unless the record is from a sampled profile
	Notes    []note.OnColumn
	// Runs is how many runs the tool made to find StdErr, or 0 if that is not known.
	Runs int

	// Period is the same for records that ran at once, and grows through the
	// input. It is 0 if the format does not tell.
	Period int
	// NestedBy is "" unless another record includes these counts. Then it names
	// the label that tells the two apart, and a sum that drops that label must leave this record out.
	NestedBy string
	// Tabular says that the record is from a table, where a row may sum up the others.
	Tabular bool
	// Exact is nil, unless the record is from a table and Context.Cumulative is set.
	Exact *ExactRow
}

// An ExactRow is what it takes to subtract one record from another. It stays valid when its batch is reused.
type ExactRow struct {
	Line     int             // where the record starts
	Readings []delta.Reading // the counts, with all their digits
	// Unended has the index of the reading that the input ends in, if no line end follows it. It may lack digits.
	Unended []int
}

// An Error is a fault at a place in the input. Package counts adds the name of the file.
type Error struct {
	Line    int // from 1
	Column  int // the cell of a table's row, from 1; or 0
	Message string
	Cause   error // that the message quotes, or nil
}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is [failure.ErrLimit], and the cause is of that kind. No other
// cause shows through, since one such as io.EOF would make a fault look like the end of the input.
func (e *Error) Is(target error) bool {
	return target == failure.ErrLimit && errors.Is(e.Cause, target)
}

// Errorf returns a fault on a line. An argument of %w is its cause.
func Errorf(line int, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Error{Line: line, Message: err.Error(), Cause: errors.Unwrap(err)}
}

// Excerpt quotes the start of a piece of input, for a message.
func Excerpt[T string | []byte](text T) string {
	const longest = 60
	if len(text) > longest {
		return fmt.Sprintf("%q…", text[:longest])
	}
	return fmt.Sprintf("%q", text)
}

// The marks of the lines that `metricc run` puts before a tool's output. To the tool's format, they are comments.
const (
	OwnMark   = "# metricc "
	SavedMark = OwnMark + "counts"
	NoteMark  = OwnMark + "note {"
)

// A Batch is a piece of input. Its memory is reused.
type Batch struct {
	Records []Record

	// A format can leave the work of filling Records to Decode, which may run on any goroutine.
	Decode func(*Batch) error
	Text   []byte    // what Decode is to read
	Line   int       // of the start of Text
	Counts []float64 // memory for the counts of Records
	Labels []Label   // memory for their labels
}

// A Source is an input that has been opened.
type Source struct {
	// Shapes have the labels and events of the records, as far as they are known at the start.
	Shapes []Record
	// FirstRows have the labels of the first rows, if the input is a table that comes in batches.
	FirstRows []Record
	// Next fills a batch, or returns io.EOF.
	Next func(*Batch) error
	// Headers has the header of the column of each event, if the input is such a table.
	Headers []string
	// Numeric names the columns of numbers that were taken for labels.
	Numeric []string
	// Decimal is the decimal mark of a table, or 0 if nothing shows it.
	Decimal byte
	// Total is the cost of the whole program, if the input is a profile.
	Total *Record
	// Model is all that was kept of the input, if it is a profile.
	Model *profile.Profile

	// Facts have the set-up of the measurement, and the benchmarks that failed.
	Facts Facts

	// The rest declares what the records are. counts.Description has the details.

	Profile   bool        // the records are the parts of one program
	GroupBy   []string    // the labels that Context.By may ask a profile for
	Roles     label.Roles // of the labels whose role is not the one that their name implies
	Catalog   string      // the built-in that the format's own events need, or ""
	UserNamed bool        // a person or a script chose the names of the events
}

// Whole returns the source of records that have all been read.
func Whole(records []Record) *Source {
	const batchSize = 1024
	return &Source{Shapes: records, Next: func(b *Batch) error {
		if len(records) == 0 {
			return io.EOF
		}
		n := min(batchSize, len(records))
		b.Records = slices.Clip(records[:n])
		records = records[n:]
		return nil
	}}
}
