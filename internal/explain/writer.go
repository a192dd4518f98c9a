package explain

import (
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/wrap"
)

// The values of catalog.Step.Kind.
const (
	metricStep = "metric"
	eventStep  = "event"
	paramStep  = "param"
	constStep  = "const"
)

// A writer lays out the text of an explanation.
type writer struct {
	text  strings.Builder
	width int
}

// line writes indented text. If it is too long, the lines that continue it are indented further.
func (w *writer) line(indent int, text string) {
	indent = min(indent, w.width/2)
	wrapped := wrap.Text(phrase.OneLine(text), w.width-indent, "    ")
	for part := range strings.SplitSeq(wrapped, "\n") {
		w.text.WriteString(strings.Repeat(" ", indent) + part + "\n")
	}
}

// paragraph writes nothing, not even lead, if text is empty.
func (w *writer) paragraph(lead, text string) {
	if text != "" {
		w.text.WriteString(wrap.Text(phrase.OneLine(lead+text), w.width, "") + "\n")
	}
}

func (w *writer) introduce(metric catalog.Metric) {
	heading := metric.Name
	if metric.Title != "" {
		heading += ": " + metric.Title
	}
	if metric.Unit != "" {
		heading += " [" + metric.Unit + "]"
	}
	w.paragraph("", heading)
	w.paragraph("", metric.Description)
}

// explain writes how the program's metric comes about in one sample, which may have no counts.
func (w *writer) explain(program *catalog.Program, sample *counts.Sample) catalog.Status {
	metric := program.Metrics()[0]
	hasCounts := sample.Counts != nil
	steps, _ := program.Explain(metric.Name, sample.Counts) // both fit the program
	steps = joinNamesakes(steps)

	w.text.WriteString("\n")
	w.paragraph("", label.Describe(sample.Labels))
	for _, step := range steps {
		if step.Formula != "" {
			w.formula(step, hasCounts)
		} else {
			w.leaf(step, hasCounts)
		}
	}
	w.text.WriteString("\n")

	reading := sample.Reading
	if !hasCounts { // any counts will bring out the notes that do not depend on them
		reading.Counts = slices.Repeat([]float64{1}, len(sample.Events))
	}
	result := program.Report(reading).Results[0]
	w.notes(result, hasCounts)
	w.meanings(steps[1:])
	if result.Flagged && hasCounts {
		w.paragraph("Flagged, as ", metric.Threshold+". "+metric.Advice)
	} else if metric.Threshold != "" {
		w.paragraph("Flagged if ", metric.Threshold+". "+metric.Advice)
	}
	w.paragraph("Source: ", metric.Source)
	return result.Status
}

// joinNamesakes makes one step of a counter that is just the event of its own name.
func joinNamesakes(steps []catalog.Step) []catalog.Step {
	joined := steps[:1:1]
	for _, step := range steps[1:] {
		counter := &joined[len(joined)-1]
		if counter.Name == step.Name && counter.Formula == syntax.Quote(step.Name) && counter.Approx == "" {
			counter.Formula = ""
			counter.Column = step.Column
		} else {
			joined = append(joined, step)
		}
	}
	return joined
}

func indentOf(step catalog.Step) int {
	const deepest = 20
	return 2 * min(step.Depth, deepest)
}

// formula writes a step that is computed. The lines below it have their = under its =.
func (w *writer) formula(step catalog.Step, hasCounts bool) {
	indent := indentOf(step)
	alignedLine := func(left, right string) {
		w.line(indent+max(len(step.Name)-len(left), 0), left+" = "+right)
	}
	alignedLine(step.Name, step.Formula)
	if hasCounts && !math.IsNaN(step.Value) {
		value := syntax.FormatRounded(step.Value)
		filled := strings.ReplaceAll(step.Filled, " * ", "·")
		if filled != value {
			alignedLine(value, filled)
		}
	}
	if step.Approx != "" {
		w.line(indent+2, "(not exact: "+step.Approx+")")
	}
	for _, other := range step.Formulas {
		if other != step.Formula && !hasCounts {
			alignedLine("or else", other)
		}
	}
}

// leaf writes a step that is given, or absent.
func (w *writer) leaf(step catalog.Step, hasCounts bool) {
	text := step.Name
	switch {
	case !math.IsNaN(step.Value):
		text += " = " + syntax.FormatRounded(step.Value)
	case step.Kind == paramStep:
		text += " is not set"
	case step.Missing != nil || hasCounts:
		text += " is absent"
	}
	switch {
	case bind.IsAggregateColumn(step.Column): // its name says it all
	case step.Column != "" && step.Column != step.Name:
		text += " (from " + step.Column + ")"
	case step.Kind == paramStep || step.Kind == constStep:
		text += " (" + step.Kind + ")"
	}
	w.line(indentOf(step), text)
}

func (w *writer) notes(result catalog.Result, hasCounts bool) {
	for _, n := range result.Notes {
		holdsForAnyCounts := result.Status == catalog.Missing || n.Code == note.Assumed || n.Code == note.Erratum
		if hasCounts || holdsForAnyCounts {
			w.paragraph("Note: ", n.Message)
		}
	}
	if result.Coverage < 1 {
		w.paragraph("Note: ", analysis.CoverageNote(result.Coverage))
	}
}

// meanings describes the counters, the params and, if there are few enough to read, the events.
func (w *writer) meanings(steps []catalog.Step) {
	const mostWithEvents, most = 8, 16
	var described []catalog.Step
	for _, step := range steps {
		isRelevant := step.Missing == nil || step.Kind == paramStep
		if step.Description != "" && step.Kind != metricStep && isRelevant {
			described = append(described, step)
		}
	}
	if len(described) > mostWithEvents {
		described = slices.DeleteFunc(described, func(step catalog.Step) bool { return step.Kind == eventStep })
	}
	for _, step := range described[:min(len(described), most)] {
		w.line(0, step.Name+": "+step.Description)
	}
}
