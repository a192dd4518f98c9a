// Package cmdline adds to cobra what every verb needs: the command as it was typed, plain
// errors for one that cannot be parsed, a remark on a repeated flag, and completion for the shell.
package cmdline

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/metricc.git/internal/phrase/hint"
)

// Typed returns the command line of a verb whose flags have been parsed without a fault.
func Typed(verb *cobra.Command, args []string) hint.Command {
	typed := hint.Command{Verb: verb.Name()}
	at := slices.Index(args, verb.Name())
	if at >= 0 {
		args = slices.Concat(args[:at], args[at+1:])
	}
	flags := verb.Flags()
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error { // this sets no flag
		typed.Flags = append(typed.Flags, typedFlag(flag, value))
		return nil
	})
	operands := flags.Args()
	dash := flags.ArgsLenAtDash()
	switch {
	case typed.Verb == "run":
		typed.Program = operands
	case typed.Verb == "events" && dash >= 0:
		typed.Files = operands[:dash]
		typed.Program = operands[dash:]
	case typed.Verb == "list":
		typed.Subject = operands
	case (typed.Verb == "explain" || typed.Verb == "import") && len(operands) > 0:
		typed.Subject = operands[:1]
		typed.Files = operands[1:]
	case typed.Verb == "annotate" && len(operands) > 0:
		typed.Files = operands[:1]
		typed.Object = operands[1:]
	default:
		typed.Files = operands
	}
	readsStdin := typed.Verb == "eval" && len(typed.Files) == 0 && typed.Value("--counts") == ""
	typed.IsPiped = readsStdin || slices.ContainsFunc(typed.Files, isPipe)
	return typed
}

func typedFlag(flag *pflag.Flag, value string) hint.Flag {
	name := "--" + flag.Name
	switch {
	case flag.NoOptDefVal != "" && value != flag.NoOptDefVal:
		return hint.Flag{Name: name + "=" + value, IsSwitch: true}
	case flag.Shorthand != "":
		name = "-" + flag.Shorthand
	}
	return hint.Flag{Name: name, Value: value, IsSwitch: flag.NoOptDefVal != ""}
}

// isPipe reports whether a path is standard input, or what a shell makes of <(COMMAND).
func isPipe(path string) bool {
	isDescriptor := strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
	return path == "-" || path == "/dev/stdin" || isDescriptor
}
