// Package hyperfine reads what hyperfine --export-json writes.
//
// The file has a result for each command, with the elapsed time and the exit code
// of each run. Each run becomes a record of one operation. hyperfine keeps only the
// mean CPU time of a command, so every run gets that, with a note.
package hyperfine

import (
	"errors"
	"fmt"
	"regexp"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
)

var dialect = suite.Dialect{
	Tool:  "hyperfine",
	Keys:  []string{"results", "command", "times"},
	Start: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*"results"\s*:\s*\[`) }),
}

// Judge matches JSON that has hyperfine's keys.
func Judge(head format.Head, _ *record.Context) format.Match { return dialect.Match(head, read) }

// A command is one element of "results". Its times are in seconds.
type command struct {
	Command      string
	Parameters   map[string]string
	Times        []suite.Number
	User, System *float64  // the means
	ExitCodes    []*int    `json:"exit_codes"` // nil for a run that a signal ended
	Memory       []float64 `json:"memory_usage_byte"`
}

// read reads a record for each run of each command.
func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	var results suite.Results
	err := dialect.Each(input, func(doc *suite.Document) error {
		return doc.Members(func(key string) error {
			if key != "results" {
				return doc.Skip()
			}
			return readCommands(doc, &results, ctx)
		})
	})
	if err != nil {
		return nil, err
	}
	return suite.Build(ctx, results.List, nil)
}

func readCommands(doc *suite.Document, results *suite.Results, ctx *record.Context) error {
	seen := map[string]bool{}
	return doc.Elements(func() error {
		var c command
		if err := suite.Decode(doc, &c); err != nil {
			return err
		}
		if err := c.check(); err != nil {
			return err
		}
		labels := suite.Labels(c.Command, c.Parameters)
		key := string(label.AppendKey(nil, labels))
		if seen[key] {
			ctx.Warn("several commands are named %s, so their runs count as repeats", record.Excerpt(c.Command))
		}
		seen[key] = true
		for run := range c.Times {
			result := c.resultOf(run)
			result.Labels = labels
			if err := results.Add(result); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *command) check() error {
	switch {
	case c.Command == "":
		return errors.New(`a result has no "command"`)
	case len(c.Times) == 0:
		return fmt.Errorf(`the command %s has no "times"`, record.Excerpt(c.Command))
	case c.ExitCodes != nil && len(c.ExitCodes) != len(c.Times):
		return fmt.Errorf("the command %s has %d times and %d exit codes",
			record.Excerpt(c.Command), len(c.Times), len(c.ExitCodes))
	}
	return nil
}

// resultOf returns a run without its labels. The time of a run that failed is not that of the work, so it is left out.
func (c *command) resultOf(run int) suite.Result {
	switch {
	case c.ExitCodes == nil: // old versions do not record them
	case c.ExitCodes[run] == nil:
		return suite.Result{Outcome: suite.Failed, Reason: "a signal ended it"}
	case *c.ExitCodes[run] != 0:
		return suite.Result{Outcome: suite.Failed, Reason: fmt.Sprintf("it exited with %d", *c.ExitCodes[run])}
	}
	elapsed := suite.Value{Kind: suite.Cost, Name: eventname.WallTime, Number: float64(c.Times[run])}
	if elapsed.Number == 0 {
		elapsed.Note = note.Note{
			Code:    note.Approximate,
			Message: "hyperfine gives 0 for a run that is shorter than the start of its shell; use hyperfine -N",
		}
	}
	values := []suite.Value{elapsed}
	if c.User != nil && c.System != nil {
		cpu := suite.Value{Kind: suite.Cost, Name: eventname.CPUTime, Number: *c.User + *c.System}
		if len(c.Times) > 1 {
			cpu.Note = note.Note{Code: note.Approximate, Message: "hyperfine gives only the mean CPU time of all runs"}
		}
		values = append(values, cpu)
	}
	if len(c.Memory) == len(c.Times) {
		values = append(values, suite.Value{Kind: suite.Level, Name: "memory_usage_byte", Number: c.Memory[run]})
	}
	return suite.Result{Operations: 1, Values: values}
}
