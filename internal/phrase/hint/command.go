// Package hint says what to do after an error or an empty result, as a command that works when it is pasted.
//
// The command line that the user typed is kept as a [Command]. The code that finds a fault knows the
// remedy but not that line, so it gives a [Step], which edits the line: it corrects a name, drops a flag,
// or carries the user's catalog and files over to another verb. A Go program has no command line, and so
// gets the messages without the steps.
package hint

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/phrase"
)

// A Flag is one use of a flag.
type Flag struct {
	Name     string // in its shortest spelling, such as "-c" or "--by"
	Value    string
	IsSwitch bool // it takes no value
}

// A Command is a command line of metricc. Its methods return changed copies. The zero value is no command.
type Command struct {
	Verb    string
	Flags   []Flag
	Subject []string // the arguments before the files, such as the metric of explain
	Files   []string
	Object  []string // the arguments after the files, such as the function of annotate
	Program []string // what follows "--"
	IsPiped bool     // an input comes from a pipe, so the line alone cannot read it again
}

// Flags that mean the same in each verb that has them.
var (
	catalogFlags    = []string{"-c", "--base"}
	definitionFlags = []string{"-p", "-e"}
	metricFlags     = []string{"-m", "-g", "--level"}
	inputFlags      = []string{"--input", "--encoding", "--decimal", "--counts"}
)

// String returns the line, quoted for a POSIX shell.
func (c Command) String() string {
	words := slices.Concat([]string{"metricc", c.Verb}, c.Subject)
	for _, flag := range c.Flags {
		words = append(words, flag.Name)
		if !flag.IsSwitch {
			words = append(words, flag.Value)
		}
	}
	for _, file := range c.Files {
		words = append(words, asOperand(file))
	}
	words = append(words, c.Object...)
	if len(c.Program) > 0 {
		words = slices.Concat(words, []string{"--"}, c.Program)
	}
	return phrase.ShellLine(words)
}

// asOperand keeps a file's name from being taken for a flag.
func asOperand(path string) string {
	if path != "-" && strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

// Value returns the last value that was given for a flag, or "".
func (c Command) Value(name string) string {
	for _, flag := range slices.Backward(c.Flags) {
		if flag.Name == name {
			return flag.Value
		}
	}
	return ""
}

// Has reports whether a flag was given.
func (c Command) Has(name string) bool {
	return slices.ContainsFunc(c.Flags, func(f Flag) bool { return f.Name == name })
}

// Without drops every use of the flags.
func (c Command) Without(names ...string) Command {
	c.Flags = slices.DeleteFunc(slices.Clone(c.Flags), func(f Flag) bool { return slices.Contains(names, f.Name) })
	return c
}

// With gives a flag this value and no other.
func (c Command) With(name, value string) Command {
	c = c.Without(name)
	c.Flags = append(c.Flags, Flag{Name: name, Value: value})
	return c
}

// WithSwitch sets a flag that takes no value.
func (c Command) WithSwitch(name string) Command {
	c = c.Without(name)
	c.Flags = append(c.Flags, Flag{Name: name, IsSwitch: true})
	return c
}

// Renamed replaces a name where it stands as a whole word in the subject or in the values of the flags.
func (c Command) Renamed(name, replacement string, flags ...string) Command {
	c.Flags = slices.Clone(c.Flags)
	for i, flag := range c.Flags {
		if slices.Contains(flags, flag.Name) {
			c.Flags[i].Value = replaceWord(flag.Value, name, replacement)
		}
	}
	if slices.Equal(c.Subject, []string{name}) {
		c.Subject = []string{replacement}
	}
	return c
}

// hasWord reports whether the word stands in the text, and not just as a part of a longer name.
func hasWord(text, word string) bool { return replaceWord(text, word, "") != text }

// replaceWord replaces the word wherever it is not a part of a longer name.
func replaceWord(text, word, replacement string) string {
	if word == "" {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, word)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		done := out.String()
		isWhole := !hasNameByteAt(done, len(done)-1) && !hasNameByteAt(after, 0)
		if isWhole {
			out.WriteString(replacement)
		} else {
			out.WriteString(word)
		}
		text = after
	}
}

// hasNameByteAt reports whether text has a letter, a digit or "_" at the index, which may be out of range.
func hasNameByteAt(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
}

// as returns a command of another verb that has only these flags, and no arguments.
func (c Command) as(verb string, flags ...[]string) Command {
	kept := slices.Concat(flags...)
	other := Command{Verb: verb}
	for _, flag := range c.Flags {
		isParamFromLabel := flag.Name == "-p" && strings.Contains(flag.Value, "=@") // few verbs take it
		if slices.Contains(kept, flag.Name) && !isParamFromLabel {
			other.Flags = append(other.Flags, flag)
		}
	}
	return other
}

// oneSide returns the files that one evaluation reads: all of them, or the new side of a comparison.
func (c Command) oneSide() []string {
	if c.Verb == "diff" && len(c.Files) > 0 {
		return c.Files[len(c.Files)-1:]
	}
	return c.Files
}

// A Handle carries a [Command] in a public struct of options, which embeds one.
// It has no exported field or method, so it adds nothing to the public API.
type Handle struct{ command *Command }

func (h *Handle) handle() *Handle { return h }

type holder interface{ handle() *Handle }

// Attach puts the command in the options.
func Attach(options holder, command Command) { options.handle().command = &command }

// Attached returns the command in the options, or the zero value.
func Attached(options holder) Command {
	command := options.handle().command
	if command == nil {
		return Command{}
	}
	return *command
}
