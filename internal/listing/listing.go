// Package listing lists the built-in catalogs, the things that one catalog defines, and the facts of the host.
package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/syntax"
)

// A Kind is a sort of thing that can be listed.
type Kind string

// The kinds.
const (
	Catalogs Kind = "catalogs"
	Metrics  Kind = "metrics"
	Counters Kind = "counters"
	Events   Kind = "events"
	Params   Kind = "params"
	Groups   Kind = "groups"
)

// Kinds returns the names of all the kinds.
func Kinds() []string {
	return []string{string(Catalogs), string(Metrics), string(Counters), string(Events), string(Params), string(Groups)}
}

// KindNamed returns the kind that a word names, in the singular or the plural.
func KindNamed(word string) (Kind, bool) {
	plural := strings.TrimSuffix(word, "s") + "s"
	return Kind(plural), slices.Contains(Kinds(), plural)
}

// SpareDetails says what the details of a kind's entries are, or returns "" if a list cannot do without them.
func (k Kind) SpareDetails() string {
	switch k {
	case Catalogs:
		return "the versions"
	case Metrics, Counters:
		return "the units"
	case Events:
		return "the encodings"
	}
	return ""
}

// An Entry is one thing in a list, as --format json has it.
type Entry struct {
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
	Gauge       string   `json:"gauge,omitempty"`
	Width       int      `json:"width,omitempty"`
	Value       *float64 `json:"value,omitempty"`
	Assumed     bool     `json:"assumed,omitempty"`
	Unbound     bool     `json:"unbound,omitempty"`

	detail    string // the middle column of the text
	isBoolean bool   // it is a param that is true or false
}

// Cells returns the entry as a row of text: its name, its main detail, and a summary.
func (e *Entry) Cells() []string {
	summary := cmp.Or(e.Title, e.Description)
	if e.Unbound {
		summary += " (no events in this catalog)"
	}
	return []string{e.Name, e.detail, summary}
}

// A Filter narrows a list. The zero value keeps everything.
type Filter struct {
	Words  []string // an entry must mention them all
	Groups []string // an entry must be in one of them
}

// Search returns the entries of a kind that pass the filter. It fails if the catalog lacks one of the groups.
func Search(cat *catalog.Catalog, kind Kind, filter Filter) ([]Entry, error) {
	if _, err := cat.Compile(nil, &catalog.Options{Groups: filter.Groups}); err != nil {
		return nil, err
	}
	var found []Entry
	for _, entry := range All(cat, kind) {
		if entry.mentionsAll(filter.Words) && (filter.Groups == nil || entry.isInAny(filter.Groups)) {
			found = append(found, entry)
		}
	}
	return found, nil
}

func (e *Entry) mentionsAll(words []string) bool {
	text := strings.ToLower(fmt.Sprint(e.Name, " ", e.Title, " ", e.Description, e.Groups, e.Aliases, e.Encoding))
	for _, word := range words {
		if !strings.Contains(text, strings.ToLower(word)) {
			return false
		}
	}
	return true
}

func (e *Entry) isInAny(groups []string) bool {
	return slices.ContainsFunc(e.Groups, func(group string) bool { return slices.Contains(groups, group) })
}

// All returns every entry of a kind.
func All(cat *catalog.Catalog, kind Kind) []Entry {
	switch kind {
	case Catalogs:
		return entriesOf(catalogs.Builtins(), catalogEntry)
	case Metrics:
		return entriesOf(cat.Metrics(), metricEntry)
	case Counters:
		return entriesOf(cat.Counters(), metricEntry)
	case Events:
		return entriesOf(cat.Events(), eventEntry)
	case Params:
		return entriesOf(cat.Params(), paramEntry)
	case Groups:
		return entriesOf(cat.Groups(), groupEntry)
	}
	return nil
}

func entriesOf[T any](things []T, describe func(T) Entry) []Entry {
	entries := make([]Entry, len(things))
	for i, thing := range things {
		entries[i] = describe(thing)
	}
	return entries
}

func catalogEntry(c *catalog.Catalog) Entry {
	return Entry{
		Name:        c.Name(),
		Version:     c.Version(),
		Title:       c.Title(),
		Description: c.Description(),
		detail:      c.Version(),
	}
}

func metricEntry(m catalog.Metric) Entry {
	return Entry{
		Name:        m.Name,
		Title:       m.Title,
		Description: m.Description,
		Unit:        m.Unit,
		Groups:      m.Groups,
		Parent:      m.Parent,
		Formulas:    m.Formulas,
		Threshold:   m.Threshold,
		Better:      m.Better,
		Source:      m.Source,
		Unbound:     m.Unbound,
		detail:      m.Unit,
	}
}

func eventEntry(e catalog.Event) Entry {
	return Entry{
		Name:        e.Name,
		Description: e.Description,
		Unit:        e.Unit,
		Aliases:     e.Aliases,
		Encoding:    e.Encoding,
		Counters:    e.Counters,
		Gauge:       e.Gauge,
		Width:       e.Width,
		detail:      eventDetail(e),
	}
}

// eventDetail gives an event's encoding, and says whether it is a gauge or wraps.
func eventDetail(e catalog.Event) string {
	var parts []string
	if e.Encoding != "" {
		parts = append(parts, e.Encoding)
	}
	if e.Gauge != "" {
		parts = append(parts, "gauge: "+e.Gauge)
	}
	if e.Width != 0 {
		parts = append(parts, fmt.Sprintf("width: %d", e.Width))
	}
	return strings.Join(parts, ", ")
}

func paramEntry(p catalog.Param) Entry {
	entry := Entry{Name: p.Name, Description: p.Description, Unit: p.Unit, Assumed: p.Assumed, detail: "not set"}
	entry.isBoolean = p.Boolean
	if !p.HasValue {
		return entry
	}
	entry.Value = &p.Value
	entry.detail = formatParam(p.Value, p.Boolean)
	if p.Assumed {
		entry.detail += ", assumed"
	}
	return entry
}

func formatParam(value float64, isBoolean bool) string {
	if isBoolean {
		return strconv.FormatBool(value == 1)
	}
	return syntax.FormatNumber(value)
}

func groupEntry(g catalog.Group) Entry {
	return Entry{Name: g.Name, Title: g.Title, Description: g.Description}
}
