package csv

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
)

// A table is what the wide and the long reader share.
type table struct {
	*layout
	*record.Context
	chunks  chunker
	names   []string // of the columns; "" for one without a header
	decimal byte     // the decimal mark, or 0 if nothing shows it
}

// open starts to read the table.
func (l *layout) open(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	for input.Line+1 < l.firstLine {
		_, err := input.Next()
		if err != nil {
			return nil, err
		}
	}
	t := &table{layout: l, Context: ctx, names: l.columnNames()}
	t.chunks = chunker{source: input, comments: &l.comments, size: chunkSize(len(t.names)), line: l.firstLine}
	if l.gaps != nil {
		t.chunks.source = &tabbed{input: input, gaps: l.gaps}
	}
	if err := t.checkNames(); err != nil {
		return nil, err
	}
	l.comments.warn(ctx)
	t.warnOfMetrics()

	read := readLong
	if l.isWide() {
		read = openWide
	}
	source, err := read(t)
	if err != nil {
		return nil, err
	}
	source.UserNamed = !l.fromVTune
	source.Decimal = t.decimal
	return source, nil
}

// columnNames returns the header, fitted to the rows if only it or only they end in separators.
func (l *layout) columnNames() []string {
	if l.header == nil {
		return make([]string, l.width())
	}
	if len(l.rows) == 0 {
		return l.header
	}
	width := len(l.rows[0].cells)
	switch {
	case width < len(l.header) && isBlank(l.header[width:]):
		return l.header[:width]
	case width > len(l.header) && l.rowsArePaddedTo(width):
		return slices.Concat(l.header, make([]string, width-len(l.header)))
	}
	return l.header
}

// rowsArePaddedTo reports whether the rows all have this width, with only empty cells past the header's.
func (l *layout) rowsArePaddedTo(width int) bool {
	for _, r := range l.rows {
		isPadded := len(r.cells) == width && isBlank(r.cells[len(l.header):])
		if !isPadded && !l.repeatsHeader(r.cells) {
			return false
		}
	}
	return true
}

func (l *layout) repeatsHeader(cells []string) bool { return slices.Equal(cells, l.header) }

// checkNames refuses a header that is not UTF-8, or that has one name twice.
func (t *table) checkNames() error {
	header := scanner{firstLine: t.firstLine - 1}
	for column, name := range t.names {
		if err := header.checkText(0, column, name); err != nil {
			return err
		}
	}
	seen := map[string]int{}
	for column, name := range t.names {
		other, isRepeated := seen[name]
		if isRepeated && name != "" {
			return header.errorf(0, column, "%s is also the header of column %d; rename or remove one of them",
				record.Excerpt(name), other+1)
		}
		seen[name] = column
	}
	return nil
}

// headerError returns a fault in a cell of the header.
func (t *table) headerError(column int, err error) error {
	return &record.Error{Line: max(1, t.firstLine-1), Column: column + 1, Message: err.Error(), Cause: err}
}

func (t *table) scannerOf(b *record.Batch) *scanner {
	return &scanner{text: b.Text, separator: t.separator, comments: &t.comments, firstLine: b.Line}
}

// isWhole reports whether a row has a cell for each column, and is not the header again.
func (t *table) isWhole(cells []string) bool {
	return len(cells) == len(t.names) && !t.repeatsHeader(cells)
}

// sample returns the cells of a column in the first rows, without the absent ones.
func (t *table) sample(column int) []string {
	cells := make([]string, 0, len(t.rows))
	for _, r := range t.rows {
		if t.isWhole(r.cells) && !isAbsent(r.cells[column]) {
			cells = append(cells, r.cells[column])
		}
	}
	return cells
}

// wholeRows returns the cells of the first rows, without those that are not data or have another width.
func (t *table) wholeRows() [][]string {
	rows := make([][]string, 0, len(t.rows))
	for _, r := range t.rows {
		if t.isWhole(r.cells) {
			rows = append(rows, r.cells)
		}
	}
	return rows
}

// isLabel reports whether a column is a label even if it holds numbers.
func (t *table) isLabel(name string) bool {
	return namesLabels(name) || list.ContainsFold(t.By, name)
}

// decideDecimal sets the decimal mark. Unless the user gave it, the first count
// in these columns that shows one decides. If none does and the separator is a comma, it is a dot.
func (t *table) decideDecimal(columns []int) {
	t.decimal = t.Decimal
	for _, r := range t.rows {
		for _, column := range columns {
			if t.decimal == 0 && column < len(r.cells) && !number.Digits(r.cells[column]) {
				t.decimal = number.Mark(r.cells[column])
			}
		}
	}
	if t.separator == ',' {
		t.decimal = cmp.Or(t.decimal, '.')
	}
}

// count reads a cell of the named event, and returns NaN if it has no count. pos and column place an error.
func (t *table) count(s *scanner, pos, column int, event, cell string) (float64, error) {
	if isAbsent(cell) || isMarker(cell) {
		return math.NaN(), nil
	}
	v, err := number.Parse(cell, t.decimal)
	if err != nil && isPercentage(cell) {
		return 0, s.errorf(pos, column, "%s: %s is a percentage, and not a count; %s",
			event, record.Excerpt(cell), format.RecordCounts)
	}
	if err != nil {
		return 0, s.errorf(pos, column, "%s: %s %w", event, record.Excerpt(cell), withDecimalSteps(err))
	}
	return v, nil
}

// number returns NaN for a cell that has none. Unlike count, it reports no fault.
func (t *table) number(cell string) float64 {
	v, err := number.Parse(cell, t.decimal)
	if err != nil {
		return math.NaN()
	}
	return v
}

// wrongWidth returns the error for a row with too many cells or too few.
func (t *table) wrongWidth(s *scanner, pos, cells int) error {
	message := fmt.Sprintf("the row has %s where the table has %d", phrase.Count(cells, "cell"), len(t.names))
	switch {
	case cells < len(t.names) && !bytes.HasSuffix(s.text, newline):
		message += "; it has no line end, so the input is probably cut off"
	case t.gaps != nil:
		message += "; where spaces separate the columns, write NA for an absent count, and quote a cell with spaces"
	case cells > len(t.names) && t.separator == ',':
		message += "; a cell with a comma in it needs quotes"
	}
	return s.errorf(pos, min(cells, len(t.names)), "%s", message)
}

// skips reports whether a row is not data.
func (t *table) skips(cells []string) bool {
	return isBlank(cells) || t.repeatsHeader(cells) || isRemark(cells)
}

// withDecimalSteps offers both decimal marks, if the fault of a number is that its mark is in doubt.
func withDecimalSteps(err error) error {
	if !errors.Is(err, number.ErrAmbiguous) && !errors.Is(err, number.ErrOtherMark) {
		return err
	}
	point := hint.Set("for a decimal point", "--decimal", ".")
	comma := hint.Set("for a decimal comma", "--decimal", ",")
	return hint.With(err, point, comma)
}
