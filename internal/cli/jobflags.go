package cli

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/console"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/source"
)

// jobFlags are the flags of a verb that reads counts, computes from a catalog and writes something.
type jobFlags struct {
	catalog     catalogFlags
	source      source.Spec
	output      outputFlags
	readsLabels bool // the verb evaluates samples, so it can go by their labels
}

func (f *jobFlags) registerReading(cmd *cobra.Command) {
	f.registerFormat(cmd)
	cmd.Flags().StringVar(&f.source.Decimal, "decimal", "",
		"decimal `MARK` of a CSV whose numbers are ambiguous: . or ,")
}

// registerFormat is registerReading for a verb that reads no table.
func (f *jobFlags) registerFormat(cmd *cobra.Command) {
	var formats []string
	for _, format := range counts.Formats() {
		formats = append(formats, string(format))
	}
	cmd.Flags().StringVar(&f.source.Format, "input", "",
		"`FORMAT` of the input: "+strings.Join(formats, ", ")+" (default from its content)")
	cmd.Flags().StringVar(&f.source.Encoding, "encoding", "",
		"`NAME` of the input's encoding, such as windows-1252 (default UTF-8, or UTF-16 with a byte order mark)")
	cmdline.CompleteWith(cmd, "input", func() []string { return formats })
}

func (f *jobFlags) registerDelta(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.source.Delta, "delta", false,
		"the counts are cumulative: subtract from each row the one before it that has the same labels apart from time")
}

func (f *jobFlags) registerCounts(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.source.Counts, "counts", nil, "give the counts in place of a file, as `EVENT=N,...`")
}

func (f *jobFlags) registerSums(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.source.By, "by", nil,
		"sum the rows that have the same `LABELS`, such as cpu or host, and then compute")
	cmd.Flags().BoolVar(&f.source.Total, "total", false, "sum all rows, and then compute")
	f.registerTiming(cmd)
}

// allowParamLabels lets -p take a value from each sample.
func (f *jobFlags) allowParamLabels(cmd *cobra.Command) {
	f.readsLabels = true
	cmd.Flags().Lookup("param").Usage += "; NAME=@LABEL takes it from a label"
}

func (f *jobFlags) registerWhere(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.source.Where, "where", nil,
		"keep only the rows that meet a `CONDITION`: LABEL=VALUE, LABEL!=VALUE or LABEL~REGEX; may be repeated")
}

func (f *jobFlags) registerTiming(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.source.Concurrent, "concurrent", nil,
		"rows that differ in these `LABELS` ran side by side, so a sum does not add their elapsed time")
	cmd.Flags().StringSliceVar(&f.source.Sequential, "sequential", nil,
		"rows that differ in these `LABELS` ran one after another, so a sum adds their elapsed time")
}

func (f *jobFlags) registerRuns(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.source.Merge, "merge", false,
		"join runs that counted different events, taking the mean of each event")
	cmd.Flags().BoolVar(&f.source.Inclusive, "inclusive", false,
		"add to each function of a profile the cost of the functions that it calls")
}

func (f *jobFlags) registerEdges(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.source.Callers, "callers", "",
		"show the direct callers of a `FUNCTION` in a profile, each with the cost of its calls")
	cmd.Flags().StringVar(&f.source.Callees, "callees", "",
		"show what a `FUNCTION` in a profile calls directly, each with the cost of those calls")
}

// A request is what the flags of a job ask for.
type request struct {
	source      source.Spec
	opts        catalog.Options
	paramLabels map[string]string
}

// parse checks the flags, and returns what they ask for with these files.
func (a *app) parse(f *jobFlags, paths []string) (request, error) {
	opts, err := f.catalog.options()
	if err != nil {
		return request{}, err
	}
	if a.typed.Has("--by") && a.typed.Has("--total") {
		return request{}, hint.With(errors.New("give --by or --total, not both"), hint.Drop("--total"))
	}
	read := outfile.Inputs{Paths: paths, Catalogs: []string{f.catalog.choice.Name}, Stdin: a.stdin}
	if err := f.output.resolve(read); err != nil {
		return request{}, err
	}
	paramLabels, _ := catalogs.CutParamLabels(f.catalog.params)
	if len(paramLabels) > 0 && !f.readsLabels {
		return request{}, errors.New("-p NAME=@LABEL works in eval, diff and explain; here a param needs one value")
	}
	spec := f.source
	spec.ParamLabels = slices.Sorted(maps.Values(paramLabels))
	spec.Paths = paths
	spec.By = trimmed(spec.By)
	spec.Concurrent = trimmed(spec.Concurrent)
	spec.Sequential = trimmed(spec.Sequential)
	spec.Catalog = f.catalog.choice
	spec.Watch = a.console.Watch
	spec.Remark = a.console.Remark
	spec.Command = a.typed
	if !console.IsTerminal(a.stdin) {
		spec.Stdin = a.stdin
	}
	return request{source: spec, opts: opts, paramLabels: paramLabels}, nil
}
