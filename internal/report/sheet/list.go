package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/notation"
)

// ValueTitle is the title of the column of numbers in a list of one sample.
const ValueTitle = "Value"

const deepestIndent = 12

// The ranks of the sacrifices in a list. The last is made first. The rank of
// a sample is its place, so the samples go after these, and the first one stays.
// A sample that gives way is not lost: a terminal shows it in a further list below.
const (
	spareUnits = 100 + iota
	spareBars
	spareNames
)

// The columns that a list of metrics has, beside those of numbers.
var (
	titlesColumn = Column{Title: "Metric", Share: 0.5}
	namesColumn  = Column{Title: "Name", Share: 1, Drop: Sacrifice{Rank: spareNames, What: "the metrics' names"}}
)

func unitsColumn(rank int) Column {
	return Column{Title: "Unit", Share: 1, Drop: Sacrifice{Rank: rank, What: "the units"}}
}

// list fills the sheet with a table for each section, which has a row for each metric and a column for each sample.
func (l Layout) list(s *Sheet, rows []*analysis.Row) {
	s.IsList = true
	overall, rows := l.cutOverall(rows)
	if overall != nil {
		s.Overall = l.overallTable(s, overall)
	}
	s.Tables = l.sectionTables(s, rows, func(index int) bool { return !isOnlyOverall(overall, rows, index) })
	if s.Tables == nil {
		return
	}
	if len(rows) == 1 {
		s.Title = label.Describe(rows[0].Labels)
	}
	markListHeads(s.Tables)
}

// sectionTables returns the tables that have a row, of the metrics whose indexes are kept.
func (l Layout) sectionTables(s *Sheet, rows []*analysis.Row, keeps func(index int) bool) []*Table {
	names := l.sampleNames(rows)
	columns := []Column{titlesColumn}
	for place, name := range names {
		columns = append(columns, Column{Title: name, Numeric: true, Drop: Sacrifice{Rank: place, What: name}})
	}
	units := unitsColumn(spareUnits)
	units.Abridge = Sacrifice{Rank: spareBars, What: "the bars"}
	columns = append(columns, units, namesColumn)

	var tables []*Table
	for _, section := range l.Header.Sections() {
		list := sectionList{
			layout:  l,
			sheet:   s,
			section: section,
			samples: rows,
			keeps:   keeps,
			table:   &Table{Title: section.Title, Columns: columns},
		}
		list.addAdvice(names)
		list.addNodes(section.Roots, 0)
		if list.table.Rows != nil {
			tables = append(tables, list.table)
		}
	}
	return tables
}

// sampleNames returns the title of each sample's column.
func (l Layout) sampleNames(rows []*analysis.Row) []string {
	if len(rows) == 1 {
		return []string{ValueTitle}
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		values := LabelValues(row.Labels)
		switch {
		case values != "":
			names[i] = values
		case len(l.Header.Labels) == 0:
			names[i] = "row " + strconv.Itoa(i+1)
		default:
			names[i] = "the rest"
		}
	}
	return names
}

// A sectionList builds the table of one section.
type sectionList struct {
	layout  Layout
	sheet   *Sheet
	section *analysis.Section
	samples []*analysis.Row
	keeps   func(index int) bool
	table   *Table
	path    []*analysis.Node // to the bottleneck, if there is only one sample
}

func (b *sectionList) addAdvice(sampleNames []string) {
	header := b.layout.Header
	for i, sample := range b.samples {
		bottleneck := header.Diagnose(b.section, sample)
		if len(bottleneck.Path) == 0 {
			continue
		}
		name := sampleNames[i]
		if len(b.samples) == 1 {
			name = ""
			b.path = bottleneck.Path
		}
		b.sheet.Advice = append(b.sheet.Advice, Advice(header, bottleneck, sample.Results, name))
	}
}

// Advice describes a bottleneck, whose path must not be empty, and says what to try. The sample's name may be "".
func Advice(header *analysis.Header, bottleneck analysis.Bottleneck, results []catalog.Result, sample string) string {
	lead := "Bottleneck"
	if sample != "" {
		lead += " of " + sample
	}
	advice := bottleneck.Advice
	if bottleneck.Doubt != "" {
		lead += " (uncertain)"
		advice = "It is uncertain because " + bottleneck.Doubt + ". " + advice
	}
	var titles []string
	for _, node := range bottleneck.Path {
		titles = append(titles, titleOf(&header.Metrics[node.Index]))
	}
	deepest := bottleneck.Path[len(bottleneck.Path)-1]
	metric := &header.Metrics[deepest.Index]
	value := notation.Scaled(metric, results[deepest.Index].Value)
	if metric.Unit == "%" {
		value += "%"
	} else {
		value = spaced(value, notation.RestOfUnit(metric))
	}
	return phrase.OneLine(fmt.Sprintf("%s: %s (%s). %s", lead, strings.Join(titles, " › "), value, advice))
}

// addNodes adds a row for each node, with those of its children after it.
func (b *sectionList) addNodes(nodes []*analysis.Node, depth int) {
	for _, node := range nodes {
		if b.keeps(node.Index) {
			b.table.Rows = append(b.table.Rows, b.row(node, depth))
		}
		b.addNodes(node.Children, depth+1)
	}
}

func (b *sectionList) row(node *analysis.Node, depth int) []Cell {
	metric := &b.layout.Header.Metrics[node.Index]
	title := Cell{Text: titleOf(metric), Indent: min(depth, deepestIndent)}
	b.sheet.shareScaleOfRows(metric, b.samples, node.Index)
	var values []Cell
	for _, sample := range b.samples {
		values = append(values, b.sheet.rowCell(metric, sample, node.Index))
	}
	unit := Cell{Text: notation.RestOfUnit(metric), Style: Dim}
	name := Cell{Style: Dim}
	if metric.Title != "" { // otherwise the first cell has the name
		name.Text = phrase.Printable(metric.Name)
	}

	// The unit's cell has room to say more about one sample, but not about several.
	if len(b.samples) == 1 {
		result := &b.samples[0].Results[node.Index]
		switch {
		case b.section.IsTree && metric.Unit == "%":
			unit = b.barCell(node, result)
		case result.Flagged:
			unit = Cell{Text: spaced(unit.Text, "▲"), Style: Bad}
			values[0].Notes = append(values[0].Notes, b.flagFootnote(metric))
		}
	}
	return slices.Concat([]Cell{title}, values, []Cell{unit, name})
}

// flagFootnote returns the number of a footnote that says why a metric is flagged.
func (b *sectionList) flagFootnote(metric *catalog.Metric) int {
	reason := fmt.Sprintf("flagged, as %s. %s", metric.Threshold, metric.Advice)
	reason = strings.TrimSuffix(reason, ". ")
	return b.sheet.footnote(reason, reason)
}

// barCell draws a percentage in a tree, with an arrow if it is on the path to the bottleneck.
func (b *sectionList) barCell(node *analysis.Node, result *catalog.Result) Cell {
	if note.Has(result.Notes, note.OutOfRange) {
		return Cell{Text: "out of range", Style: Dim}
	}
	cell := Cell{Text: "%", Brief: "%", Style: Dim}
	if !math.IsNaN(result.Value) {
		cell.Text = bar(result.Value, b.layout.barWidth())
		cell.Style = Plain
	}
	isOnPath := slices.Contains(b.path, node)
	isBottleneck := isOnPath && node == b.path[len(b.path)-1]
	switch {
	case isBottleneck:
		cell.Text += " ◀ bottleneck"
		cell.Brief += " ◀"
	case isOnPath:
		cell.Text += " ◀"
		cell.Brief += " ◀"
	case result.Flagged:
		cell.Text += " ▲"
		cell.Brief += " ▲"
		b.sheet.hasFlag = true
	}
	if result.Flagged {
		cell.Style = Bad
	}
	return cell
}

// barWidth returns the columns of a bar of 100%.
func (l Layout) barWidth() int {
	const (
		usual        = 20
		wideTerminal = 100
	)
	if l.Width > 0 && l.Width < wideTerminal {
		return usual / 2
	}
	return usual
}

// bar draws a percentage in block characters, to an eighth of a column.
func bar(percent float64, fullWidth int) string {
	partBlocks := [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	fraction := min(max(percent, 0), 100) / 100
	eighths := int(math.Round(fraction * float64(fullWidth*8)))
	return strings.Repeat("█", eighths/8) + partBlocks[eighths%8]
}
