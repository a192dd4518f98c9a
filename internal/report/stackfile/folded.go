package stackfile

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/sheet"
)

// WriteFolded writes a line "root;…;leaf WEIGHT" for each stack that has a cost, in the order of their text.
// The columns must be of one metric. If there are several, each has a root frame of its own.
// remark takes what the format cannot say for itself.
func WriteFolded(out io.Writer, stacks *analysis.Stacks, remark func(string)) error {
	oneColumn := withRootFrames(stacks)
	metric := &stacks.Columns[0].Metric
	w, err := weightsOf(oneColumn, 0)
	if err != nil {
		return err
	}
	lines := foldedLines(oneColumn, w.values)
	isNegative := func(weight int64) bool { return weight < 0 }
	if slices.ContainsFunc(slices.Collect(maps.Values(lines)), isNegative) {
		return fmt.Errorf("%s is negative in some stacks, which folded stacks cannot show; use --format pprof",
			metric.Name)
	}
	remarkOnFolded(stacks, w, remark)
	buffered := bufio.NewWriter(out)
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		if lines[line] != 0 {
			_, _ = fmt.Fprintln(buffered, line, lines[line]) // Flush returns the error
		}
	}
	return buffered.Flush()
}

// withRootFrames turns the columns of one metric into one column, under a root frame for each.
func withRootFrames(stacks *analysis.Stacks) *analysis.Stacks {
	if len(stacks.Columns) == 1 {
		return stacks
	}
	joined := &analysis.Stacks{Columns: stacks.Columns[:1], Frames: slices.Clone(stacks.Frames)}
	for column := range stacks.Columns {
		root := len(joined.Frames)
		joined.Frames = append(joined.Frames, analysis.StackFrame{Function: columnName(stacks, column)})
		for _, stack := range stacks.Stacks {
			frames := slices.Concat([]int{root}, stack.Frames)
			values := []float64{stack.Values[column]}
			joined.Stacks = append(joined.Stacks, analysis.Stack{Frames: frames, Values: values})
		}
	}
	return joined
}

// foldedLines sums the weights by the text of their stacks, which functions of the same name share.
func foldedLines(stacks *analysis.Stacks, weights []int64) map[string]int64 {
	var names []string
	for _, frame := range stacks.Frames {
		names = append(names, foldedName(frame))
	}
	lines := map[string]int64{}
	var parts []string
	for i, stack := range stacks.Stacks {
		parts = parts[:0]
		for _, frame := range stack.Frames {
			parts = append(parts, names[frame])
		}
		lines[strings.Join(parts, ";")] += weights[i]
	}
	return lines
}

// foldedName keeps a name from ending its frame or its line, and from starting a comment.
func foldedName(frame analysis.StackFrame) string {
	name := frame.Function
	if frame.Line > 0 {
		name = fmt.Sprintf("%s (%s:%d)", name, frame.File, frame.Line)
	}
	name = strings.ReplaceAll(phrase.Printable(name), ";", ":")
	if rest, ok := strings.CutPrefix(strings.TrimSpace(name), "#"); ok {
		return `\x23` + rest
	}
	return name
}

func remarkOnFolded(stacks *analysis.Stacks, w weights, remark func(string)) {
	weight := stacks.Columns[0].Metric.Name
	if w.isScaled {
		weight += " in " + w.unit
	}
	remark("the number after each stack is " + weight)
	if len(stacks.Columns) > 1 {
		var parts []string
		for _, column := range stacks.Columns {
			parts = append(parts, sheet.LabelValues(column.Labels))
		}
		remark("the events were recorded apart for " + phrase.List(list.Without(parts, []string{""})) +
			", and each has a root frame of its own")
	}
	hasSemicolon := func(f analysis.StackFrame) bool { return strings.Contains(f.Function, ";") }
	if slices.ContainsFunc(stacks.Frames, hasSemicolon) {
		remark("a semicolon in the name of a function is written as a colon")
	}
	if slices.ContainsFunc(stacks.Stacks, func(s analysis.Stack) bool { return s.Inlined > 0 }) {
		remark("inlined functions are frames, so they get the self cost that perf report gives to their hosts")
	}
}
