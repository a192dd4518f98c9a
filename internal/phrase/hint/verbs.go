package hint

import (
	"os"
	"slices"
	"strings"

	"example.com/metricc.git/internal/phrase"
)

// The steps in this file lead to another verb or another program.

// Help is the step of reading the verb's help.
func Help(typed Command) string { return "for help: " + Command{Verb: typed.Verb}.String() + " --help" }

// List is the step of listing one kind of thing, such as "metrics", in the user's catalog.
// builtin names the catalog if something other than -c chose it, and is otherwise "".
func List(kind, builtin string) Step {
	return Edit("to list the "+kind, func(c Command) Command {
		listing := c.as("list", catalogFlags)
		listing.Subject = []string{kind}
		if builtin != "" && listing.Flags == nil {
			return listing.With("-c", builtin)
		}
		return listing
	})
}

// Catalogs is the step of looking for a catalog that has the events of some metric.
func Catalogs(Command) string { return "to find your processor's catalog for -c: metricc list" }

// Events returns the command that says which events the user's metrics need.
// It names the user's files if they can be read again, and then says what they lack.
func (c Command) Events() Command {
	c = c.Without("--level") // which limits the tree in eval, and in events would select the tree alone
	if c.IsPiped || c.Verb == "run" {
		return c.as("events", catalogFlags, definitionFlags, metricFlags)
	}
	events := c.as("events", catalogFlags, definitionFlags, metricFlags, inputFlags)
	events.Files = c.oneSide()
	return events
}

// WhatToCount is the step of running [Command.Events].
func WhatToCount(typed Command) string { return Edit("to see what to count", Command.Events)(typed) }

// Explain is the step of seeing a metric's formula, with the user's counts in it if they are in one file.
func Explain(metric string) Step {
	return Edit("to see why", func(c Command) Command {
		explain := c.as("explain", catalogFlags, definitionFlags)
		if !c.IsPiped && c.Verb != "run" && len(c.oneSide()) <= 1 {
			explain = c.as("explain", catalogFlags, definitionFlags, inputFlags, []string{"--where", "--delta"})
			explain.Files = c.oneSide()
		}
		explain.Subject = []string{metric}
		return explain
	})
}

// EachSide is the step of evaluating the two files of a comparison, one after the other.
func EachSide(typed Command) string {
	if typed.IsPiped {
		return ""
	}
	var lines []string
	for _, file := range typed.Files {
		info, err := os.Stat(file)
		if err != nil || info.IsDir() {
			words := slices.Concat([]string{"ls", "--"}, typed.Files)
			return "to see what is there: " + phrase.ShellLine(words)
		}
		side := typed.as("eval", catalogFlags, definitionFlags, metricFlags, inputFlags, []string{"--delta"})
		side.Files = []string{file}
		lines = append(lines, side.String())
	}
	return "to see each side: " + strings.Join(lines, "; ")
}

// Total is the step of summing all rows.
func Total(typed Command) string {
	if typed.Has("--total") || typed.Has("--inclusive") {
		return ""
	}
	return Edit("try", func(c Command) Command { return c.Without("--by").WithSwitch("--total") })(typed)
}

// ValuesOf is the step of seeing which values some labels have, when --where has kept no row.
func ValuesOf(labels []string) Step {
	return Edit("to see the values of "+phrase.List(labels), func(c Command) Command {
		if c.Verb == "run" {
			return c.Without("--where")
		}
		return c.plainEval().With("--by", strings.Join(labels, ",")).With("--top", "0")
	})
}

// plainEval returns the command that evaluates the user's input with no more flags than reading it takes.
func (c Command) plainEval() Command {
	eval := c.as("eval", catalogFlags, definitionFlags, inputFlags)
	eval.Files = c.oneSide()
	eval.IsPiped = c.IsPiped
	return eval
}

// Plain is the step of evaluating the input as it is.
func Plain(typed Command) string { return Edit("to see its metrics", Command.plainEval)(typed) }

// Functions is the step of listing all the functions of a profile.
func Functions(typed Command) string {
	return Edit("to see its functions", func(c Command) Command { return c.plainEval().With("--top", "0") })(typed)
}

// Head is the step of looking at the start of the user's files.
func Head(typed Command) string {
	if typed.IsPiped || len(typed.Files) == 0 {
		return ""
	}
	words := []string{"head"}
	for _, file := range typed.Files {
		words = append(words, asOperand(file))
	}
	return "to see the input: " + phrase.ShellLine(words)
}
