package perf

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
)

const (
	allTheTime = 100   // percent
	maxRunning = 100.5 // percent, with room for perf's rounding

	millisecondsPerSecond = 1e3
	nanosecondsPerSecond  = 1e9
)

var errNoCounts = errors.New("found no counts as perf stat writes them; " +
	"--metric-only and --topdown print only a table of ratios and percentages, " +
	"so record again without them, with the command that metricc events prints; " +
	"a run that perf could not start has no counts either")

// A row is one event's line, in any of the three notations.
type row struct {
	style    style
	stamp    string       // the end of the interval, in seconds; "" without -I
	place    record.Label // a CPU, a core, a thread and so on; zero for the whole
	value    string       // a marker, or digits with a dot before any fraction
	unit     string
	event    string
	cgroup   string
	variance float64 // from -r: the standard error, as a percentage of the count
	running  float64 // the percentage of the time that the event was counted
	runTime  string  // the nanoseconds for which it was counted, as -x and -j give them; or ""
	metric   metric
}

// A style is one of the three notations.
type style int

const (
	textStyle style = iota
	separatedStyle
	jsonStyle
)

// A metric is what perf worked out from a count, as it is printed beside it. Both fields may be empty.
type metric struct {
	value string
	label string
}

// parse returns the value, and by how much its rounding may have changed it.
func (m metric) parse() (value, rounding float64, ok bool) {
	value, ok = decimal(m.value)
	places := decimals(m.value)
	if places == 0 { // under a decimal comma, -x cuts the fraction off
		return value, 1, ok
	}
	return value, math.Pow10(-places) / 2, ok
}

// A sink takes what the lines say.
type sink interface {
	addRow(r row) error
	// amendRow gives the last row the figures that a later line holds for it.
	amendRow(variance, running float64) error
	// setFooter takes one of the times under the rows of a run.
	setFooter(event string, cell record.Cell)
	// startRun is called for each banner. runs is the number that -r puts in it, or 0.
	startRun(runs int)
	// startOutput is called for the line with which perf starts to write to a file.
	startOutput()
}

// A notation parses lines. It passes over those that are not perf's.
type notation interface {
	parse(line string, to sink) error
	// isStrict reports whether only perf writes lines that this notation takes for rows.
	isStrict() bool
	// isCut reports whether the last line of the input, which has no line end, is only the start of one of perf's.
	isCut(line string) bool
	// finish passes on what has been held back, at the end of the input or of one output of perf.
	finish(to sink) error
}

// isClock reports whether an event is the CPU time that perf divides its rates by.
func isClock(event string) bool { return eventname.IsClock(eventname.Split(event).Event) }

func (r *row) hasPercentages() bool { return r.variance > 0 || r.running != allTheTime }

// isAnnotated reports whether the row has a percentage or a metric, as other programs' counts do not.
func (r *row) isAnnotated() bool {
	return r.hasPercentages() || isValue(strings.TrimSuffix(r.metric.value, "%"))
}

// amend takes the percentages of a later line.
func (r *row) amend(variance, running float64) {
	r.variance = max(r.variance, variance)
	if running < r.running || running > maxRunning { // the cell method refuses the latter
		r.running = running
	}
}

// cell returns the row's event and its count, with times in seconds.
func (r *row) cell() (event string, cell record.Cell, err error) {
	event, perSecond := r.timeUnit()
	if isMarker(r.value) {
		cell = record.Exact(math.NaN())
		cell.Absence = "perf shows " + event + " as " + r.value
		return event, cell, nil
	}
	value := r.value
	if perSecond > 1 { // moving the point rounds once, where a division would round twice
		places := int(math.Round(math.Log10(perSecond)))
		value += "e-" + strconv.Itoa(places)
	}
	count, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return "", cell, notACount(event, r.value)
	}
	if r.running > maxRunning {
		return "", cell, fmt.Errorf("the row says that %s was counted for %v%% of the time, which is impossible; "+
			"its fields are not in the order that perf writes", event, r.running)
	}
	return event, record.Cell{
		Count:    count,
		Coverage: math.Round(r.running*100) / 1e4, // perf prints two decimals
		StdErr:   count * r.variance / 100,
	}, nil
}

func notACount(event, value string) error {
	return fmt.Errorf("the count of %s, %s, is not a number", event, record.Excerpt(value))
}

// timeUnit returns the event without any unit of time in its name, and how many
// of its counts make a second. That is 0 if the event is not a time.
func (r *row) timeUnit() (event string, perSecond float64) {
	event = r.event
	perSecond = eventname.PerSecond(r.unit)
	name := eventname.Split(r.event)
	if name.Scale.Times == 1 { // as in "task-clock (msec)"
		event = name.String()
		perSecond = name.Scale.Over
	}
	if perSecond != 0 {
		return event, perSecond
	}

	// Older versions of perf print no unit.
	switch name.Event {
	case "task-clock-msecs", "cpu-clock-msecs":
		return strings.Replace(event, "-msecs", "", 1), millisecondsPerSecond
	case "task-clock", "cpu-clock":
		if strings.Contains(r.value, ".") { // milliseconds always have a fraction
			return event, millisecondsPerSecond
		}
		return event, nanosecondsPerSecond
	case eventname.WallTime, eventname.UserTime, eventname.SystemTime:
		return event, nanosecondsPerSecond
	}
	return event, 0
}
