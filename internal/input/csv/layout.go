package csv

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/record"
)

const (
	separators = ",;\t|^"
	titleRows  = 60   // how far down the header may be
	sampleRows = 1000 // how many rows decide what each column holds

	// noColumn stands in for the index of a column that a table does not have.
	noColumn = -1
)

// A certainty says how clearly a layout names events. A higher one wins.
type certainty int

const (
	noTable     certainty = iota
	anyNumbers            // there are names above numbers
	eventCells            // a column has known events
	eventHeader           // a column is headed "event"
	knownHeader           // the header has one known event
	plainHeader           // the header has "event" and "value", or several known events
)

// A layout says where a table is, and whether it is wide or long.
type layout struct {
	separator   byte
	header      []string // nil if there is none
	bareWidth   int      // of a table without a header
	firstLine   int      // of the data
	eventColumn int      // of a long table; noColumn for a wide one
	rows        []row    // a sample of the data
	certainty   certainty
	fromVTune   bool
	comments    commentRule
	gaps        *gapRule // of a table that is aligned with spaces, or nil
}

func (l *layout) isWide() bool { return l.eventColumn == noColumn }

func (l *layout) width() int {
	if l.header == nil {
		return l.bareWidth
	}
	return len(l.header)
}

// beats reports whether l is the better reading of one input. other may be nil.
func (l *layout) beats(other *layout) bool {
	switch {
	case other == nil:
		return true
	case l.certainty != other.certainty:
		return l.certainty > other.certainty
	}
	return l.width() > other.width()
}

// findLayout looks for a table in the head of an input, and returns nil if there is none.
func findLayout(head string, ctx *record.Context) *layout {
	var best *layout
	for _, separator := range []byte(separators) {
		if best != nil && strings.IndexByte(head, separator) < 0 {
			continue
		}
		l := findHeaderAmongComments(scanRows(head, separator, titleRows), ctx)
		if l != nil && l.beats(best) {
			l.separator = separator
			best = l
		}
	}
	if best == nil {
		return nil
	}
	best.takeSample(head, ctx)
	return best
}

// takeSample fills l.rows with the first rows of data, and decides what a comment is.
func (l *layout) takeSample(head string, ctx *record.Context) {
	width := l.width()
	rows := slices.DeleteFunc(scanRows(head, l.separator, sampleRows), func(r row) bool { return r.line < l.firstLine })
	startsWithLabel := l.eventColumn != 0 && (l.header == nil || !ctx.Knows(l.header[0]))
	l.comments = commentRule{
		separator: l.separator,
		width:     width,
		numbered:  startsWithLabel && !slices.ContainsFunc(rows, startsWithDigit),
	}
	l.comments.tagged = startsWithLabel && l.comments.areAllTagged(rows)
	l.rows = rows[:0]
	for _, r := range rows {
		switch {
		case l.comments.isComment(r.marked):
			l.comments.notice(r)
		case !isRemark(r.cells):
			l.rows = append(l.rows, r)
		}
	}
}

// checkWidth returns an error if a line of head has more cells than the limit on columns.
func checkWidth(head string) error {
	for line := range strings.Lines(head) {
		if len(line) <= record.MaxColumns {
			continue
		}
		for _, separator := range separators {
			cells := strings.Count(line, string(separator)) + 1
			if err := record.CheckSize(0, cells); err != nil {
				return err
			}
		}
	}
	return nil
}

// findHeader tries each row as the start of the table. It returns the first of the most certain layouts, or nil.
func findHeader(rows []row, ctx *record.Context) *layout {
	var best *layout
	for i, r := range rows {
		// Once there is a header, a row with numbers is its data.
		if best != nil && best.certainty >= eventHeader && anyCount(r.cells) {
			break
		}
		known := knownColumns(r.cells, ctx)
		if best != nil && best.isContinuedBy(r, known) {
			break
		}
		l := layoutAt(rows, i, known, ctx)
		if l.certainty != noTable && (best == nil || l.certainty > best.certainty) {
			best = l
		}
	}
	return best
}

// knownColumns returns the indexes of the cells that name known events.
func knownColumns(cells []string, ctx *record.Context) []int {
	var known []int
	for column, cell := range cells {
		if isVTuneEvent(cell) || !isCount(cell) && namesKnownEvent(cell, ctx) {
			known = append(known, column)
		}
	}
	return known
}

// isContinuedBy reports whether r is a further event of a long table, whatever stands beside that event.
func (l *layout) isContinuedBy(r row, known []int) bool {
	return len(known) == 1 && known[0] == l.eventColumn && len(r.cells) == l.width()
}

// layoutAt returns the layout that rows[i] is evidence for. known has the columns of that row's known events.
func layoutAt(rows []row, i int, known []int, ctx *record.Context) *layout {
	cells := rows[i].cells
	l := &layout{header: cells, firstLine: rows[i].nextLine, rows: rows[i+1:], eventColumn: noColumn}
	var below []string
	if len(l.rows) > 0 {
		below = l.rows[0].cells
	}
	eventColumn := slices.IndexFunc(cells, namesEvents)
	onlyNames := !anyCount(cells)

	switch {
	case len(known) == 0 && eventColumn >= 0 && len(cells) > 1:
		l.eventColumn = eventColumn
		l.certainty = eventHeader
		if slices.ContainsFunc(cells, namesValues) {
			l.certainty = plainHeader
		}
	case onlyNames && len(known) > 1:
		l.certainty = plainHeader
	case onlyNames && len(known) == 1 && isEventWithoutCounts(cells, below, known[0], ctx):
		return aroundEvent(rows, i, known[0])
	case onlyNames && len(known) == 1 && strings.HasSuffix(cells[known[0]], ":"):
		// It is a line of a banner, such as "CPU clock:" and a frequency.
	case onlyNames && len(known) == 1:
		l.certainty = knownHeader
		if len(cells) == 1 && len(below) > 1 {
			l.certainty = anyNumbers // it is a title, or the separator is wrong
		}
	case len(known) == 1 && !anyCount(cells[:known[0]]): // so its counts follow the event
		return aroundEvent(rows, i, known[0])
	case onlyNames && len(cells) > 1 && len(below) == len(cells) && anyCount(below):
		l.certainty = anyNumbers
	}
	return l
}

// isEventWithoutCounts reports whether a row with one known event and no number is data, and not a header.
func isEventWithoutCounts(cells, below []string, column int, ctx *record.Context) bool {
	hasEventBelow := len(below) == len(cells) && anyCount(below[column+1:]) && ctx.Knows(below[column])
	return hasEventBelow || standInForCounts(cells[column+1:])
}

// aroundEvent returns the long table that has a known event in rows[i].
// It climbs past rows of unknown events to the header, if there is one.
func aroundEvent(rows []row, i, column int) *layout {
	l := &layout{eventColumn: column, certainty: eventCells, bareWidth: len(rows[i].cells)}
	for i > 0 && len(rows[i-1].cells) == len(rows[i].cells) {
		above := rows[i-1].cells
		isData := above[column] != "" && (anyCount(above) || standInForCounts(above[column+1:]))
		if !isData {
			if !isBlank(above[1:]) { // otherwise it is a title
				l.header = above
			}
			break
		}
		i--
	}
	l.rows = rows[i:]
	l.firstLine = rows[i].line
	return l
}
