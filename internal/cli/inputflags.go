package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/number"
)

// inputFlags say how to read counts.
type inputFlags struct {
	format, encoding, decimal string
	counts                    []string
	by                        []string
	total, merge, inclusive   bool
}

func (f *inputFlags) register(cmd *cobra.Command) {
	var formats []string
	for _, format := range counts.Formats() {
		formats = append(formats, string(format))
	}
	cmd.Flags().StringVar(&f.format, "input", "", "`FORMAT` of the input: "+strings.Join(formats, ", ")+" (default from its content)")
	cmd.Flags().StringVar(&f.encoding, "encoding", "", "`NAME` of the input's encoding, such as windows-1252 (default UTF-8, or UTF-16 with a byte order mark)")
	cmd.Flags().StringVar(&f.decimal, "decimal", "", "decimal `MARK` of a CSV whose numbers are ambiguous: . or ,")
	completeWith(cmd, "input", func() []string { return formats })
}

func (f *inputFlags) registerCounts(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.counts, "counts", nil, "counts in place of a file, as `EVENT=N,…`")
}

func (f *inputFlags) registerSums(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.by, "by", nil, "sum the counts by these `LABELS`, and then compute")
	cmd.Flags().BoolVar(&f.total, "total", false, "sum all counts, and then compute")
	cmd.MarkFlagsMutuallyExclusive("by", "total")
}

func (f *inputFlags) registerRuns(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.merge, "merge", false, "join runs that counted different events, by the mean of each")
	cmd.Flags().BoolVar(&f.inclusive, "inclusive", false, "add to each function of a profile the cost of what it calls")
}

func (f *inputFlags) sums() bool { return f.total || f.merge || len(f.by) > 0 }

// countsTable turns the value of --counts into a CSV.
func countsTable(list string) (string, error) {
	table, pending := "event,value\n", ""
	for piece := range strings.SplitSeq(list, ",") {
		if pending += piece; strings.Count(pending, "/") == 1 { // within cpu/event=1,umask=2/
			pending += ","
			continue
		}
		at := strings.LastIndexByte(pending, '=')
		if strings.TrimSpace(pending) != "" {
			if at <= 0 || !number.Is(strings.TrimSpace(pending[at+1:])) {
				break
			}
			table += `"` + strings.ReplaceAll(pending[:at], `"`, `""`) + `","` + pending[at+1:] + "\"\n"
		}
		pending = ""
	}
	if pending != "" {
		return "", fmt.Errorf("--counts: %s is not an event and a number, as in Ir=2,L1m=2", quoted(pending))
	}
	return table, nil
}
