package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	metricc "example.com/metricc.git"
	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/compare"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/phrase/hint"
)

// diffFlags are the flags of diff.
type diffFlags struct {
	reportFlags
	tolerance percent
	allow     []string
}

// The values of --allow.
const (
	allowAdded   = "added"
	allowRemoved = "removed"
)

func (a *app) newDiff() *cobra.Command {
	f := &diffFlags{}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare the metrics of two inputs, or of two folders",
		Long: `Compare the metrics of two inputs, or of two folders, and give a verdict.

The files of two folders are matched by their names. Rows are matched by their labels, such as host
or benchmark, and profiles by function. The intervals of a series are summed first. Rows that differ
only in the label run are repeated runs: their medians are compared, and a change that a statistical
test cannot tell from their spread is called noise.

A condition uses old.NAME and new.NAME for a metric's two values, and p.NAME for the p-value. For
profiles it is tested on the totals, unless --by is given.`,
		Example: `  metricc diff before.csv after.csv
  metricc diff old.cachegrind new.cachegrind --format markdown --fail-if 'new.CEst > 1.02 * old.CEst'
  metricc diff old/ new/ --tolerance 2 --allow added --fail-if 'new.time_per_op > old.time_per_op'`,
		Args: cmdline.Needs(2, 2, "two files or two folders"),
		RunE: func(_ *cobra.Command, paths []string) error {
			return a.withLibraryCall(&f.reportFlags, paths, a.diffCall(f, paths))
		},
	}
	f.register(cmd, usage{
		sort:   "order the rows by their change in a `METRIC`",
		failIf: "exit with 1 if the `CONDITION` is true, or cannot be decided, for a pair of rows; may be repeated",
	})
	cmd.Flags().Var(&f.tolerance, "tolerance", "call a change of less than `PCT` percent noise")
	cmd.Flags().StringSliceVar(&f.allow, "allow", nil,
		"let --fail-if pass over the rows that only one side has; `KINDS` are added and removed")
	cmdline.CompleteWith(cmd, "allow", func() []string { return []string{allowAdded, allowRemoved} })
	f.registerWhere(cmd)
	f.allowParamLabels(cmd)
	f.registerReading(cmd)
	f.registerDelta(cmd)
	return cmd
}

// diffCall returns a call that adds the flags of diff to those that it shares with eval.
func (a *app) diffCall(f *diffFlags, paths []string) libraryCall {
	return func(w io.Writer, inputs []metricc.Input, opts *metricc.Options) error {
		opts.Tolerance = float64(f.tolerance)
		for _, kind := range trimmed(f.allow) {
			switch strings.ToLower(kind) {
			case allowAdded:
				opts.AllowAdded = true
			case allowRemoved:
				opts.AllowRemoved = true
			default:
				err := fmt.Errorf("--allow takes %s and %s, and not %q", allowAdded, allowRemoved, kind)
				return hint.With(err, hint.Choose("--allow", kind, []string{allowAdded, allowRemoved}))
			}
		}
		for i, path := range paths {
			if path == "-" || !compare.IsFolder(path) {
				continue
			}
			inputs[i].Reader = nil // the library opens the files in it
			if err := protectFolder(path, f.output.path); err != nil {
				return err
			}
		}
		return a.diff(w, inputs, opts)
	}
}

// protectFolder fails if the output would replace one of the files that are read from a folder.
func protectFolder(folder, output string) error {
	if !outfile.Exists(output) {
		return nil
	}
	names, err := compare.ListFolder(folder)
	if err != nil {
		return err
	}
	var read outfile.Inputs
	for name := range names {
		read.Paths = append(read.Paths, filepath.Join(folder, name))
	}
	return read.ProtectFrom("-o", output)
}

func (a *app) diff(w io.Writer, inputs []metricc.Input, opts *metricc.Options) error {
	timer := tightenHeapSoon()
	defer timer.Stop()
	comparison, err := metricc.Diff(inputs[0], inputs[1], opts)
	if err != nil {
		return err
	}
	err = comparison.Write(w)
	if err != nil && !errors.Is(err, syscall.EPIPE) { // the verdict stands, even if no one read the report
		return err
	}
	for _, failure := range comparison.Failures {
		a.console.Remark(failure)
	}
	return answer(comparison.OK, nil)
}

// tightenHeapSoon makes the garbage collector run more often if a comparison takes long. A comparison
// keeps all its counts in memory, and the heap would otherwise grow to twice their size. GOGC overrules this.
func tightenHeapSoon() *time.Timer {
	const (
		delay     = 100 * time.Millisecond // after the collector's settings for start-up have ended
		gcPercent = 35
	)
	return time.AfterFunc(delay, func() {
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(gcPercent)
		}
	})
}

// A percent is the value of a flag that may be written as 2 or as 2%.
type percent float64

func (p *percent) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil {
		return err
	}
	*p = percent(value)
	return nil
}

func (p *percent) String() string { return strconv.FormatFloat(float64(*p), 'g', -1, 64) }

func (p *percent) Type() string { return "float64" }
