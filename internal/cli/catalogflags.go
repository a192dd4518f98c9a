package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/listing"
)

// catalogFlags choose a catalog, and what to compute from it.
type catalogFlags struct {
	choice   catalogs.Choice
	metrics  []string
	groups   []string
	params   []string
	formulas []string
	level    int
}

func (f *catalogFlags) register(cmd *cobra.Command) {
	f.registerChoice(cmd)
	cmd.Flags().StringSliceVarP(&f.metrics, "metrics", "m", nil,
		"`NAMES` of metrics or counters, separated by commas (default all)")
	f.completeNames(cmd, "metrics", listing.Metrics)
	f.registerGroups(cmd)
	f.registerDefinitions(cmd)
}

func (f *catalogFlags) registerChoice(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.choice.Name, "catalog", "c", "",
		"`CATALOG`: a built-in's name, a .toml file, or 'host' for this machine's "+
			"(default generic, or kcachegrind for a Valgrind profile)")
	cmd.Flags().StringVar(&f.choice.Base, "base", "",
		"make your catalog extend the built-in `NAME` instead of its own parent")
	cmdline.CompleteWith(cmd, "catalog", catalogs.Names)
	cmdline.CompleteWith(cmd, "base", catalogs.Names)
}

func (f *catalogFlags) registerGroups(cmd *cobra.Command) {
	cmd.Flags().StringSliceVarP(&f.groups, "group", "g", nil, "select the metrics of a `GROUP`, such as topdown")
	f.completeNames(cmd, "group", listing.Groups)
}

func (f *catalogFlags) registerLevel(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.level, "level", 0, "take the top-down tree down to depth `N`, and no deeper")
}

func (f *catalogFlags) registerDefinitions(cmd *cobra.Command) {
	cmd.Flags().StringSliceVarP(&f.params, "param", "p", nil,
		"set a parameter of the catalog, as `NAME=VALUE`, such as smt=true")
	cmd.Flags().StringArrayVarP(&f.formulas, "expr", "e", nil, "add a metric of your own, as `NAME=FORMULA`")
	f.completeNames(cmd, "param", listing.Params)
}

func (f *catalogFlags) options() (catalog.Options, error) {
	opts := catalog.Options{Metrics: trimmed(f.metrics), Groups: trimmed(f.groups)}
	if f.level < 0 {
		return opts, errors.New("--level must be at least 1")
	}
	_, values := catalogs.CutParamLabels(f.params)
	var err error
	opts.Params, err = catalogs.ParseParams(values)
	if err != nil {
		return opts, err
	}
	opts.Params, err = f.choice.WithHostParams(opts.Params)
	if err != nil {
		return opts, err
	}
	opts.Formulas, err = catalogs.ParseFormulas(f.formulas)
	return opts, err
}

// trimmed tidies a list that was typed as "a, b,".
func trimmed(names []string) []string {
	var kept []string
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" {
			kept = append(kept, name)
		}
	}
	return kept
}

func (f *catalogFlags) completeNames(cmd *cobra.Command, flag string, kind listing.Kind) {
	cmdline.CompleteWith(cmd, flag, func() []string { return f.names(kind) })
}

// names returns what the shell can offer from the catalog that has been typed so far.
func (f *catalogFlags) names(kind listing.Kind) []string {
	cat, err := f.choice.Load()
	if err != nil {
		return nil
	}
	var names []string
	for _, entry := range listing.All(cat, kind) {
		names = append(names, entry.Name)
	}
	return names
}
