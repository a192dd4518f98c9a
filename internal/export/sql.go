package export

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/graph"
)

// SQLOptions has the fields of catalog.SQLOptions.
type SQLOptions struct {
	Dialect, Table string
	Labels         []string
	Sum            bool
	Periods        []string
}

// PostgreSQL's limits on a name, and on the columns of a result.
const (
	postgresName    = 63
	postgresColumns = 1664
)

// A sqlPrinter puts each shared value in a column of a common table
// expression, one level after the columns that it uses.
type sqlPrinter struct {
	*Program
	SQLOptions
	double string
	names  []string // of the nodes that are columns
	out    strings.Builder
}

// SQL returns one SELECT. NULL is no value.
func SQL(program *Program, opts SQLOptions) (string, error) {
	p := &sqlPrinter{Program: program, SQLOptions: opts, names: make([]string, len(program.Graph.Nodes))}
	p.double = map[string]string{"duckdb": "DOUBLE", "postgres": "DOUBLE PRECISION"}[opts.Dialect]
	levels, inlined := p.assignLevels()
	if err := p.check(levels); err != nil {
		return "", err
	}
	p.printf("-- Metrics of the catalog %s, written by metricc. NULL is no value.\n", oneLine(p.Catalog))
	p.printInputs(levels[0])
	for i, level := range levels[1:] {
		p.printf(",\nmetricc_%d AS (\n  SELECT *", i+1)
		for _, id := range level {
			p.printf(",\n    %s AS %s", p.define(id).text, p.names[id])
		}
		if p.printf("\n  FROM metricc_%d\n", i); inlined > 1e5 && p.Dialect == "postgres" {
			p.printf("  OFFSET 0 -- keeps the planner from copying shared values\n")
		}
		p.printf(")")
	}
	p.printf("\nSELECT")
	for _, label := range p.Labels {
		p.printf("\n  %s,", quoteName(label))
	}
	for i, output := range p.Outputs {
		for _, comment := range output.comments() {
			p.printf("\n  -- %s", oneLine(comment))
		}
		if p.printf("\n  %s AS %s", p.typed(output.Node).text, quoteName(output.Name)); i+1 < len(p.Outputs) {
			p.printf(",")
		}
	}
	if p.printf("\nFROM metricc_%d", len(levels)-1); p.Sum && len(p.Labels) > 0 {
		p.printf("\nORDER BY %s", quoteNames(p.Labels))
	}
	return p.out.String() + ";\n", nil
}

func (p *sqlPrinter) printf(format string, args ...any) { fmt.Fprintf(&p.out, format, args...) }

// assignLevels names the shared nodes. inlined is about how large an output would be without sharing.
func (p *sqlPrinter) assignLevels() (levels [][]graph.ID, inlined float64) {
	var roots []graph.ID
	for _, output := range p.Outputs {
		roots = append(roots, output.Node)
	}
	g, taken := p.Graph, namer{}
	for _, label := range slices.Concat(p.Labels, p.Periods) {
		taken.unique(label)
	}
	repeats := func(n *graph.Node) int { return map[graph.Op]int{graph.Min: 2, graph.Max: 2}[n.Op] }
	named := shared(g, roots, repeats)
	after, size := make([]int, len(g.Nodes)), make([]float64, len(g.Nodes)) // the first level that can use a node
	levels = [][]graph.ID{nil}
	for _, id := range g.Live(roots) {
		n := &g.Nodes[id]
		for _, arg := range n.Operands() {
			after[id], size[id] = max(after[id], after[arg], 1), size[id]+float64(1+repeats(n))*(size[arg]+1)
		}
		if inlined = max(inlined, size[id]); !named[id] {
			continue
		}
		if after[id] == len(levels) {
			levels = append(levels, nil)
		}
		wish := cmp.Or(plainName(p.Names[id]), fmt.Sprint("step_", id))
		p.names[id] = quoteName(taken.unique(wish[:min(len(wish), postgresName-10)]))
		levels[after[id]] = append(levels[after[id]], id)
		after[id]++
	}
	return levels, inlined
}

func (p *sqlPrinter) check(levels [][]graph.ID) error {
	switch {
	case p.double == "":
		return fmt.Errorf("unknown SQL dialect %q; there are duckdb and postgres", p.Dialect)
	case len(p.Outputs) == 0:
		return errors.New("there is no metric to export")
	}
	names := slices.Concat([]string{p.Table}, p.Labels, p.Periods)
	for _, id := range levels[0] {
		names = append(names, p.Columns[p.Graph.Nodes[id].Index])
	}
	for _, output := range p.Outputs {
		if names = append(names, output.Name); p.Dialect == "postgres" && len(output.Name) > postgresName {
			return fmt.Errorf("PostgreSQL would cut the name of the metric %s to %d bytes", output.Name, postgresName)
		}
	}
	for _, name := range names {
		if name == "" || strings.Contains(name, "\x00") {
			return fmt.Errorf("SQL cannot have the name %q", name)
		}
	}
	if columns := len(p.Labels) + max(len(p.Outputs), len(slices.Concat(levels...))); p.Dialect == "postgres" && columns > postgresColumns {
		return fmt.Errorf("the query needs %d columns, and PostgreSQL allows %d; select fewer metrics", columns, postgresColumns)
	}
	return nil
}

// printInputs prints the level that reads the table, and sums it if it must.
func (p *sqlPrinter) printInputs(inputs []graph.ID) {
	from := quoteTable(p.Table)
	read := func(id graph.ID) string {
		return fmt.Sprintf("NULLIF(CAST(%s AS %s), 'NaN')", quoteName(p.Columns[p.Graph.Nodes[id].Index]), p.double)
	}
	isWall := func(id graph.ID) bool { return int(p.Graph.Nodes[id].Index) == p.Wall }
	if p.Sum {
		p.printf("-- Counts are summed first. A sum passes over NULL, so a gap makes it partial.\n")
	}
	p.printf("WITH ")
	if p.Sum && p.Periods != nil && slices.ContainsFunc(inputs, isWall) {
		p.printSelect("metricc_periods", from, p.Periods, inputs, true, func(id graph.ID) string {
			if isWall(id) { // rows of one period ran at the same time
				return "MAX(" + read(id) + ")"
			}
			return "SUM(" + read(id) + ")"
		})
		p.printf(",\n")
		from, read = "metricc_periods", func(id graph.ID) string { return p.names[id] }
	}
	p.printSelect("metricc_0", from, p.Labels, inputs, p.Sum, func(id graph.ID) string {
		if p.Sum {
			return "SUM(" + read(id) + ")"
		}
		return read(id)
	})
}

func (p *sqlPrinter) printSelect(name, from string, labels []string, inputs []graph.ID, grouped bool, value func(graph.ID) string) {
	var columns []string
	for _, label := range labels {
		columns = append(columns, quoteName(label))
	}
	for _, id := range inputs {
		columns = append(columns, value(id)+" AS "+p.names[id])
	}
	if columns == nil {
		columns = []string{map[bool]string{false: "1", true: "COUNT(*)"}[grouped] + " AS one"}
	}
	if p.printf("%s AS (\n  SELECT\n    %s\n  FROM %s\n", name, strings.Join(columns, ",\n    "), from); grouped && len(labels) > 0 {
		p.printf("  GROUP BY %s\n", quoteNames(labels))
	}
	p.printf(")")
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quoteName(name)
	}
	return strings.Join(quoted, ", ")
}

// quoteTable takes plain words with dots between them for a schema and a table, and all else for one name.
func quoteTable(table string) string {
	parts := strings.Split(table, ".")
	if slices.ContainsFunc(parts, func(part string) bool { return part == "" || plainName(part) != part }) {
		return quoteName(table)
	}
	return strings.ReplaceAll(quoteNames(parts), ", ", ".")
}

func isCondition(op graph.Op) bool { return op == graph.Not || op >= graph.Less && op <= graph.Or }

func (p *sqlPrinter) use(id graph.ID) term {
	if p.names[id] != "" {
		return term{p.names[id], atom}
	}
	return p.define(id)
}

func (p *sqlPrinter) number(id graph.ID) term {
	if isCondition(p.Graph.Nodes[id].Op) {
		return atomf("CAST(CAST(%s AS INTEGER) AS %s)", p.use(id).text, p.double)
	}
	return p.use(id)
}

// typed is number for a place where no other operand makes a constant a double.
func (p *sqlPrinter) typed(id graph.ID) term {
	if _, known := p.Graph.Known(id); known {
		return atomf("CAST(%s AS %s)", p.use(id).text, p.double)
	}
	return p.number(id)
}

func (p *sqlPrinter) condition(id graph.ID) string {
	if isCondition(p.Graph.Nodes[id].Op) {
		return p.use(id).atLeast(atom)
	}
	return "(" + p.use(id).text + " = 1)"
}

func (p *sqlPrinter) define(id graph.ID) term {
	n := &p.Graph.Nodes[id]
	a, b := n.Args[0], n.Args[1]
	switch n.Op {
	case graph.Const:
		return constant(n.Value)
	case graph.Absent:
		return atomf("CAST(NULL AS %s)", p.double)
	case graph.Neg:
		return term{"-" + p.number(a).atLeast(atom), loose}
	case graph.Abs:
		return atomf("ABS(%s)", p.number(a).text)
	case graph.Not:
		return term{"NOT " + p.condition(a), loose}
	case graph.Add, graph.Sub, graph.Mul:
		return arithmetic(n.Op, p.number(a), p.number(b))
	case graph.Div:
		if isNonZeroConstant(p.Graph, b) {
			return arithmetic(n.Op, p.number(a), p.number(b))
		}
		return arithmetic(n.Op, p.number(a), atomf("NULLIF(%s, 0)", p.typed(b).text))
	case graph.Min, graph.Max: // LEAST and GREATEST would pass over NULL
		first, second := p.typed(a).text, p.typed(b).text
		if n.Op == graph.Max {
			return atomf("CASE WHEN %[1]s >= %[2]s THEN %[1]s WHEN %[1]s < %[2]s THEN %[2]s END", first, second)
		}
		return atomf("CASE WHEN %[1]s <= %[2]s THEN %[1]s WHEN %[1]s > %[2]s THEN %[2]s END", first, second)
	case graph.And, graph.Or:
		return term{p.condition(a) + map[graph.Op]string{graph.And: " AND ", graph.Or: " OR "}[n.Op] + p.condition(b), loose}
	case graph.Select:
		return atomf("CASE %s WHEN TRUE THEN %s WHEN FALSE THEN %s END", p.condition(a), p.typed(b).text, p.typed(n.Args[2]).text)
	}
	sign := map[graph.Op]string{graph.Less: " < ", graph.LessEq: " <= ", graph.Equal: " = ", graph.NotEqual: " <> "}[n.Op]
	return term{p.number(a).atLeast(sum) + sign + p.number(b).atLeast(sum), loose}
}
