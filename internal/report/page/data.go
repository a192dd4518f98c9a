package page

import (
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/sheet"
)

// data is what the script draws. Its text is printable, and a metric is known by its index.
type data struct {
	Title   string   `json:"title"`
	Inputs  []string `json:"inputs"`
	Catalog string   `json:"catalog"` // with its version
	Flags   []string `json:"flags,omitempty"`

	Warnings []string `json:"warnings,omitempty"` // what went to standard error
	Remarks  []string `json:"remarks,omitempty"`  // what the text output says under its table, and what the page lacks

	Metrics   []metric  `json:"metrics"`
	Lacking   []metric  `json:"lacking,omitempty"`
	Sections  []section `json:"sections"`
	Headline  []int     `json:"headline"` // the metrics that a table shows at first
	SortedBy  int       `json:"sortedBy"` // or -1
	IsProfile bool      `json:"isProfile"`

	IsInclusive bool `json:"isInclusive,omitempty"` // a row's cost has that of what it calls

	// These say that the table of rows lacks some, which the totals have.
	IsCutByTop  bool `json:"isCutByTop,omitempty"`
	IsCutByRoom bool `json:"isCutByRoom,omitempty"`

	WhyNoTotals string   `json:"whyNoTotals,omitempty"`
	KeptApart   []string `json:"keptApart,omitempty"` // the labels that no total may mix

	*glossary
	Tables     map[string]*table `json:"tables"`
	Timeline   *timeline         `json:"timeline,omitempty"`
	Calls      *calls            `json:"calls,omitempty"`
	Comparison *comparison       `json:"comparison,omitempty"`
}

// The names of the tables.
const (
	rowsTable    = "rows"
	totalsTable  = "totals"
	seriesTable  = "series"  // the total of each series
	momentsTable = "moments" // the total of each moment
	framesTable  = "frames"
	edgesTable   = "edges"
	oldTable     = "old"
	newTable     = "new"
)

type metric struct {
	Name        string   `json:"name"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Unit        string   `json:"unit,omitempty"`
	Formulas    []string `json:"formulas,omitempty"`
	Threshold   string   `json:"threshold,omitempty"`
	Advice      string   `json:"advice,omitempty"`
	Source      string   `json:"source,omitempty"`
	Better      string   `json:"better,omitempty"`
	IsAdditive  bool     `json:"isAdditive,omitempty"`
	IsTreeRoot  bool     `json:"isTreeRoot,omitempty"`
	Missing     []string `json:"missing,omitempty"`
}

type section struct {
	Title   string   `json:"title"`
	IsTree  bool     `json:"isTree"`
	Roots   []node   `json:"roots"`
	Lacking []string `json:"lacking,omitempty"` // the names of further roots
}

type node struct {
	Metric   int    `json:"metric"`
	Children []node `json:"children,omitempty"`
}

// newData fills in all that the header and the journal give. The journal may be nil.
func newData(h *analysis.Header, journal *Journal, g *glossary) *data {
	d := &data{
		Inputs:      phrase.EachPrintable(h.Inputs),
		Catalog:     catalogName(h.Catalog, h.Version),
		Metrics:     describeMetrics(h.Metrics),
		Lacking:     describeMetrics(h.Lacking),
		Headline:    headline(h),
		SortedBy:    slices.IndexFunc(h.Metrics, func(m catalog.Metric) bool { return m.Name == h.SortedBy }),
		IsProfile:   h.Profile,
		IsInclusive: h.WhyNoTotals == analysis.OverlapsReason,
		WhyNoTotals: h.WhyNoTotals,
		glossary:    g,
		Tables:      map[string]*table{},
	}
	d.Title = phrase.List(d.Inputs)
	if d.Title == "" {
		d.Title = "Metrics"
	}
	if journal != nil {
		d.Flags = phrase.EachPrintable(journal.Flags)
		d.Warnings = journal.Remarks()
	}
	for _, name := range h.Labels {
		if label.KeepsApart(name) {
			d.KeptApart = append(d.KeptApart, phrase.Printable(name))
		}
	}
	d.Sections = []section{}
	for _, s := range g.sections {
		described := section{Title: s.Title, IsTree: s.IsTree, Roots: describeNodes(s.Roots)}
		for _, lacking := range s.Lacking {
			described.Lacking = append(described.Lacking, phrase.Printable(lacking.Name))
		}
		d.Sections = append(d.Sections, described)
	}
	return d
}

func catalogName(name, version string) string {
	return phrase.Printable(strings.TrimSpace(name + " " + version))
}

func describeMetrics(metrics []catalog.Metric) []metric {
	described := make([]metric, len(metrics))
	for i, m := range metrics {
		described[i] = metric{
			Name:        phrase.Printable(m.Name),
			Title:       phrase.OneLine(m.Title),
			Description: phrase.OneLine(m.Description),
			Unit:        phrase.Printable(m.Unit),
			Formulas:    phrase.EachPrintable(m.Formulas),
			Threshold:   phrase.Printable(m.Threshold),
			Advice:      phrase.OneLine(m.Advice),
			Source:      phrase.OneLine(m.Source),
			Better:      m.Better,
			IsAdditive:  m.Additive,
			IsTreeRoot:  analysis.IsTopDownRoot(&m),
			Missing:     phrase.EachPrintable(m.Missing),
		}
	}
	return described
}

func describeNodes(nodes []*analysis.Node) []node {
	var described []node
	for _, n := range nodes {
		described = append(described, node{Metric: n.Index, Children: describeNodes(n.Children)})
	}
	return described
}

// headline returns the metrics that the text output would give a column, however wide the terminal is.
func headline(h *analysis.Header) []int {
	return list.OrEmpty(sheet.Layout{Header: h}.Headline())
}
