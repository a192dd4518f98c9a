package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/listing"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/report"
)

type listFlags struct {
	catalog catalogFlags
	output  outputFlags
}

func (a *app) newList() *cobra.Command {
	f := &listFlags{}
	cmd := &cobra.Command{
		Use:   "list [KIND] [WORD…]",
		Short: "List catalogs, metrics, counters, events, params, groups or the host",
		Long: `List the built-in catalogs, or the metrics, counters, events, params or groups of one catalog.
'list host' shows what was found on this machine, and which catalog -c host stands for.

Further words search the list. An entry is kept if its name, aliases, groups and description together
have them all.`,
		Example: `  metricc list
  metricc list host
  metricc list metrics -c ivybridge cache miss
  metricc list events -c zen4 --format json`,
		ValidArgs: append(listing.Kinds(), catalogs.HostName),
		RunE:      func(_ *cobra.Command, args []string) error { return a.list(f, args) },
	}
	f.catalog.registerChoice(cmd)
	f.catalog.registerGroups(cmd)
	f.output.register(cmd, "text", "json")
	return cmd
}

// kindAndWords takes the kind from the first argument. Without one it is metrics, or catalogs if nothing was asked.
func (f *listFlags) kindAndWords(args []string) (listing.Kind, []string) {
	if len(args) > 0 {
		if kind, ok := listing.KindNamed(args[0]); ok {
			return kind, args[1:]
		}
	}
	if len(args)+len(f.catalog.groups) == 0 && f.catalog.choice.Name == "" {
		return listing.Catalogs, nil
	}
	return listing.Metrics, args
}

func (a *app) list(f *listFlags, args []string) error {
	if err := f.output.resolve(outfile.Inputs{Catalogs: []string{f.catalog.choice.Name}}); err != nil {
		return err
	}
	if len(args) == 1 && args[0] == catalogs.HostName {
		return a.listHost(f)
	}
	hostParams, err := f.catalog.choice.WithHostParams(nil)
	if err != nil {
		return err
	}
	cat, err := f.catalog.choice.Load()
	if err != nil {
		return err
	}
	kind, words := f.kindAndWords(args)
	entries, err := listing.Search(cat, kind, listing.Filter{Words: words, Groups: f.catalog.groups})
	if err != nil {
		return err
	}
	if len(entries) == 0 && len(words) > 0 {
		message := fmt.Sprintf("none of the %s has %q", kind, strings.Join(words, " "))
		a.console.Remark(a.typed.Advise(message, hint.List(string(kind), "")))
		return errNo
	}
	if len(entries) == 0 {
		a.remarkEmptyList(cat.Name(), kind, f.catalog.groups)
	}
	if kind == listing.Params {
		listing.SetParams(entries, hostParams)
	}
	if f.output.isJSON() {
		return a.writeText(&f.output, jsonLines(entries...))
	}
	var rows [][]string
	for _, entry := range entries {
		rows = append(rows, entry.Cells())
	}
	return a.writeRows(f, rows, kind.SpareDetails())
}

func (a *app) remarkEmptyList(catalogName string, kind listing.Kind, groups []string) {
	message := fmt.Sprintf("catalog %s has no %s", catalogName, kind)
	listed := listing.Metrics
	if groups != nil {
		message += " in " + phrase.List(groups)
		listed = kind
	}
	a.console.Remark(a.typed.Advise(message, hint.FirstOf(hint.List(string(listed), ""), hint.Help)))
}

func (a *app) listHost(f *listFlags) error {
	found, err := listing.DescribeHost()
	if err != nil {
		return err
	}
	if f.output.isJSON() {
		return a.writeText(&f.output, jsonLines(found))
	}
	return a.writeRows(f, found.Rows(), "")
}

func (a *app) writeRows(f *listFlags, rows [][]string, spareDetails string) error {
	return a.write(&f.output, func(out output) error {
		return report.WriteListing(out, out.Options, rows, spareDetails)
	})
}
