package page

import (
	"io"
	"slices"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/text"
)

// This file makes the text report that a page holds for a viewer that runs no script.

// plainRows is how many rows it has.
const plainRows = 50

// introduction is what the text report needs in front of it, to stand for the page.
func (d *data) introduction() string {
	lines := []string{
		d.Title,
		strings.TrimSpace("catalog " + d.Catalog + " " + strings.Join(d.Flags, " ")),
		"This is the short form of the report. The charts and the whole table need JavaScript.",
		"",
	}
	return strings.Join(slices.Concat(lines, d.Warnings), "\n") + "\n\n"
}

// plainReport is the text output of the totals, and of the first rows.
func (w *Writer) plainReport(footer analysis.Footer) (string, error) {
	var out strings.Builder
	if footer.Totals != nil {
		ofTotals := *w.header
		ofTotals.Moment = ""
		ofTotals.SortedBy = ""
		ofTotals.Profile = false
		out.WriteString("All rows together\n\n")
		totals := footer.Totals[:min(plainRows, len(footer.Totals))]
		if err := writeText(&out, &ofTotals, totals, analysis.Footer{}); err != nil {
			return "", err
		}
		out.WriteString("\n")
	}
	if w.rows.seen > len(w.first) {
		footer.Remarks = append(slices.Clone(footer.Remarks), needsScript(w.rows.seen-len(w.first)))
	}
	footer.Totals = nil
	err := writeText(&out, w.header, w.first, footer)
	return out.String(), err
}

// plainComparison is the text output of the first pairs.
func plainComparison(c *analysis.Comparison) (string, error) {
	short := *c
	beyond := c.Pairs.Len() - plainRows
	if beyond > 0 {
		short.Pairs = analysis.NewPairs(plainRows, c.Pairs.At)
		short.Folded = max(0, c.Folded-beyond)
		short.Footer.Remarks = append(slices.Clone(c.Footer.Remarks), needsScript(beyond))
	}
	var out strings.Builder
	err := text.WriteComparison(&out, &short, text.Terminal{})
	return out.String(), err
}

func needsScript(rows int) string {
	return phrase.Count(rows, "more row") + " can be seen with JavaScript."
}

func writeText(out io.Writer, header *analysis.Header, rows []*analysis.Row, footer analysis.Footer) error {
	writer := text.NewWriter(out, header, text.Terminal{})
	if err := writer.Write(rows); err != nil {
		return err
	}
	return writer.Close(footer)
}
