package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
)

// SQLOptions has the fields of catalog.SQLOptions.
type SQLOptions struct {
	Dialect, Table  string
	Labels          []string
	Sum             bool
	Periods, Places []string
	Moment          string
}

// The dialects.
const (
	duckDB   = "duckdb"
	postgres = "postgres"
)

const (
	postgresMaxName    = 63   // in bytes
	postgresMaxColumns = 1664 // of a result

	// maxWish leaves room in a name for the number that makes it unique.
	maxWish = postgresMaxName - 10

	// PostgreSQL's planner copies a column's expression into each place that uses
	// it. Beyond about this many operations, the query tells it not to.
	postgresMaxInlined = 1e5
)

// A sqlPrinter puts each shared value in a column of a common table
// expression, one level after the columns that it uses. Level 0 reads the table.
type sqlPrinter struct {
	*Program
	SQLOptions
	double  string              // the dialect's name for float64
	moment  string              // the quoted name of the column that holds a row's time, or NULL if it has none
	names   []string            // by node, the quoted name of its column, or ""
	levels  [][]graph.ID        // the nodes that each level defines
	weights map[graph.ID]string // for a gauge that is a mean, the quoted name of its number of values
	out     strings.Builder
}

// SQL returns one SELECT that computes the outputs, with NULL for no value.
func SQL(program *Program, opts SQLOptions) (string, error) {
	p := &sqlPrinter{Program: program, SQLOptions: opts, weights: map[graph.ID]string{}}
	switch opts.Dialect {
	case duckDB:
		p.double = "DOUBLE"
	case postgres:
		p.double = "DOUBLE PRECISION"
	default:
		return "", fmt.Errorf("unknown SQL dialect %q; there are duckdb and postgres", opts.Dialect)
	}
	if len(p.Outputs) == 0 {
		return "", errNoOutputs
	}
	p.assignLevels()
	if err := p.check(); err != nil {
		return "", err
	}
	if err := p.checkSum(); err != nil {
		return "", err
	}
	p.printf("-- Metrics of the catalog %s, written by metricc. NULL is no value.\n", oneLine(p.Catalog))
	p.printInputs()
	p.printLevels()
	p.printOutputs()
	return p.out.String(), nil
}

func (p *sqlPrinter) printf(format string, args ...any) { fmt.Fprintf(&p.out, format, args...) }

func (p *sqlPrinter) roots() []graph.ID {
	var roots []graph.ID
	for _, output := range p.Outputs {
		roots = append(roots, output.Node)
	}
	return roots
}

// labelColumns returns the table's columns that the options name. One may come more than once.
func (p *sqlPrinter) labelColumns() []string {
	columns := slices.Concat(p.Labels, p.Periods, p.Places)
	if p.Moment != "" {
		columns = append(columns, p.Moment)
	}
	return columns
}

// inputs returns the nodes that read a column of the table.
func (p *sqlPrinter) inputs() []graph.ID { return p.levels[0] }

// columnOf returns the name of the table's column that an input reads.
func (p *sqlPrinter) columnOf(input graph.ID) string { return p.Columns[p.Graph.Nodes[input].Index] }

func (p *sqlPrinter) isWall(input graph.ID) bool { return int(p.Graph.Nodes[input].Index) == p.Wall }

// assignLevels gives each node that needs a name a column, in the first level that can compute it.
func (p *sqlPrinter) assignLevels() {
	g := p.Graph
	roots := p.roots()
	taken := namer{}
	for _, label := range p.labelColumns() {
		taken.reserve(label)
	}
	p.moment = quoteName(taken.unique("metricc_moment"))
	named := needNames(g, roots, repeatedInSQL)
	p.names = make([]string, len(g.Nodes))
	p.levels = make([][]graph.ID, 1)
	usableFrom := make([]int, len(g.Nodes)) // the first level that can use a node
	for _, id := range g.Live(roots) {
		level := 0
		for _, arg := range g.Nodes[id].Operands() {
			level = max(level, usableFrom[arg], 1) // level 0 computes nothing
		}
		if !named[id] {
			usableFrom[id] = level
			continue
		}
		if level == len(p.levels) {
			p.levels = append(p.levels, nil)
		}
		p.levels[level] = append(p.levels[level], id)
		usableFrom[id] = level + 1

		wish := cmp.Or(phrase.Underscored(p.Names[id]), stepName(id))
		if len(wish) > maxWish {
			wish = wish[:maxWish]
		}
		p.names[id] = quoteName(taken.unique(wish))
	}
	for _, id := range p.inputs() {
		if p.ruleOf(id) == model.GaugeMean {
			p.weights[id] = quoteName(taken.unique("metricc_values"))
		}
	}
}

// inlinedSize estimates the operations in the largest output, if no value were shared.
func (p *sqlPrinter) inlinedSize() float64 {
	sizes := make([]float64, len(p.Graph.Nodes)) // they can grow exponentially, past any integer
	for _, id := range p.Graph.Live(p.roots()) {
		n := &p.Graph.Nodes[id]
		copies := float64(copiesInSQL(n.Op))
		for _, arg := range n.Operands() {
			sizes[id] += copies * (sizes[arg] + 1)
		}
	}
	return slices.Max(sizes)
}

// check refuses names and sizes that the dialect cannot take.
func (p *sqlPrinter) check() error {
	names := slices.Concat([]string{p.Table}, p.labelColumns())
	for _, id := range p.inputs() {
		names = append(names, p.columnOf(id))
	}
	for _, output := range p.Outputs {
		if p.Dialect == postgres && len(output.Name) > postgresMaxName {
			return fmt.Errorf("PostgreSQL would cut the name of the metric %s to %d bytes",
				output.Name, postgresMaxName)
		}
		names = append(names, output.Name)
	}
	for _, name := range names {
		if name == "" || strings.Contains(name, "\x00") {
			return fmt.Errorf("SQL cannot have the name %q", name)
		}
	}
	// The last level carries the columns of all those before it.
	lastLevelColumns := len(slices.Concat(p.levels...))
	columns := len(p.Labels) + max(len(p.Outputs), lastLevelColumns)
	if p.Dialect == postgres && columns > postgresMaxColumns {
		return fmt.Errorf("the query needs %d columns, and PostgreSQL allows %d; select fewer metrics",
			columns, postgresMaxColumns)
	}
	return nil
}

// printLevels prints the levels after the first. Each adds its columns to those of the one before.
func (p *sqlPrinter) printLevels() {
	forbidInlining := p.Dialect == postgres && p.inlinedSize() > postgresMaxInlined
	for level := 1; level < len(p.levels); level++ {
		p.printf(",\nmetricc_%d AS (\n  SELECT *", level)
		for _, id := range p.levels[level] {
			p.printf(",\n    %s AS %s", p.define(id).text, p.names[id])
		}
		p.printf("\n  FROM metricc_%d\n", level-1)
		if forbidInlining {
			p.printf("  OFFSET 0 -- keeps the planner from copying shared values\n")
		}
		p.printf(")")
	}
}

// printOutputs prints the final SELECT: the labels, and then the metrics.
func (p *sqlPrinter) printOutputs() {
	p.printf("\nSELECT")
	for _, label := range p.Labels {
		p.printf("\n  %s,", quoteName(label))
	}
	for i, output := range p.Outputs {
		if i > 0 {
			p.printf(",")
		}
		for _, comment := range output.comments() {
			p.printf("\n  -- %s", oneLine(comment))
		}
		p.printf("\n  %s AS %s", p.typed(output.Node).text, quoteName(output.Name))
	}
	p.printf("\nFROM metricc_%d", len(p.levels)-1)
	if p.Sum && len(p.Labels) > 0 {
		p.printf("\nORDER BY %s", strings.Join(quoteNames(p.Labels), ", "))
	}
	p.printf(";\n")
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteNames(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quoteName(name)
	}
	return quoted
}

// quoteTable quotes each part of schema.table if all the parts are plain words.
// Anything else, such as the path of a file, is one name.
func quoteTable(table string) string {
	parts := strings.Split(table, ".")
	for _, part := range parts {
		if part == "" || phrase.Underscored(part) != part {
			return quoteName(table)
		}
	}
	return strings.Join(quoteNames(parts), ".")
}
