// Package stacks evaluates additive metrics for each call stack of some profiles.
//
// It is the work behind --format folded and --format pprof. The programs that read those formats add up
// the values of stacks, so only a metric that adds up can be written. A formula does not say whether it
// does, so the sum over the stacks is compared with its value for the whole profile. Stacks with equal frames are
// joined, also across inputs. Caveats are taken from the total of each profile, since all its stacks share them.
package stacks

import (
	"errors"
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/order"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/flaglist"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// A Spec says which stacks to write. Remarks go to Source.Remark.
type Spec struct {
	Source source.Spec
	Select selection.Request
	// Order and FailIf are for rows, so they are refused if they are set.
	Order  order.Spec
	FailIf []string
}

// Write evaluates the stacks of the inputs, and hands them to sink.
func (s *Spec) Write(sink analysis.StackSink) error {
	if err := s.Check(sink); err != nil {
		return err
	}
	reading := s.Source
	reading.ProfileNeeds.Calls = true
	reading.ProfileNeeds.Lines = list.ContainsFold(reading.By, label.Line)
	profiles, err := hotspot.Open(reading, s.Select, flagOf(sink))
	if err != nil {
		return err
	}
	metrics, err := chooseMetrics(profiles, sink)
	if err != nil {
		return err
	}
	if err := profiles.Narrow(metrics); err != nil {
		return err
	}
	stacks, err := collect(profiles)
	if err != nil {
		return err
	}
	return sink.WriteStacks(stacks)
}

func flagOf(sink analysis.StackSink) string {
	name, _ := sink.StackFormat()
	return "--format " + name
}

// Check refuses the settings that choose, sum or judge rows. [Spec.Write] calls it too.
func (s *Spec) Check(sink analysis.StackSink) error {
	var given flaglist.List
	given.AddIf("--inclusive", s.Source.Inclusive)
	given.AddIf("--callers", s.Source.Callers != "")
	given.AddIf("--callees", s.Source.Callees != "")
	given.AddIf("--where", s.Source.Where != nil)
	given.AddIf("--total", s.Source.Total)
	given.AddIf("--merge", s.Source.Merge)
	given.AddIf("--delta", s.Source.Delta)
	given.AddIf("--sort", s.Order.Sort != "")
	given.AddIf("--top", s.Order.Top > 0)
	given.AddIf("--fail-if", s.FailIf != nil)
	for _, name := range s.Source.By {
		isOfFrame := list.ContainsFold([]string{label.Function, label.Line}, name)
		given.AddIf("--by "+name, !isOfFrame)
	}
	if given != nil {
		err := fmt.Errorf("%s writes every stack with its own cost, and has no rows; drop %s",
			flagOf(sink), phrase.List(given))
		return hint.With(err, hint.Drop(given...))
	}
	if slices.Contains(s.Select.Metrics, analysis.ShareMetric) {
		return fmt.Errorf("%s leaves the shares to the program that reads it; drop %s from -m",
			flagOf(sink), analysis.ShareMetric)
	}
	return nil
}

// chooseMetrics returns the metrics to write, the leading cost first.
func chooseMetrics(profiles *hotspot.Profiles, sink analysis.StackSink) ([]string, error) {
	s := profiles.Selection
	var additive []string
	for _, metric := range s.Shown {
		isNamed := s.IsNamed(metric.Name)
		if isNamed && metric.Missing != nil {
			return nil, fmt.Errorf("%s has no value, since the profile lacks %s", metric.Name, s.Lacks(metric))
		}
		if isNamed || metric.Additive {
			additive = append(additive, metric.Name)
		}
	}
	for _, events := range s.Lists {
		program, err := s.Program(events)
		if err != nil {
			return nil, err
		}
		if err := CheckAdditive(program.Program, len(events), additive); err != nil {
			return nil, err
		}
	}
	_, takesSeveral := sink.StackFormat()
	switch {
	case !s.Chosen && takesSeveral:
		events, err := profiles.Events()
		return list.Distinct(slices.Concat([]string{profiles.Cost}, events, additive)), err
	case !s.Chosen:
		return []string{profiles.Cost}, nil
	case additive == nil:
		err := errors.New("no selected metric is a count that the profile gives; try -m " + profiles.Cost)
		return nil, hint.With(err, hint.Set("try", "-m", profiles.Cost))
	case len(additive) > 1 && !takesSeveral:
		err := fmt.Errorf("%s has room for one metric, and %s are selected; choose one, or use --format pprof",
			flagOf(sink), phrase.List(additive))
		return nil, hint.With(err, hint.Set("try", "-m", additive[0]))
	}
	return additive, nil
}

// CheckAdditive refuses those of the named metrics of a program that are plainly no sums, such as ratios: they
// are not 0 where all the counts are. The program takes so many counts. Other faults show only in the totals.
func CheckAdditive(program *catalog.Program, counts int, names []string) error {
	atZero := program.Eval(nil, make([]float64, counts))
	for i, metric := range program.Metrics() {
		if slices.Contains(names, metric.Name) && metric.Missing == nil && atZero[i] != 0 {
			return errNotAdditive(metric.Name)
		}
	}
	return nil
}

func errNotAdditive(metric string) error {
	err := fmt.Errorf("%s does not add up over stacks, and the programs that read this format add them; "+
		"choose a count, or a sum of counts with constant weights", metric)
	return hint.With(err, hint.Drop("-m", "-g", "-e"))
}
