package counts

import "example.com/metricc.git/internal/input"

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
