package model

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/spell"
	"example.com/metricc.git/internal/tomldoc"
)

// Keys returns the keys that each kind of table may have. "" is the top level.
func Keys(table string) []string { return strings.Fields(tableKeys[table]) }

// definitionKeys are the keys that every kind of definition may have.
const definitionKeys = "title description unit source allow override "

var tableKeys = map[string]string{
	"": "format name version extends title description headline allow cpus " +
		"source erratum pmu group unit param const event counter metric bind invariant example",
	"param": definitionKeys + "default assume type host cpus",
	"const": definitionKeys + "value",
	"event": definitionKeys + "aliases encoding counters errata spelling hint resource setting leader input_only " +
		"pmu extra_counters host_only alias_approx gauge width",
	"counter": definitionKeys + "meaning",
	"metric": definitionKeys + "expr approx bound groups parent threshold advice better hidden additive range " +
		"range_hint",
	"alternative": "expr approx bound override allow",
	"invariant":   "left right relation tolerance description source allow override",
	"example":     "description source counts params want flagged tolerance",
	"source":      "title url license",
	"erratum":     "description when source max_counters",
	"unit":        "equals description override",
	"group":       "title description",
	"pmu":         "tool counters smt_counters smt_param raw resource core spell grouped privileged_terms",
	"core":        "counters inherits",
	"cpu":         "vendor family model stepping implementer part variant revision",
	"resource":    "slots counter",
}

// knownKeys is Keys, worked out once for each kind of table.
func (d *decoder) knownKeys(table string) []string {
	if d.shared.keys == nil {
		d.shared.keys = map[string][]string{}
	}
	keys, ok := d.shared.keys[table]
	if !ok {
		keys = Keys(table)
		d.shared.keys[table] = keys
	}
	return keys
}

// fields yields the entries of v that its kind of table may have, and reports the others.
// A built-in has no others: a test loads each one as a user's file.
func (d *decoder) fields(v *tomldoc.Value, table string) iter.Seq[*tomldoc.Value] {
	return func(yield func(*tomldoc.Value) bool) {
		for _, field := range v.Items {
			if !d.file.Builtin && !slices.Contains(d.knownKeys(table), field.Key) {
				d.failUnknownKey(v, field, table)
				continue
			}
			if !yield(field) {
				return
			}
		}
	}
}

func (d *decoder) failUnknownKey(v, field *tomldoc.Value, table string) {
	hint := spell.Hint(field.Key, slices.Values(d.knownKeys(table)))
	hasSubtables := table == "pmu" || table == "example"
	if mayBeDottedName(v, field) && !hasSubtables {
		hint = fmt.Sprintf(" (a name with a dot needs quotes: [%s.%q])", table, v.Key+"."+field.Key)
	}
	d.fail(field.KeyPos, fault.UnknownKey, "unknown key %q%s", field.Key, hint)
}

// mayBeDottedName reports whether a field of v may be the rest of its name:
// TOML reads [event.A.B] as a table B inside the event A.
func mayBeDottedName(v, field *tomldoc.Value) bool {
	return field.Kind == tomldoc.Table && v.Key != ""
}

// require reports the keys that v lacks, unless the fault of an unknown key already explains that.
func (d *decoder) require(v *tomldoc.Value, table string, keys ...string) {
	for _, key := range keys {
		if v.Get(key) == nil && !d.unknownKeyExplains(v, table, key) {
			d.fail(v.KeyPos, fault.MissingKey, "missing key %q", key)
		}
	}
}

// unknownKeyExplains reports whether v has an unknown key that may be the missing one misspelt, or may contain it.
func (d *decoder) unknownKeyExplains(v *tomldoc.Value, table, missing string) bool {
	known := d.knownKeys(table)
	for _, field := range v.Items {
		if slices.Contains(known, field.Key) {
			continue
		}
		if mayBeDottedName(v, field) || spell.Nearest(field.Key, slices.Values(known)) == missing {
			return true
		}
	}
	return false
}
