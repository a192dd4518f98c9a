package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/report"
	"example.com/metricc.git/internal/syntax"
)

var listKinds = []string{"catalogs", "metrics", "counters", "events", "params", "groups"}

// An entry is one thing in a list, as --format json has it.
type entry struct {
	Name        string   `json:"name"`
	Version     string   `json:"version,omitempty"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Unit        string   `json:"unit,omitempty"`
	Groups      []string `json:"groups,omitempty"`
	Parent      string   `json:"parent,omitempty"`
	Formulas    []string `json:"formulas,omitempty"`
	Threshold   string   `json:"threshold,omitempty"`
	Better      string   `json:"better,omitempty"`
	Source      string   `json:"source,omitempty"`
	Aliases     []string `json:"aliases,omitempty"`
	Encoding    string   `json:"encoding,omitempty"`
	Counters    []string `json:"counters,omitempty"`
	Value       *float64 `json:"value,omitempty"`
	Assumed     bool     `json:"assumed,omitempty"`
	Unbound     bool     `json:"unbound,omitempty"`

	detail string // the middle column of the text
}

func (a *app) newList() *cobra.Command {
	var f catalogFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "list [KIND] [WORD…]",
		Short: "List catalogs, metrics, counters, events, params or groups",
		Long: `List the built-in catalogs, or the metrics, counters, events, params or groups of one.

Further words keep the entries that have them all, in a name, an alias, a group or a description.`,
		Example: `  metricc list
  metricc list metrics -c ivybridge cache miss
  metricc list events -c zen4 --format json`,
		ValidArgs: listKinds,
		RunE:      func(_ *cobra.Command, args []string) error { return a.list(&f, &output, args) },
	}
	f.registerCatalog(cmd)
	cmd.Flags().StringSliceVarP(&f.groups, "group", "g", nil, "the metrics of a `GROUP`")
	output.register(cmd, "text", "json")
	return cmd
}

func (a *app) list(f *catalogFlags, output *outputFlags, words []string) error {
	kind := "metrics"
	if len(words) > 0 && slices.Contains(listKinds, strings.TrimSuffix(words[0], "s")+"s") {
		kind, words = strings.TrimSuffix(words[0], "s")+"s", words[1:]
	} else if len(words)+len(f.groups) == 0 && f.name == "" {
		kind = "catalogs"
	}
	cat, err := f.load(defaultCatalog)
	if err = cmp.Or(err, output.resolve(f.name)); err != nil {
		return err
	}
	if _, err := cat.Compile(nil, &catalog.Options{Groups: f.groups}); err != nil {
		return err
	}
	entries := slices.DeleteFunc(entriesOf(cat, kind), func(e entry) bool {
		inGroup := slices.ContainsFunc(e.Groups, func(group string) bool { return slices.Contains(f.groups, group) })
		return !e.mentions(words) || f.groups != nil && !inGroup
	})
	if len(entries) == 0 && len(words) > 0 {
		a.remark("none of the %s has %s", kind, quoted(strings.Join(words, " ")))
		return errNo
	}
	return a.writeTo(output.path, func(out io.Writer) error {
		var text []byte
		rows := [][]string{{"", "", ""}}
		for _, e := range entries {
			summary := cmp.Or(e.Title, e.Description)
			if e.Unbound {
				summary += " (no events in this catalog)"
			}
			text, rows = append(text, jsonLine(e)...), append(rows, []string{e.Name, e.detail, summary})
		}
		if output.format == "text" {
			text = report.Columns(rows, useColor(out))
		}
		_, err := out.Write(text)
		return err
	})
}

func (e *entry) mentions(words []string) bool {
	text := strings.ToLower(fmt.Sprint(e.Name, " ", e.Title, " ", e.Description, e.Groups, e.Aliases, e.Encoding))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, strings.ToLower(word)) })
}

func entriesOf(cat *catalog.Catalog, kind string) []entry {
	var entries []entry
	switch kind {
	case "catalogs":
		for _, name := range catalog.BuiltinNames() {
			if c, err := catalog.Builtin(name); err == nil {
				entries = append(entries, entry{Name: name, Version: c.Version(), Title: c.Title(), Description: c.Description(), detail: c.Version()})
			}
		}
	case "metrics", "counters":
		for _, m := range map[string]func() []catalog.Metric{"metrics": cat.Metrics, "counters": cat.Counters}[kind]() {
			entries = append(entries, entry{
				Name: m.Name, Title: m.Title, Description: m.Description, Unit: m.Unit, Groups: m.Groups, Parent: m.Parent,
				Formulas: m.Formulas, Threshold: m.Threshold, Better: m.Better, Source: m.Source, Unbound: m.Unbound, detail: m.Unit,
			})
		}
	case "events":
		for _, e := range cat.Events() {
			entries = append(entries, entry{Name: e.Name, Description: e.Description, Unit: e.Unit, Aliases: e.Aliases, Encoding: e.Encoding, Counters: e.Counters, detail: e.Encoding})
		}
	case "params":
		for _, p := range cat.Params() {
			entries = append(entries, paramEntry(p))
		}
	case "groups":
		for _, g := range cat.Groups() {
			entries = append(entries, entry{Name: g.Name, Title: g.Title, Description: g.Description})
		}
	}
	return entries
}

func paramEntry(p catalog.Param) entry {
	e := entry{Name: p.Name, Description: p.Description, Unit: p.Unit, Assumed: p.Assumed, detail: "not set"}
	if !p.HasValue {
		return e
	}
	if e.Value, e.detail = &p.Value, syntax.FormatNumber(p.Value); p.Boolean {
		e.detail = fmt.Sprint(p.Value == 1)
	}
	if p.Assumed {
		e.detail += ", assumed"
	}
	return e
}
