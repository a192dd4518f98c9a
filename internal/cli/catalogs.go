package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/expr"
	"example.com/metricc.git/internal/number"
)

const (
	defaultCatalog = "generic"
	profileCatalog = "kcachegrind"
)

// catalogFlags choose a catalog, and what to compute from it.
type catalogFlags struct {
	name, base      string
	metrics, groups []string
	params          []string
	formulas        []string
}

func (f *catalogFlags) registerCatalog(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.name, "catalog", "c", "", "`CATALOG`: a built-in's name or a .toml file (default generic, or kcachegrind for a profile)")
	cmd.Flags().StringVar(&f.base, "base", "", "build your catalog on the built-in `NAME` in place of its own parent")
	completeWith(cmd, "catalog", catalog.BuiltinNames)
	completeWith(cmd, "base", catalog.BuiltinNames)
}

func (f *catalogFlags) registerParams(cmd *cobra.Command) {
	cmd.Flags().StringSliceVarP(&f.params, "param", "p", nil, "set a param, as `NAME=VALUE`")
	cmd.Flags().StringArrayVarP(&f.formulas, "expr", "e", nil, "add a metric of your own, as `NAME=FORMULA`")
	f.completeNames(cmd, "param", "params")
}

func (f *catalogFlags) register(cmd *cobra.Command) {
	f.registerCatalog(cmd)
	cmd.Flags().StringSliceVarP(&f.metrics, "metrics", "m", nil, "`NAMES` of metrics or counters, with commas between (default all)")
	cmd.Flags().StringSliceVarP(&f.groups, "group", "g", nil, "the metrics of a `GROUP`")
	f.completeNames(cmd, "metrics", "metrics")
	f.completeNames(cmd, "group", "groups")
	f.registerParams(cmd)
}

func completeWith(cmd *cobra.Command, flag string, words func() []string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		before := typed[:strings.LastIndexByte(typed, ',')+1]
		var found []cobra.Completion
		for _, word := range words() {
			if strings.HasPrefix(before+word, typed) {
				found = append(found, before+word)
			}
		}
		return found, cobra.ShellCompDirectiveDefault
	})
}

func (f *catalogFlags) completeNames(cmd *cobra.Command, flag, kind string) {
	completeWith(cmd, flag, func() []string { return f.names(kind) })
}

func (f *catalogFlags) names(kind string) []string {
	cat, err := f.load(defaultCatalog)
	if err != nil {
		return nil
	}
	var names []string
	for _, entry := range entriesOf(cat, kind) {
		names = append(names, entry.Name)
	}
	return names
}

func isCatalogFile(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".toml") }

func loadCatalog(name string) (*catalog.Catalog, error) {
	if isCatalogFile(name) || strings.ContainsAny(name, `/\`) {
		return catalog.LoadFile(name)
	}
	return catalog.Builtin(name)
}

func (f *catalogFlags) load(fallback string) (*catalog.Catalog, error) {
	cat, err := loadCatalog(cmp.Or(f.name, fallback))
	if err != nil || f.base == "" {
		return cat, err
	}
	return cat.Rebase(f.base)
}

func (f *catalogFlags) options() (*catalog.Options, error) {
	opts := &catalog.Options{Metrics: trimmed(f.metrics), Groups: trimmed(f.groups), Params: map[string]float64{}}
	for _, param := range f.params {
		name, text, found := strings.Cut(param, "=")
		value, ok := paramValue(strings.TrimSpace(text))
		if !found || !ok {
			return nil, fmt.Errorf("-p %s: want a name and a number, true or false, as in -p smt=true", param)
		}
		opts.Params[strings.TrimSpace(name)] = value
	}
	for _, formula := range f.formulas {
		name, text, found := strings.Cut(formula, "=")
		if !found || strings.HasPrefix(text, "=") {
			return nil, fmt.Errorf("-e %s: want a name and a formula, as in -e 'ipc2=instructions/cycles'", formula)
		}
		opts.Formulas = append(opts.Formulas, catalog.Formula{Name: strings.TrimSpace(name), Expr: text})
	}
	return opts, nil
}

func trimmed(names []string) []string {
	var kept []string
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			kept = append(kept, name)
		}
	}
	return kept
}

func paramValue(text string) (float64, bool) {
	switch strings.ToLower(text) {
	case "true", "on", "yes":
		return 1, true
	case "false", "off", "no":
		return 0, true
	}
	value, err := number.Parse(text, '.')
	return value, err == nil
}

// namesUsed returns the names that the options and further formulas mention, any of which may be a column.
func namesUsed(opts *catalog.Options, formulas ...string) []string {
	names := slices.Clone(opts.Metrics)
	for _, formula := range opts.Formulas {
		formulas = append(formulas, formula.Expr)
	}
	for _, formula := range formulas {
		used, _ := expr.Names(formula) // compiling it reports the fault
		names = append(names, used...)
	}
	return names
}

func quoted(name string) string { return strconv.Quote(name) }
