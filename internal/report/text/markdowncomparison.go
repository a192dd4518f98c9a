package text

import (
	"fmt"
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/sheet"
)

const (
	// maxComment is the most characters that GitHub takes in a comment. Counting bytes errs on the safe side.
	maxComment = 65_536
	// shortestRow is a lower bound on the bytes of a row of changes in Markdown.
	shortestRow = 24
	// longestText is the most characters of one name or footnote, so that none takes the room of all the others.
	longestText = 300
)

// WriteMarkdownComparison writes a comparison as Markdown that fits in a comment on GitHub.
// It leaves out as many of the last rows as that takes, and says so.
func WriteMarkdownComparison(out io.Writer, c *analysis.Comparison) error {
	maxRows := maxComment / shortestRow
	for {
		s := sheet.Comparison(c, maxRows)
		if maxRows == 0 { // only a table of very many labels or totals gets here
			s.Tables = nil
			s.Notes = nil
		}
		d := &markdownDrawing{}
		d.drawComparison(s)
		if d.out.Len() <= maxComment || maxRows == 0 {
			_, err := d.WriteTo(out)
			return err
		}
		// Rows are taken to be of equal length. One less makes sure that each attempt has fewer.
		fittingRows := countRows(s) * maxComment / d.out.Len()
		maxRows = max(fittingRows-1, 0)
	}
}

func countRows(s *sheet.Sheet) int {
	rows := len(s.Tables[0].Rows)
	if s.Folded != nil {
		rows += len(s.Folded.Rows)
	}
	return rows
}

func (d *markdownDrawing) drawComparison(s *sheet.Sheet) {
	clipTexts(s)
	d.drawVerdict(s.Verdict)
	if s.Title != "" {
		fmt.Fprintf(&d.out, "\n**%s**\n", EscapeMarkdown(s.Title))
	}
	for _, t := range s.Tables {
		if hasRows(t) {
			d.out.WriteByte('\n')
			d.drawFirstPart(t)
		}
	}
	if hasRows(s.Folded) {
		fmt.Fprintf(&d.out, "\n<details><summary>%s</summary>\n\n", EscapeMarkdown(s.Folded.Title))
		d.drawFirstPart(s.Folded)
		d.out.WriteString("\n</details>\n")
	}
	d.drawEnd(s)
}

func (d *markdownDrawing) drawVerdict(v *sheet.Verdict) {
	fmt.Fprintf(&d.out, "### %s\n", EscapeMarkdown(v.Headline))
	if v.Change != "" {
		fmt.Fprintf(&d.out, "\n%s\n", EscapeMarkdown(v.Change))
	}
	if len(v.Details) > 0 {
		d.out.WriteByte('\n')
	}
	for _, detail := range v.Details {
		fmt.Fprintf(&d.out, "- %s\n", EscapeMarkdown(detail))
	}
}

func clipTexts(s *sheet.Sheet) {
	s.Title = sheet.Clip(s.Title, longestText)
	for i, note := range s.Notes {
		s.Notes[i] = sheet.Clip(note, longestText)
	}
	for i, remark := range s.Remarks {
		s.Remarks[i] = sheet.Clip(remark, longestText)
	}
	for _, t := range s.Tables {
		clipCells(t.Rows)
	}
	if s.Folded != nil {
		clipCells(s.Folded.Rows)
	}
}

func clipCells(rows [][]sheet.Cell) {
	for _, row := range rows {
		for i := range row {
			row[i].Text = sheet.Clip(row[i].Text, longestText)
		}
	}
}
