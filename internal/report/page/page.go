// Package page draws a result as one HTML page that needs no other file.
//
// The page has the tables of a sheet, a picture of each tree such as top-down,
// a chart of each headline metric of a series, and the definitions of the
// metrics. The template page.html draws them. The script page.js adds sorting
// and filtering, but the page can be read without it.
package page

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/sheet"
)

// maxRows is the most that a page holds; a browser is slow beyond it.
const maxRows = 50_000

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS template.CSS
	//go:embed page.js
	pageJS template.JS
)

// A page is what page.html draws.
type page struct {
	*sheet.Sheet
	*analysis.Header
	Heading string
	Trees   []*treePicture
	Charts  []*chart
}

// A Writer gathers the rows of one result, and writes the page when it is closed.
type Writer struct {
	out     io.Writer
	layout  sheet.Layout
	rows    []*analysis.Row
	leftOut int // the rows beyond maxRows
}

// NewWriter returns a writer of a page. width is that of the terminal, or 0.
func NewWriter(out io.Writer, header *analysis.Header, width int) *Writer {
	return &Writer{out: out, layout: sheet.Layout{Header: header, Width: width, Pictured: true}}
}

// Write takes the next rows, which must not change afterwards.
func (w *Writer) Write(rows []*analysis.Row) error {
	kept := min(len(rows), maxRows-len(w.rows))
	w.rows = append(w.rows, rows[:kept]...)
	w.leftOut += len(rows) - kept
	return nil
}

// Close writes the page.
func (w *Writer) Close(footer analysis.Footer) error {
	header := w.layout.Header
	p := &page{Sheet: w.layout.Sheet(w.rows, footer), Header: header, Heading: "Metrics"}
	if w.leftOut > 0 {
		remark := fmt.Sprintf("A page holds %s, so %s more are left out; --format csv has all.",
			phrase.Count(maxRows, "row"), phrase.Grouped(strconv.Itoa(w.leftOut)))
		p.Remarks = append(p.Remarks, remark)
	}
	if p.IsList {
		for _, row := range w.rows {
			p.Trees = append(p.Trees, treePictures(header, row.Results, label.Describe(row.Labels))...)
		}
	} else {
		for _, total := range footer.Totals {
			caption := strings.TrimSpace("all samples together " + label.Describe(total.Labels))
			p.Trees = append(p.Trees, treePictures(header, total.Results, caption)...)
		}
	}
	isInTimeOrder := header.Moment != "" && header.SortedBy == ""
	if isInTimeOrder {
		p.Charts = charts(w.layout, w.rows)
	}
	return p.write(w.out)
}

// WriteComparison writes the page of a comparison.
func WriteComparison(out io.Writer, c *analysis.Comparison, _ int) error {
	p := &page{
		Sheet:   sheet.Comparison(c, maxRows),
		Header:  c.Header,
		Heading: "Comparison",
		Trees:   comparedTrees(c),
	}
	return p.write(out)
}

func (p *page) write(out io.Writer) error {
	functions := template.FuncMap{
		"css":       func() template.CSS { return pageCSS },
		"script":    func() template.JS { return pageJS },
		"oneLine":   phrase.OneLine,
		"printable": phrase.Printable,
		"sortKey":   sortKey,
		"next":      func(i int) int { return i + 1 },
	}
	t, err := template.New("page").Funcs(functions).Parse(pageHTML)
	if err != nil {
		return err
	}
	return t.Execute(out, p)
}

// sortKey returns a cell's value as the page's script reads it.
func sortKey(cell sheet.Cell) string {
	if math.IsNaN(cell.Value) {
		return ""
	}
	return fmt.Sprint(cell.Value)
}
