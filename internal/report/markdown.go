package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

// NewMarkdown returns the writer of GitHub's Markdown.
func NewMarkdown(out io.Writer, h *Header) Writer {
	return &streamWriter{Header: h, drawing: &markdownDrawing{}, out: out}
}

type markdownDrawing struct{ bytes.Buffer }

func (d *markdownDrawing) drawSheet(s *sheet) {
	if s.Title != "" {
		fmt.Fprintf(d, "### %s\n\n", Markdown(s.Title))
	}
	for i, t := range s.Tables {
		if i > 0 {
			d.WriteByte('\n')
		}
		if t.Title != "" {
			fmt.Fprintf(d, "**%s**\n\n", Markdown(t.Title))
		}
		d.drawRows(t, true)
	}
	d.drawEnd(s)
}

func (d *markdownDrawing) drawRows(t *table, first bool) {
	if first {
		rule := "|"
		for _, c := range t.Columns {
			if c.Unit != "" {
				c.Title += " (" + c.Unit + ")"
			}
			fmt.Fprintf(d, "| %s ", Markdown(c.Title))
			rule += map[bool]string{false: "---|", true: "--:|"}[c.Numeric]
		}
		fmt.Fprintf(d, "|\n%s\n", rule)
	}
	for _, rows := range [][][]cell{t.Rows, t.Total} {
		for _, row := range rows {
			for _, c := range row {
				text := Markdown(strings.TrimSpace(c.Text))
				if c.Style == badStyle && text != "" {
					text = "**" + text + "**"
				}
				fmt.Fprintf(d, "| %s%s ", strings.Repeat("&emsp;", c.Indent), strings.TrimSpace(text+" "+Markdown(c.Marks)))
			}
			d.WriteString("|\n")
		}
	}
}

func (d *markdownDrawing) drawEnd(s *sheet) {
	for _, advice := range s.Advice {
		fmt.Fprintf(d, "\n%s\n", Markdown(advice))
	}
	if len(s.Notes) > 0 {
		d.WriteByte('\n')
	}
	for i, note := range s.Notes {
		fmt.Fprintf(d, "%d. %s\n", i+1, Markdown(note))
	}
	for _, remark := range s.Remarks {
		fmt.Fprintf(d, "\n%s\n", Markdown(remark))
	}
}
