// Package benchlines writes results in Go's benchmark format, which benchstat and many dashboards read.
//
// Each row becomes a line with a name, a number of iterations, and pairs of a value and a unit. Lines
// with equal names are repeats, so the name has every label but run and time (names.go). The per-op
// metrics get the units that go test gives them, and any other metric has its name as its unit.
//
// The format has no quoting. So text from the input is never put at the start of a
// line, and its white space and control characters are replaced.
package benchlines

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/number"
)

// maxLine is the length past which further values go on a new line. benchstat stops at a line of 64 KiB.
const maxLine = 32 << 10

// A Run is one result, with a value for each metric. It shares no memory with its row.
type Run struct {
	labels     []label.Label
	iterations float64
	values     []float64 // NaN where there is none
}

// RunOf returns the run of a row. Its iterations are its operations, or 1 if those are not known.
func RunOf(row *analysis.Row) Run {
	run := Run{labels: slices.Clone(row.Labels), iterations: 1, values: make([]float64, len(row.Results))}
	for i := range row.Results {
		run.values[i] = row.Results[i].Value
	}
	if len(row.Bases) != 1 {
		return run
	}
	const largestExact = 1 << 53 // of the whole numbers in a float64
	sample := row.Bases[0].Sample
	column := slices.Index(sample.Events, eventname.Operations)
	if column >= 0 && sample.Counts[column] >= 1 && sample.Counts[column] <= largestExact {
		run.iterations = math.Round(sample.Counts[column])
	}
	return run
}

// An Encoder writes one result. It remembers what it has written, so it is for one goroutine.
type Encoder struct {
	header *analysis.Header
	units  []unit // of each metric
	names  namer
	config map[string]string // as the lines so far have set it
}

// NewEncoder returns an encoder for rows or pairs that have this header.
func NewEncoder(header *analysis.Header) *Encoder {
	e := &Encoder{header: header, names: newNamer(header.Moment), config: map[string]string{}}
	for i := range header.Metrics {
		e.units = append(e.units, unitOf(&header.Metrics[i]))
	}
	return e
}

// setupKeys has go test's key for each setting that it prints, in its order.
var setupKeys = []struct{ setting, key string }{
	{setting: "operating system", key: "goos"},
	{setting: "architecture", key: "goarch"},
	{setting: "CPU", key: "cpu"},
}

// AppendHeader appends the set-up, and the lines that say which direction is better for each unit.
func (e *Encoder) AppendHeader(dst []byte) []byte {
	for _, each := range setupKeys {
		dst = e.appendConfig(dst, each.key, label.Value(e.header.Setup, each.setting))
	}
	for i, metric := range e.header.Metrics {
		if metric.Better != "" {
			dst = append(dst, "Unit "+e.units[i].name+" better="+metric.Better+"\n"...)
		}
	}
	return dst
}

// AppendRun appends the line of a run. A run without any value has none.
func (e *Encoder) AppendRun(dst []byte, run Run) []byte {
	if !slices.ContainsFunc(run.values, isFinite) {
		return dst
	}
	for _, key := range configLabels {
		dst = e.appendConfig(dst, key, label.Value(run.labels, key))
	}
	start := e.names.nameOf(run.labels) + "\t" + strconv.FormatFloat(run.iterations, 'f', 0, 64)
	lineStart := len(dst)
	dst = append(dst, start...)
	for i, value := range run.values {
		if !isFinite(value) {
			continue
		}
		if len(dst)-lineStart > maxLine {
			dst = append(dst, '\n')
			lineStart = len(dst)
			dst = append(dst, start...)
		}
		dst = append(dst, '\t')
		dst = e.units[i].appendValue(dst, value)
	}
	return append(dst, '\n')
}

// AppendPair appends the runs of both sides, each under its value of the key side.
// A side has the values of each metric in order of size, so one line may join those of several runs.
func (e *Encoder) AppendPair(dst []byte, pair *analysis.Pair) []byte {
	dst = e.appendSide(dst, pair, analysis.OldSide)
	return e.appendSide(dst, pair, analysis.NewSide)
}

func (e *Encoder) appendSide(dst []byte, pair *analysis.Pair, name string) []byte {
	run := Run{labels: pair.Labels, iterations: 1, values: make([]float64, len(pair.Changes))}
	for index := 0; ; index++ {
		for i := range pair.Changes {
			run.values[i] = valueOfRun(pair.Changes[i].Side(name), index)
		}
		if !slices.ContainsFunc(run.values, isFinite) {
			return dst
		}
		dst = e.appendConfig(dst, "side", name)
		dst = e.AppendRun(dst, run)
	}
}

// valueOfRun returns the value of one of a side's runs, or NaN if it has fewer.
func valueOfRun(side *analysis.Side, index int) float64 {
	switch {
	case index < len(side.Values):
		return side.Values[index]
	case index == 0 && side.Runs > 0:
		return side.Value
	}
	return math.NaN()
}

// appendConfig appends a line that sets a key, unless it has that value. The value "" removes the key.
func (e *Encoder) appendConfig(dst []byte, key, value string) []byte {
	if e.config[key] == value {
		return dst
	}
	e.config[key] = value
	return append(dst, strings.TrimSpace(key+": "+configValue(value))+"\n"...)
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// A unit says how the values of a metric are written.
type unit struct {
	name    string
	scale   float64
	isPerOp bool
}

func unitOf(metric *catalog.Metric) unit {
	u := unit{name: asOneWord(metric.Name), scale: 1}
	counted, isPerOp := strings.CutSuffix(u.name, eventname.PerOpSuffix)
	u.isPerOp = isPerOp
	// A catalog of the user's may have one of these names in another unit.
	switch {
	case metric.Name == eventname.TimePerOp && metric.Unit == "second":
		u.name = "ns/op"
		u.scale = 1e9
	case metric.Name == eventname.CPUTimePerOp && metric.Unit == "second":
		u.name = "cpu-ns/op"
		u.scale = 1e9
	case metric.Name == eventname.BytesPerOp && metric.Unit == "byte":
		u.name = "B/op"
	case metric.Name == "bytes_per_second" && metric.Unit == "":
		u.name = "B/s"
	case isPerOp:
		u.name = counted + "/op"
	}
	return u
}

// appendValue appends a value and its unit.
func (u unit) appendValue(dst []byte, value float64) []byte {
	value *= u.scale
	if u.isPerOp {
		// A total divided by its operations may be off in its last bit. benchstat would then miss that runs are equal.
		const digits = 15
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	}
	value = min(max(value, -math.MaxFloat64), math.MaxFloat64) // scaling or rounding may have overflowed
	dst = number.Append(dst, value)
	dst = append(dst, ' ')
	return append(dst, u.name...)
}
