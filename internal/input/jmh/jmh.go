// Package jmh reads the JSON of the Java Microbenchmark Harness (JMH), which -rf json writes.
//
// The file has a result for each benchmark, mode and set of params. Each measured
// iteration of each fork becomes a run. Its score, a throughput or a time, is turned into
// the time of one operation in one thread. JMH does not record how many operations there
// were, so a record holds the costs of one. Secondary metrics give further values (metrics.go).
package jmh

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// The labels that JMH's own settings give.
const (
	labelMode    = "mode"
	labelThreads = "threads"
)

var dialect = suite.Dialect{
	Tool:  "JMH",
	Keys:  []string{"benchmark", "primaryMetric"},
	Start: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\s*\{\s*"`) }),
}

// Judge matches JSON that has JMH's keys.
func Judge(head format.Head, _ *record.Context) format.Match { return dialect.Match(head, read) }

// A benchmark is one element of the file.
type benchmark struct {
	Benchmark        string
	Mode             string
	Threads          int
	JDKVersion       string
	VMName           string
	Params           map[string]string
	PrimaryMetric    metric
	SecondaryMetrics map[string]metric
}

// A reader gathers the runs of a file.
type reader struct {
	ctx     *record.Context
	results suite.Results
	modes   []string // of each result
	jdks    []string // of each benchmark
	vms     []string // likewise
}

// read reads a record for each iteration of each benchmark.
func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	r := &reader{ctx: ctx}
	err := dialect.Each(input, func(doc *suite.Document) error {
		return doc.Elements(func() error {
			var b benchmark
			if err := suite.Decode(doc, &b); err != nil {
				return err
			}
			return r.add(&b)
		})
	})
	if err != nil {
		return nil, err
	}
	r.labelModes()
	return suite.Build(ctx, r.results.List, r.setup())
}

// setup returns the Java that the benchmarks ran on. It compiles their code, so even the allocations depend on it.
func (r *reader) setup() []record.Setting {
	return slices.Concat(platformOf("JDK", r.jdks), platformOf("virtual machine", r.vms))
}

// platformOf returns one setting that lists the distinct values, or nil if they are all empty.
func platformOf(name string, values []string) []record.Setting {
	stated := list.Without(list.Distinct(values), []string{""})
	if len(stated) == 0 {
		return nil
	}
	slices.Sort(stated)
	return []record.Setting{record.Platform(name, strings.Join(stated, " and "))}
}

func (r *reader) add(b *benchmark) error {
	if b.Benchmark == "" {
		return errors.New(`a result has no "benchmark"`)
	}
	unit, ok := parseUnit(b.PrimaryMetric.ScoreUnit)
	if !ok {
		return fmt.Errorf("the score of %s is in %s, which is not like us/op or ops/s",
			record.Excerpt(b.Benchmark), record.Excerpt(b.PrimaryMetric.ScoreUnit))
	}
	scores := b.PrimaryMetric.iterations()
	if len(scores) == 0 {
		r.ctx.Warn("a result has no raw data, as with -Djmh.json.rawData=false, so its score is taken for one run")
		scores = []float64{b.PrimaryMetric.score()}
	}
	r.jdks = append(r.jdks, b.JDKVersion)
	r.vms = append(r.vms, b.VMName)
	labels := b.labels()
	others := secondariesOf(b.SecondaryMetrics, len(scores))
	for run, score := range scores {
		result := resultOf(score, unit, max(b.Threads, 1))
		result.Labels = labels
		if result.Outcome == suite.Measured {
			for _, other := range others {
				result.Values = append(result.Values, other.valueIn(run))
			}
		}
		if err := r.results.Add(result); err != nil {
			return err
		}
		r.modes = append(r.modes, b.Mode)
	}
	return nil
}

// resultOf returns a run that has only the time of one operation.
func resultOf(score float64, u unit, threads int) suite.Result {
	seconds := u.secondsPerOp(score, threads)
	isUsable := seconds > 0 && !math.IsInf(seconds, 0)
	if !isUsable {
		return suite.Result{Outcome: suite.Lost, Reason: fmt.Sprintf("an iteration has the score %v", score)}
	}
	return suite.Result{Values: []suite.Value{{Kind: suite.Cost, Name: eventname.WallTime, Number: seconds}}}
}

func (b *benchmark) labels() []record.Label {
	labels := suite.Labels(b.Benchmark, b.Params)
	if b.Threads > 1 {
		labels = withSetting(labels, labelThreads, strconv.Itoa(b.Threads))
	}
	return labels
}

// withSetting returns the labels and one more. That gets "jmh_" in front if a param has its name.
func withSetting(labels []record.Label, name, value string) []record.Label {
	if slices.ContainsFunc(labels, func(l record.Label) bool { return l.Name == name }) {
		name = "jmh_" + name
	}
	return append(slices.Clip(labels), record.Label{Name: name, Value: value})
}

// labelModes gives the label mode to the benchmarks that ran in several, since those runs are not repeats.
func (r *reader) labelModes() {
	first := map[string]string{}
	hasSeveral := map[string]bool{}
	for i, result := range r.results.List {
		name := label.Value(result.Labels, label.Benchmark)
		if mode, ok := first[name]; ok {
			hasSeveral[name] = hasSeveral[name] || mode != r.modes[i]
		} else {
			first[name] = r.modes[i]
		}
	}
	for i := range r.results.List {
		result := &r.results.List[i]
		if hasSeveral[label.Value(result.Labels, label.Benchmark)] {
			result.Labels = withSetting(result.Labels, labelMode, r.modes[i])
		}
	}
}
