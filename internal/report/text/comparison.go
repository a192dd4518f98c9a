package text

import (
	"fmt"
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/sheet"
)

// WriteComparison writes a comparison as plain text: the verdict, and then the rows that are not folded.
func WriteComparison(out io.Writer, c *analysis.Comparison, terminal Terminal) error {
	table := sheet.NewChangeTable(c)
	// A part must hold at least one pair, which may have a row for every metric and some for its functions.
	partRows := heldRows + len(c.Header.Metrics)
	d := newPlainDrawing(terminal)
	d.drawVerdict(table.Sheet.Verdict)
	first := table.Part(partRows)
	if table.IsDone() {
		first.Total = table.End().Total
		new(sheet.Heads).Mark(first)
		d.drawFirstChanges(table.Sheet.Title, first)
	} else {
		heads := &sheet.Heads{InParts: true}
		heads.Mark(first)
		d.drawFirstChanges(table.Sheet.Title, first)
		if err := d.streamLaterChanges(out, table, heads, partRows); err != nil {
			return err
		}
	}
	d.drawEnd(table.Sheet)
	_, err := d.WriteTo(out)
	return err
}

// drawFirstChanges draws the first part of a table under its title, unless it has no rows.
func (d *plainDrawing) drawFirstChanges(title string, part *sheet.Table) {
	if !hasRows(part) {
		return
	}
	d.grid.writeEmptyLine()
	if title != "" {
		d.drawProse(title, "  ", sheet.Bold)
	}
	d.drawFirstPart(part)
}

// streamLaterChanges writes the further parts of a table one at a time, and then draws its totals.
func (d *plainDrawing) streamLaterChanges(out io.Writer, table *sheet.ChangeTable, heads *sheet.Heads, rows int) error {
	for !table.IsDone() {
		part := table.Part(rows)
		heads.Mark(part)
		d.drawPart(part)
		if _, err := d.WriteTo(out); err != nil {
			return err
		}
	}
	totals := table.End()
	heads.Mark(totals)
	d.drawPart(totals)
	return nil
}

func hasRows(t *sheet.Table) bool { return t != nil && len(t.Rows)+len(t.Total) > 0 }

func (d *plainDrawing) drawVerdict(v *sheet.Verdict) {
	d.drawProse(v.Headline, "  ", v.Style)
	if v.Change != "" {
		d.drawProse(v.Change, "  ", sheet.Plain)
	}
	for _, detail := range v.Details {
		d.drawProse("- "+detail, "  ", sheet.Plain)
	}
}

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
