package selection

import (
	"fmt"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/list"
)

// maxPrograms bounds memory, since an endless series may keep changing its events.
const maxPrograms = 1000

// A Program is a selection compiled for one list of events.
type Program struct {
	*catalog.Program
	unbound []bool // as in analysis.Row
}

// Program returns the program for a list of events. Equal lists get the same one.
func (s *Selection) Program(events []string) (*Program, error) {
	return s.program(events, list.Key(events), s.opts.Params)
}

// ProgramFor returns the program for a sample's events, and for the params that its labels give.
func (s *Selection) ProgramFor(sample *counts.Sample) (*Program, error) {
	if s.labelParams == nil {
		return s.Program(sample.Events)
	}
	params, err := paramsOf(s.opts.Params, s.labelParams, sample.Labels)
	if err != nil {
		return nil, err
	}
	return s.program(sample.Events, fmt.Sprint(list.Key(sample.Events), params), params)
}

func (s *Selection) program(events []string, key string, params map[string]float64) (*Program, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if known := s.programs[key]; known != nil {
		return known, nil
	}
	opts := s.opts
	opts.Params = params
	compiled, err := s.compileWith(events, opts)
	if err != nil {
		return nil, err
	}
	program := &Program{Program: compiled}
	for _, metric := range compiled.Metrics()[:len(s.Shown)] {
		program.unbound = append(program.unbound, metric.Missing != nil && !s.named[metric.Name])
	}
	if len(s.programs) == maxPrograms {
		clear(s.programs)
	}
	s.programs[key] = program
	return program, nil
}

// An Evaluator evaluates one sample after another, and reuses its memory. Each goroutine needs its own.
type Evaluator struct {
	selection *Selection
	events    []string       // that program is for
	labels    []counts.Label // that gave program its params
	program   *Program
	report    catalog.Report
	row       analysis.Row
	block     Block
	wasTotal  bool // the last sample was a total, which may have had another program
	basis     [1]analysis.Basis
}

// NewEvaluator returns an evaluator for the selection.
func (s *Selection) NewEvaluator() *Evaluator { return &Evaluator{selection: s} }

// Evaluate returns the shown results of a sample. They are valid until the next call.
func (e *Evaluator) Evaluate(sample *counts.Sample) (*analysis.Row, error) {
	if !e.hasProgramFor(sample) {
		program, err := e.selection.ProgramFor(sample)
		if err != nil {
			return nil, err
		}
		e.program = program
		e.events = sample.Events
		e.labels = append(e.labels[:0], sample.Labels...)
	}
	e.wasTotal = sample.IsTotal
	e.program.ReportInto(&e.report, sample.Reading)
	if e.selection.correction != nil {
		e.selection.correction(sample, e.report.Results)
	}
	e.basis[0] = analysis.Basis{Sample: sample, Program: e.program.Program}
	e.row = analysis.Row{
		Labels:     sample.Labels,
		Results:    e.report.Results[:len(e.selection.Shown)],
		Unbound:    e.program.unbound,
		Violations: e.report.Violations,
		Bases:      e.basis[:],
	}
	return &e.row, nil
}

// Results returns all the results of the last sample, also those that are not shown.
func (e *Evaluator) Results() []catalog.Result { return e.report.Results }
