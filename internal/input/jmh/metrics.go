package jmh

import (
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/note"
)

// A metric is the primary score of a benchmark, or a secondary one.
type metric struct {
	Score     *suite.Number
	ScoreUnit string
	// RawData has the score of each iteration of each fork.
	RawData [][]suite.Number
	// RawDataHistogram takes its place in the mode sample.
	RawDataHistogram [][]histogram
}

// A histogram has the times that one iteration sampled. Each pair is a time, and how often it was seen.
type histogram [][2]suite.Number

func (h histogram) mean() float64 {
	sum := 0.0
	samples := 0.0
	for _, pair := range h {
		time, count := pair[0], pair[1]
		sum += float64(time * count)
		samples += float64(count)
	}
	return sum / samples
}

func (m metric) score() float64 {
	if m.Score == nil {
		return math.NaN()
	}
	return float64(*m.Score)
}

// iterations returns the score of each iteration, one fork after another.
func (m metric) iterations() []float64 {
	var scores []float64
	for _, score := range slices.Concat(m.RawData...) {
		scores = append(scores, float64(score))
	}
	for _, h := range slices.Concat(m.RawDataHistogram...) {
		scores = append(scores, h.mean())
	}
	return scores
}

// A unit is that of a throughput, such as ops/ms, or of a time, such as us/op.
type unit struct {
	isThroughput bool
	time         eventname.Scale // into seconds
}

func parseUnit(text string) (unit, bool) {
	time, isThroughput := strings.CutPrefix(text, "ops/")
	time, isTime := strings.CutSuffix(time, "/op")
	if isThroughput == isTime { // it must be exactly one of them
		return unit{}, false
	}
	u := unit{isThroughput: isThroughput}
	switch time {
	case "ns", "us", "ms", "s", "min", "hr":
		u.time = eventname.ScaleOf(time)
	case "day":
		u.time = eventname.Scale{Times: 24 * 60 * 60, Over: 1}
	default:
		return unit{}, false
	}
	return u, true
}

// secondsPerOp returns the time of one operation in one thread.
// JMH sums a throughput over threads, and averages a time.
func (u unit) secondsPerOp(score float64, threads int) float64 {
	if u.isThroughput {
		return u.time.Apply(float64(threads) / score)
	}
	return u.time.Apply(score)
}

// A secondary is a further value of each run.
type secondary struct {
	suite.Value           // without its number
	numbers     []float64 // of each run
}

func (s secondary) valueIn(run int) suite.Value {
	value := s.Value
	value.Number = s.numbers[run]
	return value
}

// secondariesOf returns the secondary metrics of a benchmark with so many runs, in the order of their names.
func secondariesOf(metrics map[string]metric, runs int) []secondary {
	var all []secondary
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		m := metrics[name]
		s := secondary{numbers: m.iterations()}
		s.Value = describe(name, m.ScoreUnit)
		if len(s.numbers) != runs {
			if s.Kind == suite.Level { // the score may be a sum over the iterations, as that of gc.time is
				continue
			}
			s.numbers = slices.Repeat([]float64{m.score()}, runs)
			s.Note = note.Note{Code: note.Approximate, Message: "JMH gives only the mean of " + name + " over all runs"}
		}
		if u, ok := parseUnit(m.ScoreUnit); ok {
			u.toSeconds(s.numbers)
		}
		all = append(all, s)
	}
	return all
}

// toSeconds converts scores to seconds for an operation, or to operations in a second.
func (u unit) toSeconds(scores []float64) {
	for i, score := range scores {
		if u.isThroughput {
			scores[i] = score * u.time.Over / u.time.Times
		} else {
			scores[i] = u.time.Apply(score)
		}
	}
}

// describe says what a secondary metric is. Those of a profiler are many, so they are shown only on request.
func describe(name, scoreUnit string) suite.Value {
	name, isMarked := strings.CutPrefix(name, "·") // older versions mark a profiler's metrics so
	switch {
	case name == "gc.alloc.rate.norm" && scoreUnit == "B/op":
		return suite.Value{Kind: suite.Cost, Name: eventname.AllocatedBytes}
	case scoreUnit == "#/op": // from -prof perfnorm
		parts := eventname.Split(name)
		value := suite.Value{Kind: suite.PerOp, Name: parts.Event, Minor: true}
		if parts.Scope != "" || parts.PMU != "" {
			message := name + " was counted only at some privilege levels, or on one kind of core"
			value.Note = note.Note{Code: note.Approximate, Message: message}
		}
		return value
	}
	isFromProfiler := isMarked || strings.Contains(name, ".") || name == "CPI" || name == "IPC"
	return suite.Value{Kind: suite.Level, Name: suite.PlainName(name), Minor: isFromProfiler}
}
