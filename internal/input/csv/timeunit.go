package csv

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/list"
)

// timeUnitColumn is the column in which Google Benchmark gives the unit of each row's times.
const timeUnitColumn = "time_unit"

// findTimeInRowUnit returns the index of cpu_time among the events if its counts must be
// converted to seconds row by row, or else noColumn. A command that names cpu_time itself
// gets the table's own numbers, since gates on those are a released interface.
func (w *wide) findTimeInRowUnit() int {
	isCPUTime := func(event string) bool { return strings.EqualFold(event, eventname.CPUTime) }
	event := slices.IndexFunc(w.events, isCPUTime)
	hasUnits := slices.ContainsFunc(w.columns, func(c wideColumn) bool { return isTimeUnit(c.label) })
	if event == noColumn || !hasUnits || w.Cumulative {
		return noColumn
	}
	catalogWantsSeconds := w.UnitOf != nil && w.UnitOf(w.events[event]) == string(eventname.Seconds)
	if !catalogWantsSeconds {
		return noColumn
	}
	if list.ContainsFold(w.Request.Names, eventname.CPUTime) {
		w.Warn("cpu_time is left in the unit of the column %s, and not in seconds, since the command names it; "+
			"for Google Benchmark, --input gbench converts it", timeUnitColumn)
		return noColumn
	}
	return event
}

func isTimeUnit(labelName string) bool { return strings.EqualFold(labelName, timeUnitColumn) }

// toSeconds converts a time by the unit among the labels of its row.
func toSeconds(time float64, labels []record.Label) (float64, error) {
	if math.IsNaN(time) {
		return time, nil
	}
	at := slices.IndexFunc(labels, func(l record.Label) bool { return isTimeUnit(l.Name) })
	unit, isKnown := eventname.ParseUnit(labels[at].Value)
	if !isKnown || unit.Quantity != eventname.Seconds {
		return 0, fmt.Errorf("%s is %s, and must be a unit of time such as ns",
			timeUnitColumn, record.Excerpt(labels[at].Value))
	}
	return unit.Scale.Apply(time), nil
}
