// Package perf reads what perf stat prints: as text, with -x and with -j. It
// also reads pfmon's output, which is perf's text with only a count and a name.
package perf

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/number"
)

const (
	notCounted   = "<not counted>"
	notSupported = "<not supported>"
	summaryStamp = "summary"
)

// A row is one event's line, in any of the three notations.
type row struct {
	stamp       string       // the end of the interval, in seconds
	place       record.Label // a CPU, a core, a thread and so on
	value       string       // a marker, or digits with a dot before any fraction
	unit, event string
	cgroup      string
	variance    float64 // percent
	running     float64 // percent
}

// A sink takes what the lines say.
type sink interface {
	addRow(r row) error
	// amendRow gives the last row the figures that a later line holds for it.
	amendRow(variance, running float64)
	setFooter(event string, cell record.Cell)
	startRun()
}

// A notation parses lines. It passes over those that are not perf's.
type notation interface {
	parse(line string, to sink) error
}

func isMarker(text string) bool { return text == notCounted || text == notSupported }

// decimals returns how many digits follow the dot or comma of a number that has no grouping, or -1 for other text.
func decimals(text string) int {
	at := strings.IndexAny(text, ".,")
	switch {
	case at < 0 && number.Digits(text):
		return 0
	case at >= 0 && number.Digits(text[:at]) && number.Digits(text[at+1:]):
		return len(text) - at - 1
	}
	return -1
}

// decimal reads a number that has no grouping.
func decimal(text string) (float64, bool) {
	if decimals(text) < 0 {
		return 0, false
	}
	v, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return v, err == nil
}

// isStamp reports whether text is an interval's time, which has nine decimals.
func isStamp(text string) bool { return decimals(text) == 9 }

func isUnit(text string) bool {
	return eventname.PerSecond(text) > 0 || slices.Contains([]string{
		"Joules", "J", "Watts", "mWatts", "W", "MiB", "GiB", "KiB", "MB", "GB", "KB", "Bytes", "bytes", "M", "MHz", "C", "'C", "rpm",
	}, text)
}

// placeKind returns the label that a field such as CPU3 or S0-D0-C1 is a value of, or "".
func placeKind(text string) string {
	if rest, ok := strings.CutPrefix(text, "CPU"); ok && number.Digits(rest) {
		return "cpu"
	}
	if !strings.HasPrefix(text, "S") && !strings.HasPrefix(text, "N") {
		return ""
	}
	kind := ""
	for part := range strings.SplitSeq(text, "-") {
		letters := strings.TrimRight(part, "0123456789")
		if kind = placeKinds[letters]; kind == "" || letters == part {
			return ""
		}
	}
	return kind
}

var placeKinds = map[string]string{"S": "socket", "D": "die", "C": "core", "N": "node", "CLS": "cluster", "L": "cache", "ID": "cache"}

// endsInTID reports whether text ends as the name of a thread does.
func endsInTID(text string) bool {
	at := strings.LastIndexByte(text, '-')
	return at >= 0 && number.Digits(text[at+1:])
}

// cell returns the row's event and its count, with times in seconds.
func (r *row) cell() (event string, cell record.Cell, err error) {
	event, name := r.event, eventname.Split(r.event)
	perSecond := eventname.PerSecond(r.unit)
	if name.Scale.Times == 1 {
		event, perSecond = name.String(), name.Scale.Over
	}
	if perSecond == 0 {
		switch name.Event {
		case "task-clock-msecs", "cpu-clock-msecs":
			event, perSecond = strings.Replace(event, "-msecs", "", 1), 1e3
		case "task-clock", "cpu-clock": // milliseconds always have a fraction
			if perSecond = 1e9; strings.Contains(r.value, ".") {
				perSecond = 1e3
			}
		case eventname.WallTime, "user_time", "system_time":
			perSecond = 1e9
		}
	}
	if isMarker(r.value) {
		return event, record.Cell{Count: math.NaN(), Coverage: 1, Absence: "perf shows " + event + " as " + r.value}, nil
	}
	value := r.value
	if perSecond > 1 { // moving the point rounds once, where a division would round twice
		value += "e-" + strconv.Itoa(int(math.Round(math.Log10(perSecond))))
	}
	count, err := strconv.ParseFloat(value, 64)
	switch {
	case err != nil:
		return "", cell, fmt.Errorf("the count of %s, %s, is not a number", event, record.Excerpt(r.value))
	case r.running > 100.5:
		return "", cell, fmt.Errorf("%s is said to have run for %v%% of the time; the fields are not where perf puts them", event, r.running)
	}
	return event, record.Cell{Count: count, Coverage: math.Round(r.running*100) / 1e4, StdErr: count * r.variance / 100}, nil
}
