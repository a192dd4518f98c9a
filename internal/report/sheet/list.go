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
)

// ValueTitle is the title of the column of numbers in a list of one sample.
const ValueTitle = "Value"

const deepestIndent = 12

// list fills the sheet with a table for each section, which has a row for each metric and a column for each sample.
func (l Layout) list(s *Sheet, rows []*analysis.Row) {
	s.IsList = true
	if len(rows) == 1 {
		s.Title = label.Describe(rows[0].Labels)
	}
	names := l.sampleNames(rows)
	columns := []Column{{Title: "Metric"}}
	for _, name := range names {
		columns = append(columns, Column{Title: name, Numeric: true})
	}
	columns = append(columns, Column{Title: "Unit"}, Column{Title: "Name"})

	for _, section := range l.Header.Sections() {
		list := sectionList{
			layout:  l,
			sheet:   s,
			section: section,
			samples: rows,
			table:   &Table{Title: section.Title, Columns: columns},
		}
		list.addAdvice(names)
		list.addNodes(section.Roots, 0)
		s.Tables = append(s.Tables, list.table)
	}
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
		titles = append(titles, Title(&header.Metrics[node.Index]))
	}
	deepest := bottleneck.Path[len(bottleneck.Path)-1]
	metric := &header.Metrics[deepest.Index]
	value := Number(metric, results[deepest.Index].Value)
	if metric.Unit == "%" {
		value += "%"
	} else {
		value = strings.TrimSpace(value + " " + Unit(metric))
	}
	return phrase.OneLine(fmt.Sprintf("%s: %s (%s). %s", lead, strings.Join(titles, " › "), value, advice))
}

// addNodes adds a row for each node, with those of its children after it.
func (b *sectionList) addNodes(nodes []*analysis.Node, depth int) {
	for _, node := range nodes {
		b.table.Rows = append(b.table.Rows, b.row(node, depth))
		b.addNodes(node.Children, depth+1)
	}
}

func (b *sectionList) row(node *analysis.Node, depth int) []Cell {
	metric := &b.layout.Header.Metrics[node.Index]
	title := Cell{Text: Title(metric), Indent: min(depth, deepestIndent)}
	var values []Cell
	for _, sample := range b.samples {
		values = append(values, b.sheet.rowCell(metric, sample, node.Index))
	}
	unit := Cell{Text: Unit(metric), Style: Dim}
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
			unit = Cell{Text: strings.TrimSpace(unit.Text + " ▲"), Style: Bad}
			values[0].Marks = spreadMark(b.samples[0], node.Index) + stdErrMark(result) + b.flaggedMarks(metric, result)
		}
	}
	return slices.Concat([]Cell{title}, values, []Cell{unit, name})
}

// flaggedMarks refers to a result's footnotes, and to one more that says why it is flagged.
func (b *sectionList) flaggedMarks(metric *catalog.Metric, result *catalog.Result) string {
	reason := fmt.Sprintf("flagged, as %s. %s", metric.Threshold, metric.Advice)
	reason = strings.TrimSuffix(reason, ". ")
	numbers := b.sheet.resultFootnotes(result)
	numbers = append(numbers, b.sheet.footnote(reason, reason))
	return marks(numbers)
}

// barCell draws a percentage in a tree, with an arrow if it is on the path to the bottleneck.
func (b *sectionList) barCell(node *analysis.Node, result *catalog.Result) Cell {
	if note.Has(result.Notes, note.OutOfRange) {
		return Cell{Text: "out of range", Style: Dim}
	}
	cell := Cell{Text: "%", Style: Dim}
	if !math.IsNaN(result.Value) && !b.layout.Pictured {
		cell = Cell{Text: bar(result.Value)}
	}
	isOnPath := slices.Contains(b.path, node)
	isBottleneck := isOnPath && node == b.path[len(b.path)-1]
	switch {
	case isBottleneck && !b.layout.Pictured:
		cell.Text += " ◀ bottleneck"
	case isOnPath:
		cell.Text += " ◀"
	case result.Flagged:
		cell.Text += " ▲"
		b.sheet.hasFlag = true
	}
	if result.Flagged {
		cell.Style = Bad
	}
	return cell
}

// bar draws a percentage in block characters, to an eighth of a column.
func bar(percent float64) string {
	const fullWidth = 20 // columns
	partBlocks := [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	fraction := min(max(percent, 0), 100) / 100
	eighths := int(math.Round(fraction * (fullWidth * 8)))
	return strings.Repeat("█", eighths/8) + partBlocks[eighths%8]
}
