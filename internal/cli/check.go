package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/check"
	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/outfile"
)

type checkFlags struct {
	opts      check.Options
	uncovered bool
	output    outputFlags
}

func (a *app) newCheck() *cobra.Command {
	f := &checkFlags{}
	cmd := &cobra.Command{
		Use:   "check CATALOG…",
		Short: "Validate catalogs and run their examples",
		Long: `Validate catalogs and run their examples.

CATALOG is a .toml file, a folder of them, or the name of a built-in.`,
		Example: `  metricc check my.toml
  metricc check --strict --format github catalogs/
  metricc check --against released/my.toml my.toml`,
		Args: cmdline.Needs(1, math.MaxInt, "one catalog or more"),
		RunE: func(_ *cobra.Command, names []string) error { return a.check(f, names) },
	}
	cmd.Flags().BoolVar(&f.opts.Strict, "strict", false, "fail on warnings too")
	cmd.Flags().StringVar(&f.opts.Against, "against", "",
		"list what changed since an earlier `CATALOG`, and fail if the version was not raised to match")
	cmd.Flags().BoolVar(&f.uncovered, "uncovered", false, "name the metrics that no example covers")
	f.output.register(cmd, "text", "json", "github")
	return cmd
}

func (a *app) check(f *checkFlags, names []string) error {
	names, err := check.ExpandFolders(names)
	if err != nil {
		return err
	}
	// The parents of a catalog that does not load are not known, and a report is never TOML.
	if catalogs.IsFile(f.output.path) && outfile.Exists(f.output.path) {
		return fmt.Errorf("-o %s would replace a catalog", f.output.path)
	}
	if err := f.output.resolve(outfile.Inputs{Catalogs: append(slices.Clone(names), f.opts.Against)}); err != nil {
		return err
	}
	results, err := check.Run(names, f.opts)
	if err != nil {
		return err
	}
	style := check.Style{GitHub: f.output.format == "github", Strict: f.opts.Strict, Uncovered: f.uncovered}
	var text strings.Builder
	ok := true
	for _, result := range results {
		ok = ok && result.OK
		if f.output.isJSON() {
			text.WriteString(jsonLines(result))
		} else {
			text.WriteString(result.Text(style))
		}
	}
	return answer(ok, a.writeText(&f.output, text.String()))
}
