// Package encode writes results in the formats for programs, CSV and JSON.
//
// An encoder appends to a byte slice, and allocates nothing for an ordinary row.
// Numbers keep their full precision. Each member of a list is appended with a
// comma after it, and the end of the list then replaces the last comma.
package encode

import (
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/phrase"
)

// CSV encodes a table that has the labels and then a column for each metric.
// A result without a value is an empty cell. Notes, bounds and coverage have no place in it.
type CSV struct {
	header   *analysis.Header
	terminal bool
	values   []float64 // of the row that is being appended
}

// NewCSV returns an encoder for one goroutine. For a terminal, it escapes the control characters in text.
func NewCSV(header *analysis.Header, terminal bool) *CSV {
	return &CSV{header: header, terminal: terminal}
}

// AppendHeader appends the line that names the columns.
func (e *CSV) AppendHeader(dst []byte) []byte {
	for _, name := range e.header.Labels {
		dst = e.appendText(dst, e.labelColumn(name))
	}
	for _, metric := range e.header.Metrics {
		dst = e.appendText(dst, metric.Name)
	}
	return endLine(dst)
}

// labelColumn returns the name of a label's column, which must not be a metric's too.
func (e *CSV) labelColumn(name string) string {
	if slices.ContainsFunc(e.header.Metrics, func(m catalog.Metric) bool { return m.Name == name }) {
		return name + " (input)"
	}
	return name
}

// AppendRow appends one line.
func (e *CSV) AppendRow(dst []byte, row *analysis.Row) []byte {
	e.values = e.values[:0]
	for i := range row.Results {
		e.values = append(e.values, row.Results[i].Value)
	}
	return e.AppendValues(dst, row.Labels, e.values)
}

// AppendValues is [CSV.AppendRow] for a row of which only the values are at hand, with NaN for no value.
func (e *CSV) AppendValues(dst []byte, labels []label.Label, values []float64) []byte {
	start := len(dst)
	dst = e.appendLabels(dst, labels)
	dst = number.AppendCells(dst, values)
	if len(dst) == start+1 { // one empty cell would make an empty line, which readers skip
		return append(dst[:start], "\"\"\n"...)
	}
	return endLine(dst)
}

func (e *CSV) appendLabels(dst []byte, labels []label.Label) []byte {
	for i, name := range e.header.Labels {
		if i < len(labels) && labels[i].Name == name { // the usual case, which needs no search
			dst = e.appendText(dst, labels[i].Value)
		} else {
			dst = e.appendText(dst, label.Value(labels, name))
		}
	}
	return dst
}

func (e *CSV) appendText(dst []byte, text string) []byte {
	if e.terminal {
		text = phrase.Printable(text)
	}
	dst = appendCSVText(dst, text)
	return append(dst, ',')
}

// appendCSVText appends a cell that a spreadsheet will not run as a formula.
func appendCSVText(dst []byte, text string) []byte {
	if looksLikeFormula(text) {
		text = "'" + text
	}
	if !needsQuotes(text) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	dst = append(dst, strings.ReplaceAll(text, `"`, `""`)...)
	return append(dst, '"')
}

func looksLikeFormula(text string) bool {
	const formulaStarts = "=+-@\t\r\n"
	trimmed := strings.TrimLeft(text, " ")
	return trimmed != "" && strings.IndexByte(formulaStarts, trimmed[0]) >= 0 && !number.Is(text)
}

func needsQuotes(text string) bool {
	for i := range len(text) {
		c := text[i]
		// Spreadsheets of some locales split at a semicolon or a tab.
		if c == ',' || c == '"' || c == ';' || c < ' ' {
			return true
		}
	}
	return false
}

func appendCSVNumber(dst []byte, v float64) []byte {
	if !math.IsNaN(v) {
		dst = number.Append(dst, v)
	}
	return append(dst, ',')
}

// endLine turns the last cell's comma into the end of the line.
func endLine(dst []byte) []byte {
	dst[len(dst)-1] = '\n'
	return dst
}
