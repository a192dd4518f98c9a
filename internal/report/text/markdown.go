package text

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/sheet"
)

// A markdownDrawing draws GitHub's Markdown.
type markdownDrawing struct{ out bytes.Buffer }

func (d *markdownDrawing) WriteTo(w io.Writer) (int64, error) { return d.out.WriteTo(w) }

func (d *markdownDrawing) drawSheet(s *sheet.Sheet) {
	if s.Overall != nil {
		fmt.Fprintf(&d.out, "**%s**\n\n", EscapeMarkdown(s.Overall.Title))
		d.drawFirstPart(s.Overall)
		d.out.WriteByte('\n')
	}
	if s.Title != "" {
		fmt.Fprintf(&d.out, "### %s\n\n", EscapeMarkdown(s.Title))
	}
	for i, t := range s.Tables {
		if i > 0 {
			d.out.WriteByte('\n')
		}
		if t.Title != "" {
			fmt.Fprintf(&d.out, "**%s**\n\n", EscapeMarkdown(t.Title))
		}
		d.drawFirstPart(t)
	}
	d.drawEnd(s)
}

func (d *markdownDrawing) drawFirstPart(t *sheet.Table) {
	rule := "|"
	for _, column := range t.Columns {
		title := column.Title
		if column.Unit != "" {
			title += " (" + column.Unit + ")"
		}
		title = strings.TrimSpace(title + " " + sheet.Marks(column.Notes))
		fmt.Fprintf(&d.out, "| %s ", EscapeMarkdown(title))
		if column.Numeric {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	fmt.Fprintf(&d.out, "|\n%s\n", rule)
	d.drawRows(t.Rows)
	d.drawRows(t.Total)
}

func (d *markdownDrawing) drawPart(t *sheet.Table) {
	if t.HasNewHead {
		d.out.WriteByte('\n')
		d.drawFirstPart(t)
		return
	}
	d.drawRows(t.Rows)
	d.drawRows(t.Total)
}

func (d *markdownDrawing) drawRows(rows [][]sheet.Cell) {
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(&d.out, "| %s ", markdownCell(cell))
		}
		d.out.WriteString("|\n")
	}
}

func markdownCell(cell sheet.Cell) string {
	text := EscapeMarkdown(strings.TrimSpace(cell.Shown()))
	if cell.Style == sheet.Bad && text != "" {
		text = "**" + text + "**"
	}
	text = strings.TrimSpace(text + " " + EscapeMarkdown(cell.Marks()))
	return strings.Repeat("&emsp;", cell.Indent) + text
}

func (d *markdownDrawing) drawEnd(s *sheet.Sheet) {
	for _, advice := range s.Advice {
		fmt.Fprintf(&d.out, "\n%s\n", EscapeMarkdown(advice))
	}
	if len(s.Notes) > 0 {
		d.out.WriteByte('\n')
	}
	for i, note := range s.Notes {
		fmt.Fprintf(&d.out, "%d. %s\n", i+1, EscapeMarkdown(note))
	}
	for _, remark := range s.Remarks {
		fmt.Fprintf(&d.out, "\n%s\n", EscapeMarkdown(remark))
	}
}

// EscapeMarkdown escapes text for a line or a table cell, so that it makes no markup, link or mention.
func EscapeMarkdown(text string) string {
	const punctuation = "\\`*_[]|~#$!"
	text = phrase.Printable(text)
	var out strings.Builder
	for i, r := range text {
		startsLink := r == ':' && strings.HasPrefix(text[i:], "://")
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '&':
			out.WriteString("&amp;")
		case r == '@' && isAlphanumericAt(text, i+1):
			out.WriteString("@&#8203;") // without a zero-width space, GitHub would notify a user of that name
		case r == '_' && isAlphanumericAt(text, i-1) && isAlphanumericAt(text, i+1):
			out.WriteRune(r) // inside a word it is not emphasis
		case strings.ContainsRune(punctuation, r) || startsLink:
			out.WriteByte('\\')
			out.WriteRune(r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isAlphanumericAt reports whether text has an ASCII letter or digit at the index, which may be out of range.
func isAlphanumericAt(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
}
