package compare

import (
	"fmt"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/selection"
)

// A likenessChecker finds the metrics whose two sides are not alike. Two programs may compute
// one in different ways, as they do when one input has an event that the other lacks. Or
// it may rest on an event that depends on the set-up, such as the CPU, and the inputs differ in that.
type likenessChecker struct {
	metrics []catalog.Metric
	setup   []settingChange
	known   map[programPair][][]catalog.Note
}

type programPair struct{ old, new *selection.Program }

// A settingChange is a setting of the old side that the new side has with another value.
type settingChange struct {
	old, new record.Setting
}

// newLikenessChecker passes over a setting that only one side states.
func newLikenessChecker(metrics []catalog.Metric, oldSetup, newSetup []record.Setting) likenessChecker {
	l := likenessChecker{metrics: metrics, known: map[programPair][][]catalog.Note{}}
	for _, before := range oldSetup {
		for _, after := range newSetup {
			if before.Name == after.Name && before.Value != after.Value {
				l.setup = append(l.setup, settingChange{old: before, new: after})
			}
		}
	}
	return l
}

// differences returns the notes of each metric, at most one of a code. They are nil where all the runs are alike.
func (l likenessChecker) differences(before, after []*selection.Program) [][]catalog.Note {
	notes := make([][]catalog.Note, len(l.metrics))
	for _, one := range before {
		for _, other := range after {
			for i, found := range l.between(one, other) {
				notes[i] = withNewCodes(notes[i], found)
			}
		}
	}
	return notes
}

func withNewCodes(notes, more []catalog.Note) []catalog.Note {
	for _, n := range more {
		if !note.Has(notes, n.Code) {
			notes = append(notes, n)
		}
	}
	return notes
}

func (l likenessChecker) between(before, after *selection.Program) [][]catalog.Note {
	programs := programPair{old: before, new: after}
	if notes, ok := l.known[programs]; ok {
		return notes
	}
	notes := make([][]catalog.Note, len(l.metrics))
	for i, metric := range l.metrics {
		oldSteps := stepsOf(before, metric.Name)
		newSteps := stepsOf(after, metric.Name)
		message := firstDifference(oldSteps, newSteps)
		if message != "" {
			notes[i] = append(notes[i], catalog.Note{Code: note.DifferentFormula, Message: message})
		}
		message = l.setupDifference(slices.Concat(oldSteps, newSteps))
		if message != "" {
			notes[i] = append(notes[i], catalog.Note{Code: note.DifferentSetup, Message: message})
		}
	}
	l.known[programs] = notes
	return notes
}

// setupDifference names the first changed setting that an input column among the steps depends on, or is "".
func (l likenessChecker) setupDifference(steps []catalog.Step) string {
	for _, change := range l.setup {
		isAffected := func(step catalog.Step) bool { return step.Column != "" && change.old.Affects(step.Column) }
		if slices.ContainsFunc(steps, isAffected) {
			return fmt.Sprintf("the set-up differs: the %s is %q in the old input and %q in the new",
				change.old.Name, change.old.Value, change.new.Value)
		}
	}
	return ""
}

func stepsOf(program *selection.Program, metric string) []catalog.Step {
	steps, _ := program.Explain(metric, nil) // it fails only for a metric that the program lacks
	return steps
}

// firstDifference passes over a run that lacks the metric, since that adds no value to the median.
func firstDifference(before, after []catalog.Step) string {
	if before[0].Missing != nil || after[0].Missing != nil {
		return ""
	}
	for _, step := range before {
		at := slices.IndexFunc(after, func(s catalog.Step) bool { return s.Name == step.Name && s.Kind == step.Kind })
		if at < 0 || howGiven(step) == howGiven(after[at]) {
			continue
		}
		return fmt.Sprintf("the two sides rest on different alternatives or terms: "+
			"%s is %s in the old one and %s in the new", step.Name, howGiven(step), howGiven(after[at]))
	}
	return ""
}

func howGiven(step catalog.Step) string {
	switch {
	case step.Missing != nil:
		return "absent"
	case step.Formula == "":
		return "given"
	}
	return step.Formula
}

// areUnlike reports whether the sides of a change were measured or computed in different ways.
func areUnlike(change *analysis.Change) bool {
	return note.Has(change.Notes, note.DifferentFormula) || note.Has(change.Notes, note.DifferentSetup)
}
