// Package papi reads the JSON of PAPI's high-level API.
//
// The file is recognised as an object with PAPI's keys, and is read whole. It
// has an entry for each execution of a region on each thread. The executions are
// summed into a record for each thread and region. A region's counts include
// those of the regions inside it, so the inner ones are marked as nested.
package papi

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
)

const maxSize = 256 << 20

// nestedLabel tells apart the two records of a region that ran both inside others and on its own.
const nestedLabel = "nested"

// Judge matches a JSON object that has PAPI's keys.
func Judge(head format.Head, _ *record.Context) format.Match {
	if !head.Chosen && !hasSignature(head.Text) {
		return format.Match{}
	}
	return format.Match{Confidence: format.Certain, Open: read}
}

// hasSignature reports whether head is the start of PAPI's output.
func hasSignature(head string) bool {
	if !strings.HasPrefix(strings.TrimSpace(head), "{") {
		return false
	}
	has := func(key string) bool { return strings.Contains(head, `"`+key+`"`) }
	return has("papi_version") || has("threads") && has("regions")
}

// read reads a record for each thread and region, summed over the region's executions.
func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	data, err := text.ReadAll(input, maxSize, "PAPI's output")
	if err != nil {
		return nil, err
	}
	file, err := decode(data, ctx)
	if err != nil {
		return nil, jsonError(data, err)
	}
	g := &gatherer{
		Context: ctx,
		output:  file,
		data:    data,
		byKey:   map[regionKey]*total{},
		events:  map[string]bool{},
	}
	for _, threadID := range sortedIDs(file.Threads) {
		t := file.Threads[threadID]
		for _, regionID := range sortedIDs(t.Regions) {
			if err := g.add(threadID, t, t.Regions[regionID]); err != nil {
				return nil, err
			}
		}
	}
	if len(g.totals) == 0 {
		return nil, errors.New("PAPI's output has no regions")
	}
	source := record.Whole(g.records())
	source.Roles = label.Roles{ // a sum leaves out the nested ones
		label.Region: label.Stage,
		nestedLabel:  label.Stage,
	}
	if file.CPU != "" {
		source.Facts.Setup = []record.Setting{record.CPU(string(file.CPU))}
	}
	return source, nil
}

// sortedIDs returns keys that are whole numbers, in numeric order.
func sortedIDs[V any](m map[string]V) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
}

// A regionKey identifies a record. A region that ran both inside others and on its own has two.
type regionKey struct {
	thread, region string
	nested         bool
}

// A total is the sum over the executions of a region.
type total struct {
	regionKey
	counts map[string]float64
}

// A gatherer sums executions.
type gatherer struct {
	*record.Context
	output
	data   []byte   // the file, to find the line of a fault
	totals []*total // in the order of their first executions
	byKey  map[regionKey]*total
	events map[string]bool
}

// add adds one execution of a region on thread t.
func (g *gatherer) add(threadID string, t thread, r region) error {
	if t.isRecursive(r) { // the outer execution has these counts already
		return nil
	}
	sum := g.totalOf(regionKey{thread: threadID, region: r.name(), nested: t.parentOf(r) != nil})
	for _, event := range slices.Sorted(maps.Keys(r)) {
		value := string(r[event])
		switch {
		case event == nameKey || event == parentKey:
			continue
		case g.Definitions[event].Type == "instant":
			g.Warn("%s is left out: PAPI marks it as an instantaneous value, which cannot be summed", event)
			continue
		case event == "cycles": // it is the time stamp counter, which also runs while the thread does not
			event = "real_time_cycles"
		}
		count, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(count) || math.IsInf(count, 0) {
			offset := max(0, bytes.Index(g.data, []byte(`"`+value+`"`)))
			return record.Errorf(text.LineAt(g.data, offset), "%s in region %s: %s is not a number",
				event, r.name(), record.Excerpt(value))
		}
		sum.counts[event] += count
		g.events[event] = true
	}
	return record.CheckSize(len(g.totals), len(g.events))
}

func (g *gatherer) totalOf(key regionKey) *total {
	sum := g.byKey[key]
	if sum == nil {
		sum = &total{regionKey: key, counts: map[string]float64{}}
		g.byKey[key] = sum
		g.totals = append(g.totals, sum)
	}
	return sum
}

func (g *gatherer) records() []record.Record {
	names := slices.Sorted(maps.Keys(g.events))
	events := slices.Clone(names)
	elapsed := slices.Index(events, "real_time_nsec")
	if elapsed >= 0 {
		events[elapsed] = eventname.WallTime + " (ns)"
	}
	needsNestedLabel := slices.ContainsFunc(g.totals, func(t *total) bool {
		return t.nested && g.byKey[regionKey{thread: t.thread, region: t.region}] != nil
	})
	var records []record.Record
	for _, t := range g.totals {
		r := record.Record{
			Labels: []record.Label{{Name: label.Thread, Value: t.thread}, {Name: label.Region, Value: t.region}},
			Events: events,
		}
		for _, name := range names {
			count, ok := t.counts[name]
			if !ok {
				count = math.NaN()
			}
			r.Counts = append(r.Counts, count)
		}
		if needsNestedLabel {
			r.Labels = append(r.Labels, record.Label{Name: nestedLabel, Value: strconv.FormatBool(t.nested)})
		}
		if t.nested {
			r.NestedBy = label.Region
		}
		records = append(records, r)
	}
	return records
}
