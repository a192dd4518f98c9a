package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/query"
)

// The values of --to.
const (
	toSQL        = "sql"
	toPrometheus = "prometheus"
	toGo         = "go"
	toC          = "c"
)

var exportTargets = []string{toSQL, toPrometheus, toGo, toC}

// targetFlags lists the flags that only some targets take.
var targetFlags = []struct{ targets, flags []string }{
	{targets: []string{toSQL}, flags: []string{"dialect", "table", "labels"}},
	{targets: []string{toPrometheus}, flags: []string{"series", "event-label", "match", "window", "alerts"}},
	{targets: []string{toSQL, toPrometheus}, flags: []string{"by", "total", "concurrent", "sequential"}},
	{targets: []string{toGo}, flags: []string{"package"}},
	{targets: []string{toGo, toC}, flags: []string{"prefix"}},
}

type exportFlags struct {
	jobFlags
	to         string
	sql        catalog.SQLOptions
	prometheus catalog.PrometheusOptions
	code       query.CodeOptions
}

func (a *app) newExport() *cobra.Command {
	f := &exportFlags{}
	cmd := &cobra.Command{
		Use:   "export --to sql|prometheus|go|c [SAMPLE]",
		Short: "Convert a catalog to SQL, Prometheus rules, Go or C",
		Long: `Print a SELECT over a table with a column for each event, recording rules over counter series,
or a Go file or a C header with a function that computes the metrics of one sample.

SAMPLE is a file with a few rows of your data, which says which events and labels there are. Without
one, the events are those that 'metricc events' would count.`,
		Example: `  metricc export --to sql --dialect duckdb --table counts -c ivybridge --by host sample.csv
  metricc export --to prometheus -c zen4 -g topdown --by instance --alerts
  metricc export --to go --package zen4 -c zen4 -g topdown -o zen4.go
  metricc export --to c --prefix zen4 -c zen4 -m ipc -o zen4.h`,
		Args:    cmdline.Needs(0, 1, "at most one file"),
		PreRunE: func(cmd *cobra.Command, _ []string) error { return f.checkTarget(cmd) },
		RunE:    func(_ *cobra.Command, paths []string) error { return a.export(f, paths) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.to, "to", "", "`TARGET`: sql, prometheus, go or c")
	cmdline.CompleteWith(cmd, "to", func() []string { return exportTargets })
	f.catalog.register(cmd)
	f.registerSums(cmd)
	flags.StringVar(&f.sql.Dialect, "dialect", "duckdb", "sql: `DIALECT`, duckdb or postgres")
	flags.StringVar(&f.sql.Table, "table", "counts", "sql: `NAME` of the table")
	flags.StringSliceVar(&f.sql.Labels, "labels", nil,
		"sql: the `COLUMNS` of the table that are labels (default those of the sample)")
	flags.StringVar(&f.prometheus.Series, "series", "perf_events_total", "prometheus: `NAME` of the counter series")
	flags.StringVar(&f.prometheus.EventLabel, "event-label", "event", "prometheus: the `LABEL` that names the event")
	flags.StringToStringVar(&f.prometheus.Match, "match", nil, "prometheus: take only the series with `LABEL=VALUE`")
	flags.Lookup("match").DefValue = "" // or the help would say "(default [])"
	flags.DurationVar(&f.prometheus.Window, "window", 5*time.Minute,
		"prometheus: the `DURATION` over which counts are taken")
	flags.BoolVar(&f.prometheus.Alerts, "alerts", false, "prometheus: add an alerting rule for each threshold")
	flags.StringVar(&f.code.Package, "package", "metrics", "go: `NAME` of the package")
	flags.StringVar(&f.code.Prefix, "prefix", "",
		"go, c: start each declared name with `PREFIX` (in C, default metricc)")
	f.registerReading(cmd)
	f.registerDelta(cmd)
	flags.Lookup("delta").Hidden = true // it is there to be refused with the reason
	f.output.register(cmd)
	return cmd
}

// likelyTarget suggests the target that suits the name of the output file.
func likelyTarget(path string) hint.Step {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".go":
		return hint.Set("for Go", "--to", toGo)
	case ".h", ".hpp", ".c":
		return hint.Set("for C", "--to", toC)
	case ".yml", ".yaml":
		return hint.Set("for Prometheus", "--to", toPrometheus)
	}
	return hint.Set("for SQL", "--to", toSQL)
}

// checkTarget refuses the flags that are for other targets.
func (f *exportFlags) checkTarget(cmd *cobra.Command) error {
	const choices = "--to sql, --to prometheus, --to go or --to c"
	likely := likelyTarget(f.output.path)
	if f.to == "" {
		return hint.With(errors.New("say what to export: "+choices), likely)
	}
	if !slices.Contains(exportTargets, f.to) {
		err := fmt.Errorf("cannot export to %q; use %s", f.to, choices)
		return hint.With(err, hint.FirstOf(hint.Respell(f.to, exportTargets, "--to"), likely))
	}
	if f.source.Delta && (f.to == toGo || f.to == toC) {
		return errors.New("export has no --delta: the code takes the counts of one interval, " +
			"so give it the differences")
	}
	if f.source.Delta {
		return errors.New("export has no --delta: the SQL takes each row for the counts of one interval, " +
			"so give it a view of the differences; the Prometheus rules take the increase of each counter already")
	}
	for _, own := range targetFlags {
		given := slices.IndexFunc(own.flags, cmd.Flags().Changed)
		if given >= 0 && !slices.Contains(own.targets, f.to) {
			return fmt.Errorf("--%s is for --to %s", own.flags[given], strings.Join(own.targets, " or --to "))
		}
	}
	return nil
}

func (a *app) export(f *exportFlags, paths []string) error {
	r, err := a.parse(&f.jobFlags, paths)
	if err != nil {
		return err
	}
	spec := query.Spec{Source: r.source, Select: r.opts}
	switch f.to {
	case toSQL:
		spec.SQL = &f.sql
	case toPrometheus:
		spec.Prometheus = &f.prometheus
	case toGo:
		spec.Go = &f.code
	case toC:
		spec.C = &f.code
	}
	text, ok, err := query.Export(spec)
	if err != nil || text == "" {
		return answer(false, err)
	}
	return answer(ok, a.writeText(&f.output, text))
}
