package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/annotate"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/report"
	"example.com/metricc.git/internal/selection"
)

type annotateFlags struct {
	jobFlags
	spec     annotate.Spec
	topGiven func() bool
}

func (a *app) newAnnotate() *cobra.Command {
	f := &annotateFlags{}
	cmd := &cobra.Command{
		Use:   "annotate FILE [FUNCTION]",
		Short: "Show the source of a profile, with metrics beside its lines",
		Long: `Show the source of a function, with the metrics of each line beside it. Stretches without cost are
left out. Without FUNCTION it shows the hot lines of the most expensive functions.

FILE is a profile with source lines: perf.data, a pprof profile, or the output of Callgrind or Cachegrind.`,
		Example: `  metricc annotate perf.data
  metricc annotate callgrind.out.1234 parse -m Ir,D1mr --source ~/src/prog
  metricc annotate cpu.pb.gz main.main --inclusive`,
		RunE: func(_ *cobra.Command, args []string) error { return a.annotate(f, args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.catalog.register(cmd)
	flags.Lookup("metrics").Usage = "`NAMES` of metrics or counters, separated by commas (default the leading ones)"
	flags.StringArrayVar(&f.spec.Folders, "source", nil, "look for the source files in `DIR` first; may be repeated")
	flags.BoolVar(&f.source.Inclusive, "inclusive", false, "add to each line the cost of the functions that it calls")
	flags.IntVar(&f.spec.Context, "context", annotate.DefaultContext, "show `N` lines around each line that has a cost")
	flags.IntVar(&f.spec.Top, "top", 0, fmt.Sprintf(
		"show the `N` hottest functions; 0 shows all (default up to %d as text, else all)", annotate.MostLeading))
	f.topGiven = func() bool { return flags.Changed("top") }
	f.output.register(cmd, string(report.Text), string(report.CSV), string(report.JSON))
	f.registerFormat(cmd)
	_ = cmd.MarkFlagDirname("source") // it fails only for a flag that does not exist
	return cmd
}

func (a *app) annotate(f *annotateFlags, args []string) error {
	if err := f.check(args); err != nil {
		return err
	}
	r, err := a.parse(&f.jobFlags, args[:1])
	if err != nil {
		return err
	}
	spec := f.spec
	spec.Source = r.source
	spec.Select = selection.Request{Options: r.opts}
	spec.ProfiledAt = a.timeOfInput(args[0])
	spec.Brief = report.Format(f.output.format).ForPeople()
	if len(args) > 1 {
		spec.Function = args[1]
	}
	if spec.Brief && !f.topGiven() {
		spec.Top = annotate.Leading
	}
	annotation, ok, err := annotate.Run(spec)
	if err != nil {
		return err
	}
	sources := outfile.Inputs{Paths: annotation.Sources}
	if err := sources.ProtectFrom("-o", f.output.path); err != nil {
		return err
	}
	return a.write(&f.output, func(out output) error {
		return answer(ok, report.WriteAnnotation(out, out.Options, annotation))
	})
}

func (f *annotateFlags) check(args []string) error {
	switch {
	case len(args) == 0 || len(args) > 2:
		return errors.New("name one profile and at most one function, as in: metricc annotate perf.data main")
	case f.spec.Top < 0 || f.spec.Context < 0:
		return errors.New("--top and --context must not be negative")
	case len(args) > 1 && f.topGiven():
		return errors.New("--top chooses among all functions, so give it or FUNCTION, not both")
	}
	for _, folder := range f.spec.Folders {
		info, err := os.Stat(folder)
		if err != nil {
			return fmt.Errorf("--source: %w", err)
		}
		if !info.IsDir() {
			return fmt.Errorf("--source: %s is not a folder", folder)
		}
	}
	return nil
}

// timeOfInput returns when an input was last written, or the zero time if it is no regular file.
func (a *app) timeOfInput(path string) time.Time {
	info, err := os.Stat(path)
	file, isFile := a.stdin.(*os.File)
	if isFile && path == "-" {
		info, err = file.Stat()
	}
	if err != nil || !info.Mode().IsRegular() {
		return time.Time{}
	}
	return info.ModTime()
}
