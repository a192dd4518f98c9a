package sheet

import (
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
)

const (
	tabStop     = 4
	foldedMark  = "⋮"
	sourceShare = 0.55 // of a terminal
)

// A listing lays out an annotation as one table: the metrics, the number of the line, and its text.
type listing struct {
	annotation *analysis.Annotation
	sheet      *Sheet
	table      *Table
}

// Annotation lays out annotated source. Each function starts with a row that has its total.
func Annotation(a *analysis.Annotation) *Sheet {
	l := &listing{annotation: a, sheet: &Sheet{}, table: &Table{}}
	var lines []*analysis.Row
	for _, function := range a.Functions {
		lines = append(lines, function.LineRows()...)
	}
	var shown []int
	for i := range a.Header.Metrics {
		shown = append(shown, i)
		l.sheet.shareScaleOfRows(&a.Header.Metrics[i], lines, i)
	}
	l.table.Columns = metricColumns(a.Header, shown)
	for _, name := range a.Variants {
		l.table.Columns = append(l.table.Columns, Column{Title: name})
	}
	l.table.Columns = append(l.table.Columns, Column{Title: label.Line, Numeric: true}, Column{Share: sourceShare})
	for i := range a.Functions {
		if i > 0 {
			l.add(nil, "", Cell{})
		}
		l.addFunction(&a.Functions[i])
	}
	new(Heads).Mark(l.table)
	l.sheet.Tables = []*Table{l.table}
	l.sheet.addRemarks(analysis.Footer{Remarks: a.Remarks}, 0)
	return l.sheet
}

func (l *listing) addFunction(f *analysis.AnnotatedFunction) {
	title := f.Name
	if f.Object != "" {
		title += " in " + withoutDirectory(f.Object)
	}
	l.add(f.Total, "", Cell{Text: phrase.Printable(title), Style: Bold})
	for i := range f.Files {
		l.addFile(&f.Files[i])
	}
	if f.ColdLines > 0 {
		text := "(" + phrase.Count(f.ColdLines, "more line") + " of little cost)"
		l.add(f.Cold, foldedMark, Cell{Text: text, Style: Dim})
	}
	if f.Unplaced != nil {
		l.add(f.Unplaced, "", Cell{Text: "(no source line)", Style: Dim})
	}
}

func (l *listing) addFile(file *analysis.AnnotatedFile) {
	title := file.Path
	if file.IsInlined {
		title = "inlined from " + title
	}
	if file.Doubt != "" {
		title += " (" + file.Doubt + ")"
	}
	l.add(nil, "", Cell{Text: phrase.Printable("-- " + title), Style: Dim})
	for i, line := range file.Lines {
		if file.HasText && i > 0 && line.Number > file.Lines[i-1].Number+1 {
			l.add(nil, foldedMark, Cell{})
		}
		l.add(line.Rows, strconv.FormatInt(line.Number, 10), Cell{Text: phrase.Printable(expandTabs(line.Text))})
	}
}

// add adds a table row for each row of a cost, or one without numbers if there is no cost. The first has the text.
func (l *listing) add(rows []*analysis.Row, number string, text Cell) {
	end := []Cell{{Text: number, Style: Dim}, text}
	if rows == nil {
		blank := make([]Cell, len(l.table.Columns)-len(end))
		l.table.Rows = append(l.table.Rows, slices.Concat(blank, end))
	}
	for _, row := range rows {
		l.table.Rows = append(l.table.Rows, slices.Concat(l.cells(row), end))
		end = make([]Cell, len(end))
	}
}

func (l *listing) cells(row *analysis.Row) []Cell {
	var cells []Cell
	for i := range row.Results {
		cells = append(cells, l.sheet.tableCell(&l.annotation.Header.Metrics[i], row, i))
	}
	for _, name := range l.annotation.Variants {
		cells = append(cells, Cell{Text: phrase.Printable(label.Value(row.Labels, name))})
	}
	return cells
}

// expandTabs keeps the indentation of a line, wherever its column starts.
func expandTabs(line string) string {
	var expanded []rune
	for _, r := range line {
		if r == '\t' {
			expanded = append(expanded, []rune(strings.Repeat(" ", tabStop-len(expanded)%tabStop))...)
		} else {
			expanded = append(expanded, r)
		}
	}
	return string(expanded)
}
