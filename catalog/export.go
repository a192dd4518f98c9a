package catalog

import (
	"cmp"
	"time"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/export"
	"example.com/metricc.git/internal/graph"
)

// SQLOptions describe a table that has a column for each of a program's columns.
type SQLOptions struct {
	Dialect, Table string   // "duckdb" or "postgres"; a name, or schema.name
	Labels         []string // further columns, which come first in the result
	Sum            bool     // add up the rows that have equal Labels, and then compute
	// Periods matters to a Sum over rows that ran at the same time, as those of
	// several CPUs do. It names the columns that are equal for such rows, Labels
	// among them, so that their elapsed time counts once. If it is nil, the
	// elapsed times of all rows are added up.
	Periods []string
	// Places and Moment say more about the rows of one period, which is then
	// typically one run. Rows that have a value in the column Moment count each
	// value once, with its longest elapsed time. The others are added up where they
	// are equal in the columns Places, and the largest of those sums counts. With
	// either of these, Periods need not repeat Labels.
	Places []string
	Moment string
}

// SQL returns a SELECT that computes the program's metrics, with NULL for no
// value. It fails, naming the cause, if the dialect cannot express them.
func (p *Program) SQL(opts SQLOptions) (string, error) {
	return export.SQL(p.exported(), export.SQLOptions(opts))
}

// PrometheusOptions describe counter series that have a program's columns as
// the values of one label. The zero value gives one total.
type PrometheusOptions struct {
	Series, EventLabel string            // "perf_events_total" and "event" if ""
	By                 []string          // the labels that the results keep
	Match              map[string]string // labels that a series must have
	Window             time.Duration     // over which counts are taken; 5 minutes if 0
	Alerts             bool              // add an alerting rule for each threshold
}

// PrometheusRules returns a rule file that records the program's metrics. Their
// counts are the increases over the window, which is also their elapsed time.
// A comment names each counter that has a width, since Prometheus takes a wrap for a reset.
// It fails, naming the cause, if a name is not valid in Prometheus.
func (p *Program) PrometheusRules(opts PrometheusOptions) (string, error) {
	opts.Series = cmp.Or(opts.Series, "perf_events_total")
	opts.EventLabel = cmp.Or(opts.EventLabel, "event")
	opts.Window = cmp.Or(opts.Window, 5*time.Minute)
	return export.Prometheus(p.exported(), export.PrometheusOptions(opts))
}

// exported returns the program in the form that package export prints.
func (p *Program) exported() *export.Program {
	out := &export.Program{
		Catalog: p.catalog.Name() + " " + p.catalog.Version(),
		Graph:   &p.binder.Graph,
		Columns: p.binder.Columns.Names,
		Wall:    bind.NoColumn,
		Gauges:  p.binder.Columns.Gauges(),
		Names:   map[graph.ID]string{},
		Widths:  map[int]int{},
	}
	for column, name := range out.Columns {
		_, out.Widths[column] = p.catalog.model.Cumulation(name)
	}
	for _, binding := range p.binder.Bindings {
		if binding.Column != bind.NoColumn && binding.Def.Name == eventname.WallTime {
			out.Wall = binding.Column
		}
		// Several definitions may share a node, and then the first one names it.
		if out.Names[binding.Node] == "" {
			out.Names[binding.Node] = binding.Def.Name
		}
	}
	for i, binding := range p.outputs {
		out.Outputs = append(out.Outputs, p.exportedOutput(binding, p.thresholds[i]))
	}
	return out
}

func (p *Program) exportedOutput(binding *bind.Binding, threshold *bind.Formula) export.Output {
	def := binding.Def
	output := export.Output{Name: def.Name, Title: def.Title, Unit: def.Unit, Advice: def.Advice, Node: binding.Node}
	output.Aggregated = binding.Aggregated
	for _, n := range p.binder.NotesOf(binding.Value) {
		output.Notes = append(output.Notes, n.Message)
	}
	if threshold != nil && !threshold.Never {
		output.Threshold = threshold.Source.String()
		output.Flagged = threshold.Node
		output.ThresholdAggregated = threshold.Aggregated
	}
	return output
}
