// Package format defines how a format takes part in recognition.
//
// Each format has a [Judge], which looks at the start of an input and says how
// sure it is that it can read it. Package input asks the judges and opens the
// surest [Match].
package format

import (
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

// The names of the formats, as --input takes them and counts.Format has them.
const (
	CSV       = "csv"
	Perf      = "perf"
	Callgrind = "callgrind"
	LIKWID    = "likwid"
	VTune     = "vtune"
	PAPI      = "papi"
	Pfmon     = "pfmon"

	PerfData   = "perf.data"
	PerfScript = "perf-script"
	Pprof      = "pprof"
	Folded     = "folded"

	GoBench   = "gobench"
	GBench    = "gbench" // Google Benchmark
	JMH       = "jmh"
	Hyperfine = "hyperfine"
)

// A Confidence says how sure a judge is. A higher one wins.
type Confidence int

// The levels of confidence, each named for its evidence.
const (
	None        Confidence = iota // the input is not in the format
	Possible                      // its shape fits, as names above numbers fit a table
	Likely                        // its lines fit a loose grammar, and their content fits too
	KnownEvents                   // a column of a table has known events
	Grammar                       // its lines fit a grammar that only this format has
	Header                        // the header of a table says where the events are
	Certain                       // it has magic bytes, or words that only this format has
)

// A Head is the start of an input, after gzip has been unpacked. A judge must not keep or change Bytes.
type Head struct {
	// Bytes is for a binary format: the first bytes, before any text decoding.
	// There are at least MagicSize of them, unless the input is shorter.
	Bytes []byte
	// Text is for a text format: the first whole lines, as UTF-8.
	Text string

	// Chosen says that the user named this format, so the judge should accept whatever it might be able to read.
	Chosen bool
	// ToBeat is the confidence of the best match so far. A judge that cannot exceed it may return no match at once.
	ToBeat Confidence
}

// MagicSize is how many bytes the judge of a binary format can count on.
const MagicSize = 8

// A Judge says whether an input is in its format. It must not warn, as it may be asked several times.
type Judge func(head Head, ctx *record.Context) Match

// An Opener starts to read an input from its first byte. For a binary format, input.Read gives the bytes unchanged.
type Opener func(input *text.Reader, ctx *record.Context) (*record.Source, error)

// A Match is a judge's answer. The zero value says that the input is not in the format.
type Match struct {
	Confidence Confidence
	Open       Opener
	// Refusal takes the place of Open for a format that is recognised but cannot be read. It says what to do instead.
	Refusal error

	// Name is the format to report, if it is a relative of the judge's own. Otherwise it is "".
	Name string
	// Streams says that the head is enough to begin, so a pipe that pauses need not be waited for.
	Streams bool
	// Tentative says that more of the input could change the answer.
	Tentative bool
	// HasCalls says that the format records calls, from which inclusive costs can be worked out.
	HasCalls bool
}

// RecordCounts ends the message for an input that has results, but not the counts behind them.
const RecordCounts = "record the counts themselves, as with perf stat -o counts.txt; " +
	"metricc events prints a command that does so"

// RecordVTuneEvents is the message for a report of VTune that has times and metrics.
const RecordVTuneEvents = "this is a report of VTune's hotspots or metrics, and not of its hardware events; " +
	"collect with hardware sampling, and give the output of vtune -report hw-events -format csv"
