// Package unusable recognises what tools print for people, which has results but
// not the counts behind them. It refuses such input with a message that says
// what it is, and how to record what is needed.
//
// Each kind is known by phrases that it has. Such text may also be the measured
// program's own output, with counts below it. So most matches are weak, and give way to any reader's.
package unusable

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

// A kind is one sort of output that cannot be used.
type kind struct {
	signs      [][]string // the output has all the phrases of one of these
	confidence format.Confidence
	message    string
}

const giveProfile = "give the profile itself, which is the file callgrind.out.PID or cachegrind.out.PID"

var kinds = []kind{
	{
		signs:      [][]string{{"Events recorded:", "Events shown:"}, {"PROGRAM TOTALS", "file:function"}},
		confidence: format.Certain, // its columns are named after events, so it would pass for a table
		message: "this is a listing of callgrind_annotate or cg_annotate, " +
			"which leaves out small costs; " + giveProfile,
	},
	{
		signs: [][]string{
			{"# Samples:", " of event"}, {"# Event count (approx.):"}, {"Overhead", "Shared Object", "Symbol"},
		},
		confidence: format.Grammar,
		message: "this is the output of perf report, " +
			"which has shares of samples and no counts; " + format.RecordCounts,
	},
	{
		signs: [][]string{
			{"I   refs:"}, {"I refs:"}, {"D1  miss rate:"}, {"== Collected :"},
			{"== Callgrind, a call-graph"}, {"== Cachegrind, a "},
		},
		confidence: format.Likely,
		message:    "this is the summary that Valgrind prints, and not its profile; " + giveProfile,
	},
	{
		signs: [][]string{
			{"CPU Time:Effective Time"}, {"CPU Time:Self"}, {"CPU Time", "Function (Full)"}, {"Top Hotspots"},
			{"Elapsed Time", "CPI Rate"}, {"CPU Time", "Memory Bound"},
		},
		confidence: format.Likely,
		message:    format.RecordVTuneEvents,
	},
}

// benchmarkKinds are what benchmark tools print in place of the results that can be read.
var benchmarkKinds = []kind{
	{
		signs: [][]string{{"\nBenchmark ", " Time ", " CPU ", " Iterations"}},
		message: "this is the table that Google Benchmark prints, which has rounded times; " +
			"record the results with --benchmark_out=results.json",
	},
	{
		signs:   [][]string{{"Time (mean ± σ):"}, {"Time (abs ≡):"}},
		message: "this is the summary that hyperfine prints; record its runs with --export-json results.json",
	},
	{
		signs:   [][]string{{"# JMH version:"}, {"Benchmark ", " Mode ", " Score ", " Units"}},
		message: "this is the text that JMH prints; record its runs with -rf json -rff results.json",
	},
	{
		signs:   [][]string{{"ok  \t"}, {"\t[no test files]"}},
		message: "this is the output of go test, and no benchmark ran; run them with go test -bench .",
	},
}

// longestShortText is the most text that is judged on weak signs. Counts may follow in a longer one.
const longestShortText = 32 << 10

// Judge matches output that has no counts, and refuses it.
func Judge(head format.Head, _ *record.Context) format.Match {
	for _, k := range kinds {
		if k.confidence > head.ToBeat && k.matches(head.Text) {
			return refuse(k.confidence, k.message)
		}
	}
	if head.ToBeat != format.None || len(head.Text) > longestShortText {
		return format.Match{}
	}
	for _, k := range benchmarkKinds {
		if k.matches(head.Text) {
			return refuse(format.Possible, k.message)
		}
	}
	if isMostlyPercentages(head.Text) {
		return refuse(format.Possible, "this is a table of percentages, which has no counts; "+format.RecordCounts)
	}
	return format.Match{}
}

func refuse(confidence format.Confidence, message string) format.Match {
	refusal := failure.Errorf(failure.ErrFormat, "%s", message)
	return format.Match{Confidence: confidence, Refusal: refusal, Tentative: true}
}

func (k kind) matches(head string) bool {
	lacks := func(phrase string) bool { return !strings.Contains(head, phrase) }
	return slices.ContainsFunc(k.signs, func(phrases []string) bool { return !slices.ContainsFunc(phrases, lacks) })
}

var percentage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d ?%`) })

// isMostlyPercentages reports whether at least half of the lines have a percentage.
func isMostlyPercentages(head string) bool {
	lines := 0
	withPercentage := 0
	for line := range text.Lines(head) {
		lines++
		if percentage().MatchString(line) {
			withPercentage++
		}
	}
	return withPercentage > 0 && 2*withPercentage >= lines
}
