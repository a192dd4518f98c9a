// Package text draws sheets in the formats that are written line by line: plain text and GitHub's Markdown.
//
// A [Writer] holds the first rows back, since a few make a list and many make a
// table. Once it knows that they make a table, it writes rows as they come, and
// the footnotes at the end. A series in time is always a table, so none of its rows wait.
// On a terminal, each table goes through a fitter, which shortens names and drops spare columns.
package text

import (
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/sheet"
)

// heldRows is how many rows a Writer holds back, to choose a layout and to measure its columns.
const heldRows = 1000

// A Terminal describes where plain text goes. The zero value is a file or a pipe.
type Terminal struct {
	Width int // in columns
	Color bool
}

// A drawing is a format that can draw a table in parts. WriteTo takes what it has drawn so far.
type drawing interface {
	drawSheet(s *sheet.Sheet)
	drawFirstPart(t *sheet.Table)
	drawPart(t *sheet.Table)
	// drawEnd draws what follows the tables.
	drawEnd(s *sheet.Sheet)
	io.WriterTo
}

// A Writer writes the rows of one result.
type Writer struct {
	out        io.Writer
	layout     sheet.Layout
	drawing    drawing
	sparklines *sparklines // nil if they are not wanted

	held  []*analysis.Row
	table *sheet.SampleTable // nil until it is known that the rows make a table
	sheet sheet.Sheet        // has the footnotes of that table
	heads sheet.Heads
}

// NewWriter returns a writer of plain text. On a terminal that is wide enough, a series ends with sparklines.
func NewWriter(out io.Writer, header *analysis.Header, terminal Terminal) *Writer {
	w := &Writer{
		out:     out,
		layout:  sheet.Layout{Header: header, Width: terminal.Width},
		drawing: newPlainDrawing(terminal),
		heads:   sheet.Heads{InParts: true},
	}
	isInTimeOrder := header.Moment != "" && header.SortedBy == ""
	if terminal.Width >= besideSpark+shortestSpark && isInTimeOrder {
		w.sparklines = newSparklines(header, terminal.Width)
	}
	return w
}

// NewMarkdownWriter returns a writer of Markdown. That is laid out by what shows it, so it has no width.
func NewMarkdownWriter(out io.Writer, header *analysis.Header) *Writer {
	return &Writer{
		out:     out,
		layout:  sheet.Layout{Header: header},
		drawing: &markdownDrawing{},
		heads:   sheet.Heads{InParts: true},
	}
}

// Write takes the next rows, which must not change afterwards.
func (w *Writer) Write(rows []*analysis.Row) error {
	w.held = append(w.held, rows...)
	isTable := w.table != nil || len(w.held) >= heldRows || w.layout.Header.Moment != ""
	if len(w.held) == 0 || !isTable {
		return nil
	}
	draw := w.drawing.drawPart
	if w.table == nil {
		w.table = w.layout.NewSampleTable(&w.sheet)
		draw = w.drawing.drawFirstPart
	}
	part := w.table.Part(w.held)
	w.heads.Mark(part)
	draw(part)
	if w.sparklines != nil {
		for _, row := range w.held {
			w.sparklines.add(row, w.table.Shown)
		}
	}
	w.held = w.held[:0]
	_, err := w.drawing.WriteTo(w.out)
	return err
}

// Close writes the rest. If there were no rows it writes nothing.
func (w *Writer) Close(footer analysis.Footer) error {
	switch {
	case w.table != nil:
		totals := w.table.End(footer)
		w.heads.Mark(totals)
		w.drawing.drawPart(totals)
		if w.sparklines != nil {
			w.sheet.Advice = w.sparklines.lines(w.table.Shown) // a table has no advice, so they take its place
		}
		w.drawing.drawEnd(&w.sheet)
	case len(w.held) > 0:
		w.drawing.drawSheet(w.layout.Sheet(w.held, footer))
	default:
		return nil
	}
	_, err := w.drawing.WriteTo(w.out)
	return err
}
