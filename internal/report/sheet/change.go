package sheet

import (
	"fmt"
	"math"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
)

// changeColumns returns the columns of changeCells.
func changeColumns() []Column {
	return []Column{
		{Title: "Old", Numeric: true},
		{Title: "New", Numeric: true},
		{Title: "Change", Numeric: true},
		{}, // the verdict
	}
}

func (s *Sheet) changeCells(metric *catalog.Metric, change *analysis.Change, presence analysis.Presence) []Cell {
	before := s.sideCell(metric, &change.Old)
	after := s.sideCell(metric, &change.New)
	percent := s.percentCell(change)
	verdict := verdictCell(change, presence)
	if verdict.Style == Good || verdict.Style == Bad {
		percent.Style = verdict.Style
	}
	return []Cell{before, after, percent, verdict}
}

func (s *Sheet) sideCell(metric *catalog.Metric, side *analysis.Side) Cell {
	scale := scaleFor(metric, side.Value)
	scaled := side.Result
	scaled.Value *= scale.perSecond
	scaled.StdErr *= scale.perSecond
	cell := s.valueCell(metric, &scaled)
	cell.Value = side.Value
	if side.Status == catalog.OK && scale.symbol != "" {
		cell.Text += " " + scale.symbol
	}
	if cell.Style == Bad { // in a comparison that style means worse, not flagged
		cell.Style = Plain
	}
	hasSpread := side.Runs > 1 && side.Status == catalog.OK && !math.IsNaN(side.Spread)
	if hasSpread {
		spread := fmt.Sprintf("%.2g", side.Spread)
		if side.Spread >= 10 { // %g would give 100 and above an exponent
			spread = fmt.Sprintf("%.0f", side.Spread)
		}
		cell.Marks = strings.TrimSpace("±" + spread + "% " + cell.Marks)
	}
	return cell
}

func (s *Sheet) percentCell(change *analysis.Change) Cell {
	return Cell{Text: signedPercent(change.Percent), Value: change.Percent, Marks: marks(s.noteFootnotes(change.Notes))}
}

func signedPercent(percent float64) string {
	if math.IsNaN(percent) {
		return noValue
	}
	text := Number(&catalog.Metric{Unit: "%"}, percent) + "%"
	if percent > 0 {
		return "+" + text
	}
	return text
}

func verdictCell(change *analysis.Change, presence analysis.Presence) Cell {
	cell := Cell{Text: string(change.Verdict), Style: Dim}
	switch {
	case presence != analysis.Both:
		cell = Cell{Text: string(presence)}
	case change.Verdict == analysis.Better:
		cell.Style = Good
	case change.Verdict == analysis.Worse:
		cell.Style = Bad
	case change.Verdict == analysis.Changed || change.Verdict == analysis.Same:
		cell.Text = "" // the percentage says as much
	}
	if change.Tested() {
		test := fmt.Sprintf("(p=%.3f)", change.P)
		if change.Old.Runs > 1 || change.New.Runs > 1 {
			test = fmt.Sprintf("(p=%.3f n=%d+%d)", change.P, change.Old.Runs, change.New.Runs)
		}
		cell.Text = strings.TrimSpace(cell.Text + " " + test)
	}
	return cell
}

// A timeScale is the unit in which a time is shown. It has no symbol for a value that is no time.
type timeScale struct {
	symbol    string
	perSecond float64
}

// timeScales has the largest unit first.
var timeScales = []timeScale{
	{symbol: "s", perSecond: 1},
	{symbol: "ms", perSecond: 1e3},
	{symbol: "µs", perSecond: 1e6},
	{symbol: "ns", perSecond: 1e9},
}

// cutSeconds reports whether a metric is a time, and returns the rest of its unit, such as "/operation".
func cutSeconds(metric *catalog.Metric) (rest string, isTime bool) {
	rest, isTime = strings.CutPrefix(metric.Unit, "second")
	return rest, isTime && (rest == "" || strings.HasPrefix(rest, "/"))
}

// scaleFor returns the largest unit in which a time is at least 1.
func scaleFor(metric *catalog.Metric, value float64) timeScale {
	_, isTime := cutSeconds(metric)
	if !isTime {
		return timeScale{perSecond: 1}
	}
	for _, scale := range timeScales {
		if value == 0 || math.Abs(value)*scale.perSecond >= 1 {
			return scale
		}
	}
	return timeScales[len(timeScales)-1]
}

// unitAfterCells returns what the cells of a change leave unsaid of its unit.
func unitAfterCells(metric *catalog.Metric) string {
	if rest, isTime := cutSeconds(metric); isTime {
		return Unit(&catalog.Metric{Unit: rest})
	}
	return Unit(metric)
}
