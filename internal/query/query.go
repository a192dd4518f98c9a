// Package query compiles a catalog to SQL or to Prometheus rules, for counts that are in a database,
// or to Go or C, for counts that are in a program.
//
// A sample file says which events and labels there are. Without one, the
// events are those that the catalog would choose to count. The roles of the
// labels decide how a query sums elapsed time, by the rules of package elapsed.
package query

import (
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/codegen"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// A Spec says what to export. One of SQL, Prometheus, Go and C is set. Remarks go to Source.Remark.
type Spec struct {
	Source     source.Spec // the catalog, how to sum, and the sample if there is one
	Select     catalog.Options
	SQL        *catalog.SQLOptions        // its Labels are all those of the table, or nil for the sample's
	Prometheus *catalog.PrometheusOptions // its By is taken from Source
	Go, C      *CodeOptions
}

type exporter struct {
	spec    Spec
	catalog *catalog.Catalog
	sample  *source.Inputs // or nil

	unusable []string // the events that the sample has in a unit which export cannot apply
}

// Export returns "" if no metric can be computed. ok is false, and a remark has
// said why, then and if a metric that the user named will never have a value.
func Export(spec Spec) (text string, ok bool, err error) {
	e := &exporter{spec: spec}
	if err := e.open(); err != nil {
		return "", false, err
	}
	e.remarkOnUnits()
	s, err := e.selectMetrics()
	if err != nil || s == nil {
		return "", false, spec.Source.Catalog.WithHint(err, &spec.Select)
	}
	text, err = e.compile(s)
	if err != nil {
		return "", false, err
	}
	ok = true
	for _, metric := range s.Shown {
		if metric.Missing != nil {
			spec.Source.Remark(fmt.Sprintf("%s will never have a value: %s", metric.Name, e.obstacle(s, metric)))
			ok = false
		}
	}
	return text, ok, nil
}

// selectMetrics returns nil, after a remark, if there is none to export.
func (e *exporter) selectMetrics() (*selection.Selection, error) {
	var columns []string
	if e.sample != nil {
		columns = e.sample.TableColumns()
		if columns == nil {
			return nil, fmt.Errorf("%s is no sample of a table with one column for each event, named as the event is",
				e.sample.Names()[0])
		}
	} else {
		planned, err := e.catalog.Plan(&e.spec.Select)
		if err != nil {
			return nil, err
		}
		if planned.Metrics == nil && planned.Unavailable != nil {
			measure.RemarkUnavailable(e.catalog, planned, &e.spec.Select, e.spec.Source.Remark)
			return nil, nil
		}
		columns = e.withThresholdEvents(planned.Events)
		if e.spec.Go != nil || e.spec.C != nil {
			columns = e.inCatalogOrder(columns)
		}
	}
	s, err := selection.New(e.catalog, &e.spec.Select, [][]string{columns})
	if err != nil {
		return nil, err
	}
	if len(s.Shown) == 0 {
		e.spec.Source.Remark(e.spec.Source.Command.Advise(s.NothingComputable(), s.WhatToCount))
		return nil, nil
	}
	return s, nil
}

// withThresholdEvents adds every other event for alerts, since a threshold may read more than its metric does.
func (e *exporter) withThresholdEvents(events []string) []string {
	if e.spec.Prometheus == nil || !e.spec.Prometheus.Alerts {
		return events
	}
	// Each metric is named, since a plan that selects none leaves out some events, such as those of energy.
	opts := &catalog.Options{Params: e.spec.Select.Params}
	for _, metric := range e.catalog.Metrics() {
		opts.Metrics = append(opts.Metrics, metric.Name)
	}
	all, err := e.catalog.Plan(opts)
	if err != nil {
		return events
	}
	return list.Distinct(slices.Concat(events, all.Events))
}

func (e *exporter) compile(s *selection.Selection) (string, error) {
	program, err := s.Program(s.Lists[0])
	if err != nil {
		return "", err
	}
	switch {
	case e.spec.SQL != nil:
		return e.sql(program.Program)
	case e.spec.Go != nil:
		return codegen.Go(e.forCode(program.Program), *e.spec.Go)
	case e.spec.C != nil:
		return codegen.C(e.forCode(program.Program), *e.spec.C)
	}
	return e.prometheus(program.Program)
}

// role returns what a label means for elapsed time, as it would in a sum.
func (e *exporter) role(name string) label.Role {
	declared := label.RoleOf(name)
	switch {
	case name == label.Input:
		declared = label.Repeat
	case e.sample != nil:
		declared = label.Role(e.sample.DeclaredRole(name))
	}
	return label.Overrule(name, declared, e.spec.Source.Concurrent, e.spec.Source.Sequential)
}

// usesElapsedTime reports whether a metric of the program rests on a column of elapsed time.
func usesElapsedTime(program *catalog.Program) bool {
	binder, outputs := bind.Of(program)
	available := slices.DeleteFunc(slices.Clone(outputs), func(output *bind.Binding) bool { return output.Never })
	return slices.ContainsFunc(binder.Reach(available...), func(binding *bind.Binding) bool {
		return binding.Def.Name == eventname.WallTime && binding.Column != bind.NoColumn
	})
}
