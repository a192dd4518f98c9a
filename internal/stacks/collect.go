package stacks

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/profile"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

const (
	estimatedStacks = "the profile records calls and not stacks, so the stacks are estimates: " +
		"each function's self cost is exact, and is shared among its callers by the cost of their calls"
	flatStacks = "the profile has no calls, so each stack is one function; " +
		"for stacks, record with perf record -g or with Callgrind"
)

// A collector joins the stacks of several profiles.
type collector struct {
	result    analysis.Stacks
	selection *selection.Selection

	frameIndexes map[profile.Frame]int
	stackIndexes map[string]int // by the indexes of their frames
	frames       []int          // memory for one stack
	key          []byte         // likewise
}

// A part is one of the samples that each cost of a profile gives: that of one privilege level or kind of core.
type part struct {
	evaluator *selection.Evaluator
	sums      []*sum // of the metrics that it gives
}

// A sum follows one metric of a part through the stacks.
type sum struct {
	metric           int     // among those that are shown
	column           int     // in Stacks.Columns
	whole            float64 // its value for the whole profile
	added, magnitude float64 // the sums of the stacks' values so far, and of their sizes
}

func (s *sum) addsUp() bool {
	const roundingError = 1e-9
	return math.Abs(s.added-s.whole) <= roundingError*s.magnitude // false for NaN
}

func collect(profiles *hotspot.Profiles) (*analysis.Stacks, error) {
	c := &collector{
		selection:    profiles.Selection,
		frameIndexes: map[profile.Frame]int{},
		stackIndexes: map[string]int{},
	}
	inputs := profiles.Inputs.Profiles()
	// All the columns must be known before the first stack gets its values.
	parts := make([][]part, len(inputs))
	for i, input := range inputs {
		var err error
		parts[i], err = c.addColumns(input)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input.Name, err)
		}
	}
	for i, input := range inputs {
		if err := c.addStacks(input, parts[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", input.Name, err)
		}
	}
	if len(inputs) > 1 {
		added := fmt.Sprintf("the costs of the %d profiles are added up", len(inputs))
		c.result.Caveats = append(c.result.Caveats, added)
	}
	c.result.Caveats = list.Distinct(c.result.Caveats)
	return &c.result, nil
}

// addColumns learns from the total of a profile which metrics each of its parts gives, and with which caveats.
func (c *collector) addColumns(input source.Profile) ([]part, error) {
	var parts []part
	var totals []*analysis.Row
	for _, sample := range input.Samples(nil, input.Total()) {
		evaluator := c.selection.NewEvaluator()
		row, err := evaluator.Evaluate(&sample)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{evaluator: evaluator})
		totals = append(totals, row.Clone())
	}
	finder := analysis.NewCaveatFinder(c.selection.Shown)
	for i, total := range totals {
		for metric := range total.Results {
			result := &total.Results[metric]
			if result.Status != catalog.OK || isPartOfAnother(total, totals, metric) {
				result.Notes = nil
				continue
			}
			column := c.columnOf(c.selection.Shown[metric], total.Labels)
			parts[i].sums = append(parts[i].sums, &sum{metric: metric, column: column, whole: result.Value})
		}
		finder.FindNotes(total)
	}
	for _, caveat := range finder.Take() {
		c.result.Caveats = append(c.result.Caveats, caveat.String())
	}
	switch {
	case input.StacksAreEstimates():
		c.result.Caveats = append(c.result.Caveats, estimatedStacks)
	case !input.HasCalls():
		c.result.Caveats = append(c.result.Caveats, flatStacks)
	}
	return parts, c.checkGiven(parts)
}

// isPartOfAnother reports whether a wider part has a metric too, so that writing both would count it twice.
// The time of a program is such a metric, since the part of each kind of core repeats it.
func isPartOfAnother(own *analysis.Row, all []*analysis.Row, metric int) bool {
	isForeign := func(l label.Label) bool { return !slices.Contains(own.Labels, l) }
	return slices.ContainsFunc(all, func(other *analysis.Row) bool {
		isWider := len(other.Labels) < len(own.Labels) && !slices.ContainsFunc(other.Labels, isForeign)
		return isWider && other.Results[metric].Status == catalog.OK
	})
}

func (c *collector) columnOf(metric catalog.Metric, labels []label.Label) int {
	index := slices.IndexFunc(c.result.Columns, func(column analysis.StackColumn) bool {
		return column.Metric.Name == metric.Name && slices.Equal(column.Labels, labels)
	})
	if index >= 0 {
		return index
	}
	c.result.Columns = append(c.result.Columns, analysis.StackColumn{Metric: metric, Labels: labels})
	return len(c.result.Columns) - 1
}

// checkGiven fails if a profile lacks a metric, since the output could only show that as 0.
func (c *collector) checkGiven(parts []part) error {
	for index, metric := range c.selection.Shown {
		gives := func(p part) bool {
			return slices.ContainsFunc(p.sums, func(s *sum) bool { return s.metric == index })
		}
		if !slices.ContainsFunc(parts, gives) {
			return fmt.Errorf("%s has no value; choose with -m among the metrics that every input gives", metric.Name)
		}
	}
	return nil
}

func (c *collector) addStacks(input source.Profile, parts []part) error {
	for stack := range input.Stacks() {
		values := c.valuesOf(stack)
		samples := input.Samples(nil, stack.Cost)
		for i, p := range parts {
			row, err := p.evaluator.Evaluate(&samples[i])
			if err != nil {
				return err
			}
			for _, s := range p.sums {
				value := row.Results[s.metric].Value
				values[s.column] += value
				s.added += value
				s.magnitude += math.Abs(value)
			}
		}
	}
	for _, p := range parts {
		for _, s := range p.sums {
			if !s.addsUp() {
				return errNotAdditive(c.selection.Shown[s.metric].Name)
			}
		}
	}
	return nil
}

// valuesOf returns the values of the stack that has these frames, to be added to.
func (c *collector) valuesOf(stack profile.Stack) []float64 {
	c.frames = c.frames[:0]
	c.key = binary.AppendUvarint(c.key[:0], uint64(stack.Inlined))
	for _, frame := range stack.Frames {
		index := c.frameOf(frame)
		c.frames = append(c.frames, index)
		c.key = binary.AppendUvarint(c.key, uint64(index))
	}
	index, ok := c.stackIndexes[string(c.key)]
	if !ok {
		index = len(c.result.Stacks)
		c.stackIndexes[string(c.key)] = index
		c.result.Stacks = append(c.result.Stacks, analysis.Stack{
			Frames:  slices.Clone(c.frames),
			Inlined: stack.Inlined,
			Values:  make([]float64, len(c.result.Columns)),
		})
	}
	return c.result.Stacks[index].Values
}

func (c *collector) frameOf(frame profile.Frame) int {
	index, ok := c.frameIndexes[frame]
	if ok {
		return index
	}
	c.frameIndexes[frame] = len(c.result.Frames)
	c.result.Frames = append(c.result.Frames, analysis.StackFrame{
		Function: frame.Function.ShownName(),
		File:     cmp.Or(frame.File, frame.Function.File),
		Object:   frame.Function.Object,
		Line:     frame.Line,
	})
	return len(c.result.Frames) - 1
}
