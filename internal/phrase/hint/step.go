package hint

import (
	"errors"
	"os"
	"slices"
	"strings"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/spell"
)

// A Step makes a line such as "try: metricc eval -m ipc a.csv" of the user's command. It gives "" if it does not apply.
type Step func(typed Command) string

// Advise returns the message with an indented line for each step that applies. The zero command adds none.
func (c Command) Advise(message string, steps ...Step) string {
	if c.Verb == "" {
		return message
	}
	lines := []string{message}
	for _, step := range steps {
		line := step(c)
		if line != "" && !slices.Contains(lines, "  "+line) {
			lines = append(lines, "  "+line)
		}
	}
	return strings.Join(lines, "\n")
}

// With adds steps to an error, and changes neither its text nor its kind. It returns nil for nil.
func With(err error, steps ...Step) error {
	if err == nil || len(steps) == 0 {
		return err
	}
	return &advised{error: err, steps: slices.Concat(StepsOf(err), steps)}
}

// StepsOf returns the steps that [With] has added to an error.
func StepsOf(err error) []Step {
	if found, ok := errors.AsType[*advised](err); ok {
		return found.steps
	}
	return nil
}

type advised struct {
	error
	steps []Step
}

func (a *advised) Unwrap() error { return a.error }

// Edit is the step of running a changed command. It does not apply if the edit changes nothing.
func Edit(purpose string, edit func(Command) Command) Step {
	return func(typed Command) string {
		next := edit(typed)
		switch {
		case next.String() == typed.String():
			return ""
		case next.IsPiped:
			return purpose + ", with the same input piped in: " + next.String()
		}
		return purpose + ": " + next.String()
	}
}

// Shell is the step of running a command that does not depend on the user's.
func Shell(purpose string, words ...string) Step {
	return func(Command) string { return purpose + ": " + phrase.ShellLine(words) }
}

// Drop is the step of leaving out flags.
func Drop(flags ...string) Step {
	return Edit("try", func(c Command) Command { return c.Without(flags...) })
}

// DropUses is the step of leaving out those uses of the flags whose value mentions a name.
func DropUses(name string, flags ...string) Step {
	return Edit("try", func(c Command) Command {
		c.Flags = slices.DeleteFunc(slices.Clone(c.Flags), func(f Flag) bool {
			return slices.Contains(flags, f.Name) && replaceWord(f.Value, name, "") != f.Value
		})
		return c
	})
}

// Set is the step of giving a flag a value.
func Set(purpose, flag, value string) Step {
	return Edit(purpose, func(c Command) Command { return c.With(flag, value) })
}

// Respell is the step of replacing a name in the flags with the nearest known one, if one is near.
func Respell(name string, known []string, flags ...string) Step {
	return Edit("try", func(c Command) Command {
		nearest := spell.Nearest(name, slices.Values(known))
		if nearest == "" {
			return c
		}
		return c.Renamed(name, nearest, flags...)
	})
}

// Choose is the step for a flag whose value is none of its choices: the nearest choice, or else the default.
func Choose(flag, value string, choices []string) Step {
	return FirstOf(Respell(value, choices, flag), Drop(flag))
}

// FirstOf is the first of the steps that applies.
func FirstOf(steps ...Step) Step {
	return func(typed Command) string {
		for _, step := range steps {
			line := step(typed)
			if line != "" {
				return line
			}
		}
		return ""
	}
}

// Help is the step of reading the verb's help.
func Help(typed Command) string { return "for help: " + Command{Verb: typed.Verb}.String() + " --help" }

// List is the step of listing one kind of thing, such as "metrics", in the user's catalog.
// builtin names the catalog if something other than -c chose it, and is otherwise "".
func List(kind, builtin string) Step {
	return Edit("to list the "+kind, func(c Command) Command {
		listing := c.as("list", choosingCatalog)
		listing.Subject = []string{kind}
		if builtin != "" && listing.Flags == nil {
			return listing.With("-c", builtin)
		}
		return listing
	})
}

// Events returns the command that says which events the user's metrics need.
// It names the user's files if they can be read again, and then says what they lack.
func (c Command) Events() Command {
	if c.IsPiped || c.Verb == "run" {
		return c.as("events", choosingCatalog, defining, selecting)
	}
	events := c.as("events", choosingCatalog, defining, selecting, reading)
	events.Files = c.oneSide()
	return events
}

// WhatToCount is the step of running [Command.Events].
func WhatToCount(typed Command) string { return Edit("to see what to count", Command.Events)(typed) }

// Explain is the step of seeing a metric's formula, with the user's counts in it if they are in one file.
func Explain(metric string) Step {
	return Edit("to see why", func(c Command) Command {
		explain := c.as("explain", choosingCatalog, defining)
		if !c.IsPiped && c.Verb != "run" && len(c.oneSide()) <= 1 {
			explain = c.as("explain", choosingCatalog, defining, reading, []string{"--where", "--delta"})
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
		if info, err := os.Stat(file); err != nil || info.IsDir() {
			return Shell("to see what is there", slices.Concat([]string{"ls", "--"}, typed.Files)...)(typed)
		}
		side := typed.as("eval", choosingCatalog, defining, selecting, reading, []string{"--delta"})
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
		rows := c.as("eval", choosingCatalog, defining, reading)
		rows.Files = c.oneSide()
		rows.IsPiped = c.IsPiped
		return rows.With("--by", strings.Join(labels, ",")).With("--top", "0")
	})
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
	return Shell("to see the input", words...)(typed)
}
