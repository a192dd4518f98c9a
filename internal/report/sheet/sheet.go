// Package sheet lays a result out for people, in no format yet.
//
// A [Sheet] is tables of rounded numbers, with numbered footnotes for their
// caveats. One sample, or a few, make a list that has a row for each metric,
// under the titles of the groups. More samples make a table that has a row for
// each, and columns for the headline metrics. The numbers of a metric share a scale,
// and a footnote that they all have is marked in their head.
package sheet

import (
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/notation"
)

// A Style says how a cell stands out.
type Style string

// The styles.
const (
	Plain Style = ""
	Dim   Style = "dim"
	Bold  Style = "bold"
	Bad   Style = "bad"
	Good  Style = "good"
)

// A Cell is one entry of a table. Its text has no control characters.
type Cell struct {
	Text   string
	Symbol string // the scale of a number, such as "ms" or "G"
	Spread string // what follows a number, such as "± 0.2" or "▲"
	Notes  []int  // the numbers of its footnotes
	Brief  string // takes the place of the text, in a column that is abridged; "" if the text is brief
	Style  Style
	Indent int // the depth in a tree
}

// Shown returns the text with its symbol.
func (c *Cell) Shown() string { return spaced(c.Text, c.Symbol) }

// Marks returns what follows the text, as in "± 0.2 [1,2]".
func (c *Cell) Marks() string { return spaced(c.Spread, Marks(c.Notes)) }

// A Column is the heading of one column, and says how the column gives way on a narrow terminal.
type Column struct {
	Title   string
	Unit    string
	Notes   []int // the footnotes of all its values
	Numeric bool

	Drop    Sacrifice // of the whole column
	Abridge Sacrifice // of a part of it: its numbers lose their Spread, and its texts become Brief
	IsLabel bool      // it stays if the other labels would not tell the rows apart
	Share   float64   // the fraction of the width that it gets before any sacrifice; 0 for the usual one
	Wraps   bool      // it is prose, which goes on in further lines. Other texts are shortened.
}

// A Sacrifice is something that is left out if the terminal is too narrow for the table.
type Sacrifice struct {
	Rank int    // the highest is made first, and 0 never
	What string // for the remark on what had no room, such as "the units"
}

// A Table has one cell for each column in each row.
type Table struct {
	Title      string
	Columns    []Column
	Rows       [][]Cell
	Total      [][]Cell // the rows to show last
	HasNewHead bool     // it is a later part of a table, to which the head before no longer applies
}

// A Sheet is a whole report. The zero value is an empty one.
type Sheet struct {
	Verdict *Verdict // opens a comparison; nil for other results
	Title   string
	Overall *Table   // the metrics of the whole run, such as elapsed time, which open a list; or nil
	Tables  []*Table // all with the same columns
	Folded  *Table   // the unchanged rows of a comparison, under a title that counts them; or nil
	IsList  bool     // the rows are metrics, and each sample has a column
	Advice  []string // a sentence for each bottleneck
	Notes   []string // the footnotes; the first has the number 1
	Remarks []string

	noteNumbers map[string]int
	coverages   []*coverageRange // one for each footnote on multiplexing
	hasFlag     bool             // a ▲ needs explaining
	hasStdErr   bool             // and so does a ±
	scales      notation.Scales
}

// A Layout makes sheets of the rows that belong to one header.
type Layout struct {
	Header *analysis.Header
	Width  int // of the terminal in columns, or 0 for no limit
}

// Sheet lays out a whole result, as a list or as a table.
func (l Layout) Sheet(rows []*analysis.Row, footer analysis.Footer) *Sheet {
	s := &Sheet{}
	if l.suitsList(rows, footer) {
		l.list(s, rows)
		s.addRemarks(footer, 0)
		return s
	}
	samples := l.NewSampleTable(s)
	table := samples.Part(rows)
	table.Total = samples.End(footer).Total
	new(Heads).Mark(table)
	s.Tables = []*Table{table}
	return s
}

func (l Layout) suitsList(rows []*analysis.Row, footer analysis.Footer) bool {
	const maxSideBySide = 4
	h := l.Header
	if len(rows) == 0 || h.Moment != "" {
		return false
	}
	isPartOfProfile := h.Profile && rows[0].Labels != nil
	if len(rows) == 1 && footer.LeftOut == 0 && !isPartOfProfile {
		return true
	}
	isRanking := h.Profile || h.SortedBy != ""
	return len(rows) <= maxSideBySide && !isRanking && len(h.Metrics) > maxTableMetrics
}

// addRemarks says what the tables leave unsaid. Call it after the last cell is made.
func (s *Sheet) addRemarks(footer analysis.Footer, hiddenMetrics int) {
	if s.hasStdErr {
		s.Remarks = append(s.Remarks, "± is the standard error, taking the errors of the counts as independent.")
	}
	if s.hasFlag {
		s.Remarks = append(s.Remarks, "▲ marks a value that is past its threshold.")
	}
	if footer.LeftOut > 0 {
		leftOut := phrase.Count(footer.LeftOut, "more row")
		s.Remarks = append(s.Remarks, leftOut+" left out; --top 0 shows all.")
	}
	if hiddenMetrics > 0 {
		hidden := phrase.Count(hiddenMetrics, "more metric")
		s.Remarks = append(s.Remarks, hidden+" not shown; see -m, -g, --total or --format csv.")
	}
	s.Remarks = append(s.Remarks, footer.Remarks...)
}
