package cmdline

import (
	"strings"

	"github.com/spf13/cobra"
)

// CompleteWith lets the shell complete the last word of a flag's list.
func CompleteWith(cmd *cobra.Command, flag string, words func() []string) {
	complete := func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		finished := typed[:strings.LastIndexByte(typed, ',')+1]
		var found []cobra.Completion
		for _, word := range words() {
			if strings.HasPrefix(finished+word, typed) {
				found = append(found, finished+word)
			}
		}
		return found, cobra.ShellCompDirectiveDefault
	}
	_ = cmd.RegisterFlagCompletionFunc(flag, complete) // it fails only for a flag that does not exist
}

// CompleteFirstWith lets the shell complete a verb's first argument from words, and the others from files.
func CompleteFirstWith(words func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return words(), cobra.ShellCompDirectiveNoFileComp
	}
}
