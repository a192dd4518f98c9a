package counts

import (
	"maps"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input"
	"example.com/metricc.git/internal/model"
)

// A Format is a kind of input.
type Format string

// The formats.
const (
	CSV       Format = "csv"
	Perf      Format = "perf"      // perf stat, as text, with -x or with -j
	Callgrind Format = "callgrind" // Cachegrind too
	LIKWID    Format = "likwid"
	VTune     Format = "vtune"
	PAPI      Format = "papi"
	Pfmon     Format = "pfmon"

	PerfData   Format = "perf.data"   // of perf record; reading it runs perf script, which must be on PATH
	PerfScript Format = "perf-script" // the text of perf script
	Pprof      Format = "pprof"
	Folded     Format = "folded" // folded stacks, as for a flame graph

	GoBench   Format = "gobench" // go test -bench, as text or with -json
	GBench    Format = "gbench"  // Google Benchmark's JSON or CSV
	JMH       Format = "jmh"
	Hyperfine Format = "hyperfine"
)

// Formats returns all the formats.
func Formats() []Format {
	var formats []Format
	for _, name := range input.Names() {
		formats = append(formats, Format(name))
	}
	return formats
}

// ErrEmpty is the cause of the [*Error] for an input that has nothing in it.
var ErrEmpty = input.ErrEmpty

// The other kinds of error, for [errors.Is].
var (
	// ErrFormat matches the error for an input that is in none of the [Formats], or not in the
	// one that [Options] names. A fault further on in an input of a known format does not match.
	ErrFormat = failure.ErrFormat
	// ErrLimit matches the error for an input or a [Sum] that is past a limit in docs/limits.md.
	// It is the same value as catalog.ErrLimit.
	ErrLimit = failure.ErrLimit
)

// unitFinder returns a function that gives the unit of an event or a counter
// in any spelling, or "" if the catalog declares none.
func (n *names) unitFinder() func(event string) string {
	units := sync.OnceValue(func() map[string]string {
		units := map[string]string{}
		for _, counter := range model.Of(n.catalog).All(model.Counter) {
			units[counter.Name] = counter.InputUnit()
		}
		maps.Copy(units, n.units())
		return units
	})
	return func(event string) string {
		name, isKnown := n.resolve(event)
		if !isKnown {
			name, _ = n.resolve(eventname.Split(event).Event)
		}
		return units()[name]
	}
}
