package cmdline

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/spell"
)

// This file words the errors for a command line that cannot be parsed.

// FlagError says what to do about a flag that could not be parsed.
func FlagError(verb *cobra.Command, args []string, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		err = inPlainWords(invalid)
	}
	message := fmt.Sprintf("%v; see '%s --help'", err, verb.CommandPath())
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return errors.New(message)
	}
	var known []string
	verb.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, flag.Name) })
	nearest := spell.Nearest(unknown.GetSpecifiedName(), slices.Values(known))
	if nearest != "" {
		message += respelledLine(args, "--"+unknown.GetSpecifiedName(), "--"+nearest)
	}
	return errors.New(message)
}

// inPlainWords replaces the message of strconv, for a flag that takes a number.
func inPlainWords(err *pflag.InvalidValueError) error {
	flag := err.GetFlag()
	switch flag.Value.Type() {
	case "int":
		return fmt.Errorf("--%s takes a whole number, and not %q", flag.Name, err.GetValue())
	case "float64":
		return fmt.Errorf("--%s takes a number, and not %q", flag.Name, err.GetValue())
	}
	return err
}

// respelledLine returns a further line for a message, with a verb or a flag corrected. It is "" if right is.
func respelledLine(args []string, wrong, right string) string {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == wrong || strings.HasPrefix(arg, wrong+"=") })
	if right == "" || at < 0 {
		return ""
	}
	args = slices.Clone(args)
	args[at] = right + strings.TrimPrefix(args[at], wrong)
	return "\n  try: metricc " + phrase.ShellLine(args)
}

// CheckVerb refuses a first argument that is no verb. If it is a file, the verb was probably left out.
func CheckVerb(root *cobra.Command, args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || strings.HasPrefix(args[0], "__") {
		return nil // cobra's own flags, and its hidden commands for completion
	}
	verbs := []string{"help", "completion"}
	for _, verb := range root.Commands() {
		verbs = append(verbs, verb.Name())
	}
	if slices.Contains(verbs, args[0]) {
		return nil
	}
	next := respelledLine(args, args[0], spell.Nearest(args[0], slices.Values(verbs)))
	info, err := os.Stat(args[0])
	switch {
	case err == nil && info.Mode().IsRegular():
		next = "\n  try: metricc eval " + phrase.ShellLine(args)
	case next == "":
		next = "\n  for help: metricc --help"
	}
	return fmt.Errorf("unknown command %q%s", args[0], next)
}

// Needs accepts from least to most arguments. what says which they are.
func Needs(least, most int, what string) cobra.PositionalArgs {
	return func(verb *cobra.Command, args []string) error {
		if len(args) >= least && len(args) <= most {
			return nil
		}
		example, _, _ := strings.Cut(strings.TrimSpace(verb.Example), "\n")
		return fmt.Errorf("%s takes %s, as in '%s'; see '%s --help'", verb.Name(), what, example, verb.CommandPath())
	}
}
