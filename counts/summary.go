package counts

import (
	"math"
	"strings"
)

// A summaryKind is what a row of a table calls itself.
type summaryKind int

const (
	noSummary summaryKind = iota - 1
	totalRow
	meanRow
	statisticRow // cannot be checked against a sum
	summaryKinds
)

func summaryNamed(label Label) summaryKind {
	if v := label.Value; v == "" || len(v) > len("grand total") || !strings.ContainsRune("TtSsGgAaMm", rune(v[0])) {
		return noSummary
	}
	switch strings.TrimSuffix(strings.ToLower(label.Value), ":") {
	case "total", "totals", "grand total", "subtotal", "sum", "summary", "all":
		return totalRow
	case "mean", "average", "avg":
		return meanRow
	case "min", "minimum", "max", "maximum", "median", "stddev", "stdev", "std dev":
		return statisticRow
	}
	return noSummary
}

func (g *group) summaryOf(kind summaryKind) *group {
	if g.claimed == nil {
		g.claimed = &[summaryKinds]*group{}
	}
	if g.claimed[kind] == nil {
		g.claimed[kind] = &group{}
	}
	return g.claimed[kind]
}

// settled returns the group with the rows that only call themselves a summary.
// Where one proves to be the total or the mean, the other statistics are taken at their word.
func (g *group) settled(wall int) *group {
	if g.claimed == nil {
		return g
	}
	rows := 0
	for _, t := range g.tallies {
		rows += t.samples
	}
	var proved [summaryKinds]bool
	proved[totalRow] = rows > 0 && g.isRepeatedBy(g.claimed[totalRow], 1, wall)
	proved[meanRow] = rows > 1 && g.isRepeatedBy(g.claimed[meanRow], float64(rows), wall)
	proved[statisticRow] = proved[totalRow] || proved[meanRow]
	all := &group{labels: g.labels}
	all.merge(g)
	for kind, claimed := range g.claimed {
		if claimed != nil && !proved[kind] {
			all.merge(claimed)
		}
	}
	return all
}

// isRepeatedBy reports whether claimed has the sums of g divided by rows, as a spreadsheet would round them.
func (g *group) isRepeatedBy(claimed *group, rows float64, wall int) bool {
	if claimed == nil {
		return false
	}
	g.high = widened(g.high, len(claimed.high))
	for column := range claimed.high {
		stated, want := claimed.total(column), g.total(column)/rows
		if column != wall && stated != 0 && math.Abs(stated-want) > 1e-5*math.Abs(want) && (rows == 1 || math.Abs(stated-want) > 0.5) {
			return false
		}
	}
	return true
}
