package measure

import (
	"slices"

	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
)

// commandLines returns the shell commands that carry out a plan.
func commandLines(c *Counting, workload []string, perGroup bool) []string {
	if len(workload) == 0 {
		workload = []string{"./your-program"}
	}
	runs := [][]string{c.Args}
	if c.Tool == model.ToolPfmon || perGroup && len(c.Runs) > 0 {
		runs = c.Runs
	}
	lines := []string{}
	for i, args := range runs {
		lines = append(lines, phrase.ShellLine(slices.Concat(toolWords(c.Tool, args, i > 0), workload)))
	}
	return lines
}

// toolWords returns the words that go before the workload.
func toolWords(tool string, args []string, isLaterRun bool) []string {
	switch tool {
	case model.ToolValgrind:
		return slices.Concat([]string{tool, "--tool=callgrind"}, args)
	case model.ToolPfmon:
		return slices.Concat([]string{tool}, args, []string{"--"})
	}
	words := []string{tool, "stat", "-x,", "-o", "counts.csv"}
	if isLaterRun {
		words = append(words, "--append")
	}
	return slices.Concat(words, args, []string{"--"})
}
