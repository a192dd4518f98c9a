package sheet

import (
	"cmp"
	"fmt"
	"math"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/notation"
)

// The ranks of the sacrifices in a comparison. The last is made first. The change and the verdict stay.
const (
	spareNew = 1 + iota
	spareOld
	spareChangeUnits
	spareSpreads
	spareTests
)

// changeColumns returns the columns of a [shownChange].
func changeColumns() []Column {
	spreads := Sacrifice{Rank: spareSpreads, What: "the ± of the values"}
	return []Column{
		{Title: "Old", Numeric: true, Abridge: spreads, Drop: Sacrifice{Rank: spareOld, What: "the old values"}},
		{Title: "New", Numeric: true, Abridge: spreads, Drop: Sacrifice{Rank: spareNew, What: "the new values"}},
		{Title: "Change", Numeric: true},
		{Share: 1, Abridge: Sacrifice{Rank: spareTests, What: "the p-values"}}, // the verdict
	}
}

// A shownChange is the cells of one change, in the order of changeColumns.
type shownChange struct{ before, after, percent, verdict Cell }

func (c shownChange) cells() []Cell { return []Cell{c.before, c.after, c.percent, c.verdict} }

func (s *Sheet) showChange(metric *catalog.Metric, change *analysis.Change, presence analysis.Presence) shownChange {
	n := s.changeNotation(metric, change)
	before := s.sideCell(n, &change.Old)
	after := s.sideCell(n, &change.New)
	percent := s.percentCell(change)
	verdict := verdictCell(change, presence)
	if verdict.Style == Good || verdict.Style == Bad {
		percent.Style = verdict.Style
	}
	return shownChange{before: before, after: after, percent: percent, verdict: verdict}
}

// changeNotation suits the larger side. If the verdict is that they differ, so do their digits.
func (s *Sheet) changeNotation(metric *catalog.Metric, change *analysis.Change) notation.Notation {
	n := s.scales.ForBoth(metric, change.Old.Value, change.New.Value)
	switch change.Verdict {
	case analysis.Better, analysis.Worse, analysis.Changed:
		return n.TellingApart(&change.Old.Result, &change.New.Result)
	}
	return n
}

func (s *Sheet) sideCell(shared notation.Notation, side *analysis.Side) Cell {
	cell := s.valueCell(shared.Suiting(side.Value), &side.Result)
	if cell.Style == Bad { // in a comparison that style means worse, not flagged
		cell.Style = Plain
	}
	hasSpread := side.Runs > 1 && side.Status == catalog.OK && !math.IsNaN(side.Spread)
	if hasSpread {
		spread := fmt.Sprintf("%.2g", side.Spread)
		if side.Spread >= 10 { // %g would give 100 and above an exponent
			spread = fmt.Sprintf("%.0f", side.Spread)
		}
		cell.Spread = spaced("±"+spread+"%", cell.Spread)
	}
	return cell
}

func (s *Sheet) percentCell(change *analysis.Change) Cell {
	return Cell{Text: signedPercent(change.Percent), Notes: s.noteFootnotes(change.Notes)}
}

func signedPercent(percent float64) string {
	if math.IsNaN(percent) {
		return notation.NoValue
	}
	text := notation.Percent(percent) + "%"
	if percent > 0 {
		return "+" + text
	}
	const nearlyAll = -99.9
	if percent > -100 && percent < nearlyAll { // rounding to -100% would say that nothing is left
		return "< -99.9%"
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
		cell.Brief = cmp.Or(cell.Text, " ") // a blank, since "" would keep the text
		cell.Text = spaced(cell.Text, test)
	}
	return cell
}
