package model

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/tomldoc"
)

// Keys returns the keys that each kind of table may have. "" is the top level.
func Keys(table string) []string {
	const shared = "title description unit source allow override "
	return strings.Fields(map[string]string{
		"": "format name version extends title description headline allow " +
			"source erratum pmu group param const event counter metric bind invariant example",
		"param":       shared + "default assume type",
		"const":       shared + "value",
		"event":       shared + "aliases encoding counters errata spelling hint resource setting leader input_only",
		"counter":     shared + "meaning",
		"metric":      shared + "expr approx bound groups parent threshold advice better hidden additive range",
		"alternative": "expr approx bound override allow",
		"invariant":   "left right relation tolerance description source allow override",
		"example":     "description source counts params want flagged tolerance",
		"source":      "title url license",
		"erratum":     "description when source",
		"group":       "title description",
		"pmu":         "tool counters smt_counters smt_param raw resource",
		"resource":    "slots counter",
	}[table])
}

// A decoder reads one layer into a catalog.
type decoder struct {
	*Catalog
	file   *File
	faults *Faults
	what   string // the table being read, for messages
	keys   map[string][]string
	later  []func() // runs when the layer has declared all its names
}

func (d *decoder) pos(offset int) Pos { return Pos{d.file, offset} }

func (d *decoder) fail(offset int, code Code, format string, args ...any) {
	if d.what != "" {
		format, args = "%s: "+format, append([]any{d.what}, args...)
	}
	d.faults.Add(d.pos(offset), code, format, args...)
}

func (d *decoder) postpone(step func()) {
	what := d.what
	d.later = append(d.later, func() { d.what = what; step() })
}

func (d *decoder) is(v *tomldoc.Value, kind tomldoc.Kind) bool {
	if v.Kind != kind {
		key := v.Key
		if key == "" {
			key = "each element"
		}
		d.fail(v.Pos, CodeBadValue, "%s must be %v, not %v", key, kind, v.Kind)
	}
	return v.Kind == kind
}

// fields yields the entries of a table that Keys allows, and reports the others.
func (d *decoder) fields(v *tomldoc.Value, table string) iter.Seq[*tomldoc.Value] {
	if d.keys[table] == nil {
		d.keys[table] = Keys(table)
	}
	known := d.keys[table]
	return func(yield func(*tomldoc.Value) bool) {
		for _, field := range v.Items {
			if slices.Contains(known, field.Key) {
				yield(field)
				continue
			}
			hint := spell.Hint(field.Key, slices.Values(known))
			if field.Kind == tomldoc.Table && v.Key != "" && table != "pmu" && table != "example" {
				hint = " (a name with a dot needs quotes: [" + table + "." + strconv.Quote(v.Key+"."+field.Key) + "])"
			}
			d.fail(field.KeyPos, CodeUnknownKey, "unknown key %q%s", field.Key, hint)
		}
	}
}

// require reports the keys that v lacks, unless an unknown key may be one of them, misspelt.
func (d *decoder) require(v *tomldoc.Value, table string, keys ...string) {
	for _, key := range keys {
		excused := v.Get(key) != nil || slices.ContainsFunc(v.Items, func(field *tomldoc.Value) bool {
			return !slices.Contains(d.keys[table], field.Key) &&
				(field.Kind == tomldoc.Table && v.Key != "" || spell.Nearest(field.Key, slices.Values(d.keys[table])) == key)
		})
		if !excused {
			d.fail(v.KeyPos, CodeMissingKey, "missing key %q", key)
		}
	}
}

// each calls read with every [section.NAME] table.
func (d *decoder) each(parent *tomldoc.Value, section string, read func(*tomldoc.Value)) {
	d.what = ""
	tables := parent.Get(section)
	if tables == nil || !d.is(tables, tomldoc.Table) {
		return
	}
	for _, table := range tables.Items {
		d.what = section + " " + table.Key
		if table.Kind != tomldoc.Table {
			d.fail(table.KeyPos, CodeBadValue, "must be a table, [%s.%s], not %v", section, table.Key, table.Kind)
			table = &tomldoc.Value{Kind: tomldoc.Other, Key: table.Key, KeyPos: table.KeyPos}
		}
		read(table)
	}
}

func (d *decoder) text(v *tomldoc.Value) string {
	d.is(v, tomldoc.String)
	return v.Text
}

// prose joins the lines of a wrapped string.
func (d *decoder) prose(v *tomldoc.Value) string {
	if text := d.text(v); !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(strings.Fields(v.Text), " ")
}

func (d *decoder) choice(v *tomldoc.Value, choices ...string) string {
	if d.is(v, tomldoc.String) && !slices.Contains(choices, v.Text) {
		d.fail(v.Pos, CodeBadValue, `%s must be one of "%s", not %q`, v.Key, strings.Join(choices, `", "`), v.Text)
	}
	return v.Text
}

func (d *decoder) flag(v *tomldoc.Value) bool { return d.is(v, tomldoc.Bool) && v.Number == 1 }

func (d *decoder) number(v *tomldoc.Value) float64 {
	if d.is(v, tomldoc.Number) && (math.IsNaN(v.Number) || math.IsInf(v.Number, 0)) {
		d.fail(v.Pos, CodeBadValue, "%s must be a finite number", v.Key)
	}
	return v.Number
}

func (d *decoder) tolerance(v *tomldoc.Value) float64 {
	if d.number(v) < 0 {
		d.fail(v.Pos, CodeBadValue, "tolerance must not be negative")
	}
	return v.Number
}

// words returns the strings of an array.
func (d *decoder) words(v *tomldoc.Value) []*tomldoc.Value {
	if !d.is(v, tomldoc.Array) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(v.Items), func(item *tomldoc.Value) bool { return !d.is(item, tomldoc.String) })
}

func (d *decoder) texts(v *tomldoc.Value) []string {
	var texts []string
	for _, item := range d.words(v) {
		texts = append(texts, item.Text)
	}
	return texts
}

func (d *decoder) allowed(v *tomldoc.Value) []string {
	var codes []string
	for _, item := range d.words(v) {
		if !slices.Contains(Warnings(), item.Text) {
			d.fail(item.Pos, CodeBadValue, "allow takes the code of a warning, not %q%s", item.Text, spell.Hint(item.Text, slices.Values(Warnings())))
		}
		codes = append(codes, item.Text)
	}
	return codes
}

// list expands a string such as "0-3,fixed1", a number, or an array of them. "none" is the empty list.
func (d *decoder) list(v *tomldoc.Value) []string {
	const highest = 63
	items, elements := []string{}, []*tomldoc.Value{v}
	if v.Kind == tomldoc.Array {
		elements = v.Items
	}
	var parts []string
	for _, element := range elements {
		if element.Kind == tomldoc.Number {
			parts = append(parts, fmt.Sprintf("%v-%[1]v", element.Number))
		} else if d.is(element, tomldoc.String) && element.Text != "none" {
			parts = append(parts, strings.Split(strings.ReplaceAll(element.Text, " ", ""), ",")...)
		}
	}
	for _, part := range parts {
		from, to, isRange := strings.Cut(part, "-")
		low, lowErr := strconv.Atoi(from)
		high, highErr := strconv.Atoi(to)
		switch {
		case part == "" || len(items) > highest || isRange && (lowErr != nil || highErr != nil || low > high || high > highest):
			d.fail(v.Pos, CodeBadValue, `%s must be a list such as "0-3,6", with numbers up to %d`, v.Key, highest)
			return items
		case isRange:
			for i := low; i <= high; i++ {
				items = append(items, strconv.Itoa(i))
			}
		default:
			items = append(items, part)
		}
	}
	return items
}

// formula parses v now, and resolves its names once the layer is declared.
func (d *decoder) formula(v *tomldoc.Value, owner *Def) *Formula {
	f := &Formula{Text: v.Text, Pos: d.pos(v.Pos)}
	if !d.is(v, tomldoc.String) {
		return f
	}
	var fault *syntax.Error
	if f.Root, fault = syntax.Parse(v.Text); fault != nil {
		d.fail(f.At(fault.Pos).Offset, CodeSyntax, "%s", fault.Message)
		return f
	}
	d.postpone(func() {
		f.resolve(d.what, d.faults, d.NearestName, func(name string) *Def {
			// In its own binding, a counter's name means the event of that name.
			if event := d.events[name]; event != nil && owner != nil && owner.Kind == Counter && name == owner.Name {
				return event
			}
			return d.Lookup(name)
		})
	})
	return f
}
