package sheet

import (
	"math"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/notation"
)

// shareScaleOfRows has a metric shown in one scale, which suits the results at an index in each row.
func (s *Sheet) shareScaleOfRows(metric *catalog.Metric, rows []*analysis.Row, index int) {
	if s.scales.IsShared(metric) {
		return
	}
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row.Results[index].Value
	}
	s.scales.Share(metric, values)
}

// valueCell shows a result with its standard error and its footnotes.
func (s *Sheet) valueCell(n notation.Notation, result *catalog.Result) Cell {
	written := n.Write(result.Value, result.StdErr)
	cell := Cell{Text: qualifier(result) + written.Digits, Symbol: written.Symbol, Notes: s.resultFootnotes(result)}
	if written.StdErr != "" {
		cell.Spread = "± " + spaced(written.StdErr, written.Symbol)
		s.hasStdErr = true
	}
	switch {
	case result.Flagged:
		cell.Style = Bad
	case result.Status != catalog.OK:
		cell.Style = Dim
	}
	return cell
}

// rowCell is valueCell for one result of a row, which may be a median with a spread.
func (s *Sheet) rowCell(metric *catalog.Metric, row *analysis.Row, index int) Cell {
	result := &row.Results[index]
	cell := s.valueCell(s.scales.For(metric, result.Value), result)
	if isNegligibleShare(metric, result) {
		cell.Text = "< " + notation.Percent(leastShare)
	}
	if row.Spreads != nil && !math.IsNaN(row.Spreads[index]) {
		cell.Spread = spaced("±"+strconv.FormatFloat(row.Spreads[index], 'f', 1, 64)+"%", cell.Spread)
	}
	return cell
}

// leastShare is the smallest share_pct whose digits are worth the room that they take.
const leastShare = 0.01

func isNegligibleShare(metric *catalog.Metric, result *catalog.Result) bool {
	isPlain := result.StdErr == 0 && qualifier(result) == ""
	return metric.Name == analysis.ShareMetric && isPlain && result.Value > 0 && result.Value < leastShare
}

// tableCell is rowCell with a mark on a value that is flagged.
func (s *Sheet) tableCell(metric *catalog.Metric, row *analysis.Row, index int) Cell {
	cell := s.rowCell(metric, row, index)
	if row.Results[index].Flagged {
		cell.Spread = spaced("▲", cell.Spread)
		s.hasFlag = true
	}
	return cell
}

// qualifier returns the sign, such as "≥ ", that goes before a value that is not exact.
func qualifier(result *catalog.Result) string {
	switch {
	case result.Status != catalog.OK:
		return ""
	case note.Has(result.Notes, note.OutOfRange) || note.Has(result.Notes, note.Wrap):
		return "! "
	case result.Bound == catalog.LowerBound:
		return "≥ "
	case result.Bound == catalog.UpperBound:
		return "≤ "
	case note.Has(result.Notes, note.Approximate):
		return "≈ "
	}
	return ""
}

// titleOf returns a metric's title, or else its name, safe to print.
func titleOf(metric *catalog.Metric) string {
	if metric.Title == "" {
		return phrase.Printable(metric.Name)
	}
	return phrase.OneLine(metric.Title)
}

// LabelValues names a sample by the values of its labels alone, as in "CPU0 2".
func LabelValues(labels []label.Label) string {
	var values []string
	for _, l := range labels {
		values = append(values, l.Value)
	}
	return phrase.Printable(strings.TrimSpace(strings.Join(values, " ")))
}
