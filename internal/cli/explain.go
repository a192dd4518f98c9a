package cli

import (
	"bufio"
	"cmp"
	"io"
	"time"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/explain"
	"example.com/metricc.git/internal/listing"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

func (a *app) newExplain() *cobra.Command {
	f := &jobFlags{}
	cmd := &cobra.Command{
		Use:   "explain METRIC [FILE]",
		Short: "Show a formula down to its events, with the numbers filled in",
		Long: `Show what a metric or a counter means, and its formula down to the events.

Given counts, it fills in the numbers of their total, or of the rows that --where picks.`,
		Example: `  metricc explain l2_load_mpki -c ivybridge
  metricc explain CEst -c kcachegrind --counts Ir=2,L1m=2,LLm=2
  metricc explain CEst callgrind.out.1234 --where function=main`,
		Args:              cmdline.Needs(1, 2, "a metric and at most one file"),
		ValidArgsFunction: cmdline.CompleteFirstWith(func() []string { return f.catalog.names(listing.Metrics) }),
		RunE:              func(_ *cobra.Command, args []string) error { return a.explain(f, args[0], args[1:]) },
	}
	cmd.Flags().SortFlags = false
	f.catalog.registerChoice(cmd)
	f.catalog.registerDefinitions(cmd)
	f.registerCounts(cmd)
	f.registerWhere(cmd)
	f.allowParamLabels(cmd)
	f.registerTiming(cmd)
	f.registerReading(cmd)
	f.registerDelta(cmd)
	f.output.register(cmd)
	return cmd
}

func (a *app) explain(f *jobFlags, metric string, paths []string) error {
	const widthOfAFile = 100
	r, err := a.parse(f, paths)
	if err != nil {
		return err
	}
	r.opts.Metrics = []string{metric}
	if !r.source.IsGiven() {
		a.takePipedInput(&r.source)
	}
	return a.write(&f.output, func(out output) error {
		text, next, err := explain.Explain(explain.Spec{
			Source: r.source,
			Select: selection.Request{Options: r.opts, ParamLabels: r.paramLabels, Decimal: r.source.Decimal},
			Width:  cmp.Or(out.Width, widthOfAFile),
		})
		if err != nil {
			return err
		}
		_, err = io.WriteString(out, text)
		if err == nil && next != nil {
			a.console.Remark(a.typed.Advise(metric+" has no value", next))
		}
		return answer(next == nil, err)
	})
}

// takePipedInput makes standard input the input, if something is waiting on it.
// The input is optional, so the verb must not hang on a pipe that no one writes to.
func (a *app) takePipedInput(spec *source.Spec) {
	if spec.Stdin == nil {
		return
	}
	buffered := bufio.NewReader(spec.Stdin)
	peeked := make(chan error, 1)
	go func() {
		_, err := buffered.Peek(1)
		peeked <- err
	}()
	select {
	case err := <-peeked:
		if err == nil {
			spec.Stdin = buffered
			spec.Paths = []string{"-"}
		}
	case <-time.After(time.Second):
		a.console.Remark("nothing came on standard input; give - as the file to wait for it")
	}
}
