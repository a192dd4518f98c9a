package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/tomldoc"
)

// is reports whether v is of the kind, and adds a fault if it is not. The other
// readers of values also add a fault for a bad value, and then return what they
// can, so that one run finds all the faults of a file.
func (d *decoder) is(v *tomldoc.Value, kind tomldoc.Kind) bool {
	if v.Kind != kind {
		d.fail(v.Pos, fault.BadValue, "%s must be %v, not %v", cmp.Or(v.Key, "each element"), kind, v.Kind)
	}
	return v.Kind == kind
}

func (d *decoder) text(v *tomldoc.Value) string {
	d.is(v, tomldoc.String)
	return v.Text
}

// prose joins the lines of a wrapped string.
func (d *decoder) prose(v *tomldoc.Value) string {
	text := d.text(v)
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

func (d *decoder) choice(v *tomldoc.Value, choices ...string) string {
	if d.is(v, tomldoc.String) && !slices.Contains(choices, v.Text) {
		d.fail(v.Pos, fault.BadValue, `%s must be one of "%s", not %q`, v.Key, strings.Join(choices, `", "`), v.Text)
	}
	return v.Text
}

func (d *decoder) flag(v *tomldoc.Value) bool { return d.is(v, tomldoc.Bool) && v.Number == 1 }

// overrideKey returns the entry override = true of a table, or nil if it is false or absent.
func (d *decoder) overrideKey(table *tomldoc.Value) *tomldoc.Value {
	override := table.Get("override")
	if override == nil || !d.flag(override) {
		return nil
	}
	return override
}

func (d *decoder) number(v *tomldoc.Value) float64 {
	if d.is(v, tomldoc.Number) && (math.IsNaN(v.Number) || math.IsInf(v.Number, 0)) {
		d.fail(v.Pos, fault.BadValue, "%s must be a finite number", v.Key)
	}
	return v.Number
}

func (d *decoder) tolerance(v *tomldoc.Value) float64 {
	if d.number(v) < 0 {
		d.fail(v.Pos, fault.BadValue, "tolerance must not be negative")
	}
	return v.Number
}

// words returns the strings of an array.
func (d *decoder) words(v *tomldoc.Value) []*tomldoc.Value {
	if !d.is(v, tomldoc.Array) {
		return nil
	}
	isOther := func(item *tomldoc.Value) bool { return item.Kind != tomldoc.String }
	if !slices.ContainsFunc(v.Items, isOther) {
		return v.Items
	}
	var words []*tomldoc.Value
	for _, item := range v.Items {
		if d.is(item, tomldoc.String) {
			words = append(words, item)
		}
	}
	return words
}

func (d *decoder) texts(v *tomldoc.Value) []string {
	var texts []string
	for _, item := range d.words(v) {
		texts = append(texts, item.Text)
	}
	return texts
}

// allowed reads the warning codes of an allow key.
func (d *decoder) allowed(v *tomldoc.Value) []string {
	var codes []string
	for _, item := range d.words(v) {
		if !slices.Contains(fault.Warnings(), item.Text) {
			hint := spell.Hint(item.Text, slices.Values(fault.Warnings()))
			d.fail(item.Pos, fault.BadValue, "allow takes the code of a warning, not %q%s", item.Text, hint)
		}
		codes = append(codes, item.Text)
	}
	return codes
}

// valueRange reads the lowest and the highest plausible value of a metric. It returns nil if they are bad.
func (d *decoder) valueRange(v *tomldoc.Value) *[2]float64 {
	if v.Kind == tomldoc.Array && len(v.Items) == 2 {
		low, high := v.Items[0], v.Items[1]
		areNumbers := low.Kind == tomldoc.Number && high.Kind == tomldoc.Number
		if areNumbers && low.Number <= high.Number { // false for NaN
			return &[2]float64{low.Number, high.Number}
		}
	}
	d.fail(v.Pos, fault.BadValue, "range must be two numbers, the lower first, such as [0, 100] or [0, inf]")
	return nil
}

// oneOrMany returns the elements of an array, or else v alone.
func oneOrMany(v *tomldoc.Value) []*tomldoc.Value {
	if v.Kind == tomldoc.Array {
		return v.Items
	}
	return []*tomldoc.Value{v}
}

// highestInList is the highest number of a counter, or of a bit of a raw code.
const highestInList = 63

// counterCount reads a number of counters.
func (d *decoder) counterCount(v *tomldoc.Value, least int) int {
	if !d.is(v, tomldoc.Number) {
		return 0
	}
	if v.Number != math.Trunc(v.Number) || v.Number < float64(least) || v.Number > highestInList {
		d.fail(v.Pos, fault.BadValue, "%s must be a whole number from %d to %d", v.Key, least, highestInList)
		return 0
	}
	return int(v.Number)
}

// list expands a string such as "0-3,fixed1", a number, or an array of them.
// "none" is the empty list. The result is never nil.
func (d *decoder) list(v *tomldoc.Value) []string {
	var parts []string
	for _, element := range oneOrMany(v) {
		if element.Kind == tomldoc.Number {
			// As a range from itself to itself, the number gets the checks of a range.
			parts = append(parts, fmt.Sprintf("%v-%v", element.Number, element.Number))
		} else if d.is(element, tomldoc.String) && element.Text != "none" {
			unspaced := strings.ReplaceAll(element.Text, " ", "")
			parts = append(parts, strings.Split(unspaced, ",")...)
		}
	}
	items := []string{}
	for _, part := range parts {
		expanded, ok := expandRange(part)
		if !ok || len(items) > highestInList {
			d.fail(v.Pos, fault.BadValue, `%s must be a list such as "0-3,6", with numbers up to %d`,
				v.Key, highestInList)
			return items
		}
		items = append(items, expanded...)
	}
	return items
}

// expandRange returns the numbers of a range such as "0-3", or else the part itself.
func expandRange(part string) (items []string, ok bool) {
	from, to, isRange := strings.Cut(part, "-")
	if !isRange {
		return []string{part}, part != ""
	}
	low, lowErr := strconv.Atoi(from)
	high, highErr := strconv.Atoi(to)
	if lowErr != nil || highErr != nil || low > high || high > highestInList {
		return nil, false
	}
	items = make([]string, 0, high-low+1)
	for i := low; i <= high; i++ {
		items = append(items, strconv.Itoa(i))
	}
	return items, true
}

// formula parses v now, and resolves its names once the layer is declared.
// owner is the definition that the formula computes, or nil.
func (d *decoder) formula(v *tomldoc.Value, owner *Def) *Formula {
	f := &Formula{Text: v.Text, Pos: d.pos(v.Pos)}
	if !d.is(v, tomldoc.String) {
		return f
	}
	root, err := d.parseFormula(v.Text)
	if err != nil {
		d.faults.NoteCause(err)
		d.fail(f.At(err.Pos).Offset, fault.Syntax, "%s", err.Message)
		return f
	}
	f.Root = root
	d.postpone(func() {
		lookup := func(name string) *Def { return d.lookupFor(owner, name) }
		f.resolve(d.what, d.faults, d.NearestName, lookup)
	})
	return f
}

func (d *decoder) parseFormula(text string) (*syntax.Node, *syntax.Error) {
	if d.file.Builtin {
		return d.shared.builtinParser.Parse(text), nil
	}
	return syntax.Parse(text)
}

// lookupFor is Lookup, except that in its own binding a counter's name means the event of that name.
func (d *decoder) lookupFor(owner *Def, name string) *Def {
	isOwnName := owner != nil && owner.Kind == Counter && owner.Name == name
	if isOwnName && d.events[name] != nil {
		return d.events[name]
	}
	return d.Lookup(name)
}

// refer returns the definition of the given kind that v names, or reports that there is none.
func (d *decoder) refer(v *tomldoc.Value, kind Kind, code fault.Code) *Def {
	if !d.is(v, tomldoc.String) {
		return nil
	}
	def := d.scope(kind)[v.Text]
	if def == nil || def.Kind != kind {
		key := cmp.Or(v.Key, "headline") // the only array of references, whose elements have no key
		hint := spell.Hint(v.Text, d.Names(kind))
		d.fail(v.Pos, code, "%s: there is no %v %q%s", key, kind, v.Text, hint)
		return nil
	}
	return def
}
