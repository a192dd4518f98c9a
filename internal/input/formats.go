// Package input recognises the format of an input and opens it with that format's reader.
//
// Recognition has two rounds. After gzip has been unpacked, the binary formats
// judge the first bytes. If none matches, the input is decoded as text, and the
// text formats judge its first lines. In each round the surest match wins. A
// measured program's own output may come before the counts, so while there is
// no firm match, the text formats are asked again about a longer head.
//
// To add a format, write a package with a [format.Judge] and give it a row in
// the table in formats.go.
package input

import (
	"cmp"
	"slices"

	"example.com/metricc.git/internal/input/callgrind"
	"example.com/metricc.git/internal/input/csv"
	"example.com/metricc.git/internal/input/folded"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/gbench"
	"example.com/metricc.git/internal/input/gobench"
	"example.com/metricc.git/internal/input/hyperfine"
	"example.com/metricc.git/internal/input/jmh"
	"example.com/metricc.git/internal/input/likwid"
	"example.com/metricc.git/internal/input/papi"
	"example.com/metricc.git/internal/input/perf"
	"example.com/metricc.git/internal/input/perfdata"
	"example.com/metricc.git/internal/input/perfscript"
	"example.com/metricc.git/internal/input/pprof"
	"example.com/metricc.git/internal/input/unusable"
	"example.com/metricc.git/internal/input/vtune"
)

// An entry is one row of the table of formats.
type entry struct {
	name   string
	judge  format.Judge
	binary bool // it judges bytes and not text
	listed int  // its position among the names that users see, from 1; 0 if users cannot choose it
}

// formats is the table of formats. Of two that are equally sure, the earlier wins.
var formats = []entry{
	{name: format.PerfData, judge: perfdata.Judge, binary: true, listed: 8},
	{name: format.Pprof, judge: pprof.Judge, binary: true, listed: 10},
	{name: "unusable", judge: unusable.JudgeBytes, binary: true},
	{name: format.Callgrind, judge: callgrind.Judge, listed: 3},
	{name: format.PAPI, judge: papi.Judge, listed: 6},
	{name: format.LIKWID, judge: likwid.Judge, listed: 4},
	{name: format.VTune, judge: vtune.Judge, listed: 5},
	{name: format.Perf, judge: perf.JudgeSigned},
	{name: format.CSV, judge: csv.Judge, listed: 1},
	{name: format.Perf, judge: perf.Judge, listed: 2},
	{name: format.Pfmon, judge: perf.JudgePfmon, listed: 7},
	{name: format.GBench, judge: gbench.Judge, listed: 13},
	{name: format.JMH, judge: jmh.Judge, listed: 14},
	{name: format.Hyperfine, judge: hyperfine.Judge, listed: 15},
	{name: format.GoBench, judge: gobench.Judge, listed: 12},
	{name: format.PerfScript, judge: format.InLogs(perfscript.Judge), listed: 9},
	{name: format.Folded, judge: format.InLogs(folded.Judge), listed: 11},
	{name: "unusable", judge: unusable.Judge},
}

// Names returns the formats that a user can choose.
func Names() []string {
	byPosition := func(a, b entry) int { return cmp.Compare(a.listed, b.listed) }
	var names []string
	for _, e := range slices.SortedFunc(slices.Values(formats), byPosition) {
		if e.listed > 0 {
			names = append(names, e.name)
		}
	}
	return names
}
