package hint

import (
	"errors"
	"slices"
	"strings"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/spell"
)

// A Step turns the user's command into a line such as "try: metricc eval -m ipc a.csv".
// It gives "" if it does not apply.
type Step func(typed Command) string

// Advise returns the message with an indented line for each step that applies. The zero command adds none.
func (c Command) Advise(message string, steps ...Step) string {
	if c.Verb == "" {
		return message
	}
	lines := []string{message}
	for _, step := range steps {
		line := step(c)
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n  ")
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
			return slices.Contains(flags, f.Name) && hasWord(f.Value, name)
		})
		return c
	})
}

// Set is the step of giving a flag a value.
func Set(purpose, flag, value string) Step {
	return Edit(purpose, func(c Command) Command { return c.With(flag, value) })
}

// Switch is the step of adding a flag that takes no value.
func Switch(flag string) Step {
	return Edit("try", func(c Command) Command { return c.WithSwitch(flag) })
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
