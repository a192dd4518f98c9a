package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// roff keeps text from being read as requests.
var roff = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "…", "...", "\n.", "\n\\&.").Replace

// manual returns the manual page, from the command's own help.
func manual(root *cobra.Command, version string) []byte {
	page := fmt.Appendf(nil, ".TH METRICC 1 \"\" \"metricc %s\"\n.SH NAME\nmetricc \\- %s\n.SH SYNOPSIS\n.B metricc\n.I verb\n[flags] [arguments]\n.SH DESCRIPTION\n%s\n.SH VERBS\n",
		roff(version), roff(root.Short), roff(root.Long))
	for _, verb := range root.Commands() {
		page = fmt.Appendf(page, ".SS %s\n%s\n", roff(verb.Use), roff(cmp.Or(verb.Long, verb.Short)))
		verb.Flags().VisitAll(func(f *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(f)
			names := "--" + f.Name
			if f.Shorthand != "" {
				names = "-" + f.Shorthand + ", " + names
			}
			page = fmt.Appendf(page, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(names), roff(value), roff(usage))
		})
		if verb.Example != "" {
			page = fmt.Appendf(page, ".PP\n.nf\n%s\n.fi\n", roff(verb.Example))
		}
	}
	return append(page, ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf set, the output has no colour.\n"...)
}
