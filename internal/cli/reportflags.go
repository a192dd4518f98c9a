package cli

import (
	"errors"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/listing"
	"example.com/metricc.git/internal/order"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/report"
)

// reportFlags are the flags that eval, run and diff share.
type reportFlags struct {
	jobFlags
	order    order.Spec
	failIf   []string
	topGiven func() bool
}

// A usage is the help for the flags whose wording differs between the verbs.
type usage struct{ sort, failIf string }

func (f *reportFlags) register(cmd *cobra.Command, help usage, furtherFormats ...string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	f.catalog.register(cmd)
	f.catalog.registerLevel(cmd)
	f.registerSums(cmd)
	f.registerRuns(cmd)
	f.registerEdges(cmd)
	flags.StringVar(&f.order.Sort, "sort", "", help.sort)
	f.catalog.completeNames(cmd, "sort", listing.Metrics)
	flags.BoolVar(&f.order.Ascending, "ascending", false, "put the smallest first")
	flags.IntVar(&f.order.Top, "top", 0,
		"keep the first `N` rows; 0 keeps all (default all, or 20 for a profile as text or Markdown)")
	f.topGiven = func() bool { return flags.Changed("top") }
	flags.StringArrayVar(&f.failIf, "fail-if", nil, help.failIf)
	f.output.register(cmd, append(report.Formats(), furtherFormats...)...)
}

// registerEval adds the flags that eval and run share.
func (f *reportFlags) registerEval(cmd *cobra.Command) {
	f.register(cmd, usage{
		sort:   "order the rows by a `METRIC`, largest first",
		failIf: "exit with 1 if the `CONDITION` is true, or cannot be decided, for a sample; may be repeated",
	}, report.StackFormats()...)
}

func (f *reportFlags) format() report.Format { return report.Format(f.output.format) }

// parseReport is parse for a report.
func (a *app) parseReport(f *reportFlags, paths []string) (request, error) {
	r, err := a.parse(&f.jobFlags, paths)
	if err != nil {
		return r, err
	}
	if f.order.Top < 0 {
		return r, hint.With(errors.New("--top must not be negative"), hint.Set("for all rows", "--top", "0"))
	}
	return r, nil
}

// unlessGatesWereCut makes a closed pipe an error if there are gates, since their verdict was never given.
func (f *reportFlags) unlessGatesWereCut(err error) error {
	if f.failIf != nil && errors.Is(err, syscall.EPIPE) {
		return errors.New("the output was closed before the end, so --fail-if has no verdict")
	}
	return err
}
