package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/importer"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/phrase"
)

type importFlags struct {
	name   string
	output outputFlags
}

func (a *app) newImport() *cobra.Command {
	f := &importFlags{}
	cmd := &cobra.Command{
		Use:   "import KIND FILE…",
		Short: "Convert a vendor's metric definitions to a catalog",
		Long: `Convert your copy of a set of definitions to a catalog. KIND is one of:

  intel   a perfmon metrics file, with any of its event and retire latency files
  perf    a file or a folder of Linux's pmu-events, or the output of perf list -j
  arm     a file of Arm's telemetry specification
  likwid  a group file, or a folder of them

FILE may be - for standard input. Each definition that cannot be converted is listed
with its reason.`,
		Example: `  metricc import intel SPR/metrics/sapphirerapids_metrics.json SPR/events -o spr.toml
  metricc import perf linux/tools/perf/pmu-events/arch/x86/amdzen5 -o zen5.toml
  perf list -j --deprecated | metricc import perf - -o mine.toml`,
		Args:              cmdline.Needs(2, math.MaxInt, "a kind and one file or more"),
		ValidArgsFunction: cmdline.CompleteFirstWith(importer.Kinds),
		RunE:              func(_ *cobra.Command, args []string) error { return a.importCatalog(f, args[0], args[1:]) },
	}
	cmd.Flags().StringVar(&f.name, "name", "", "`NAME` of the catalog (default that of the first file)")
	f.output.register(cmd)
	return cmd
}

// convert imports the files, or standard input, and also returns what it read.
func (a *app) convert(kind string, paths []string, name string) (*importer.Result, outfile.Inputs, error) {
	if !slices.Contains(paths, "-") {
		result, err := importer.Import(kind, paths, name)
		if err != nil {
			return nil, outfile.Inputs{}, err
		}
		return result, outfile.Inputs{Paths: result.Paths}, nil
	}
	if len(paths) > 1 {
		return nil, outfile.Inputs{}, errors.New("- cannot be imported together with other files")
	}
	result, err := importer.ImportStream(kind, a.stdin, "standard input", name)
	return result, outfile.Inputs{Stdin: a.stdin}, err
}

func (a *app) importCatalog(f *importFlags, kind string, paths []string) error {
	result, read, err := a.convert(strings.ToLower(kind), paths, f.name)
	if err != nil {
		return err
	}
	// Only now is it known which files of a folder are inputs.
	if err := f.output.resolve(read); err != nil {
		return err
	}
	if err := catalogs.Verify(result.TOML); err != nil {
		return fmt.Errorf("the definitions do not make a valid catalog: %w", err)
	}
	if err := a.writeText(&f.output, result.TOML); err != nil {
		return err
	}
	for _, line := range result.Skipped {
		a.console.Remark("not converted: " + phrase.OneLine(line))
	}
	for _, line := range result.Remarks {
		a.console.Remark(phrase.OneLine(line))
	}
	all := phrase.Count(result.Converted+len(result.Skipped), "definition")
	target := cmp.Or(f.output.path, "standard output")
	a.console.Remark(fmt.Sprintf("converted %d of %s to %s", result.Converted, all, target))
	if result.Unset != nil {
		a.console.Remark("some metrics need -p to set " + phrase.List(result.Unset))
	}
	return nil
}
