package gbench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/input/text"
)

var dialect = suite.Dialect{
	Tool: "Google Benchmark",
	Keys: []string{"benchmarks", keyIterations, keyRealTime},
	Start: sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{[^{}]*"(context"\s*:\s*\{|benchmarks"\s*:\s*\[)`)
	}),
}

// A machine is the part of "context" that tells machines apart.
type machine struct {
	CPUs   int `json:"num_cpus"`
	Caches []struct {
		Type  string
		Level int
		Size  int64 // in bytes
	}
}

// readJSON reads a record for each repetition.
func readJSON(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	t := &table{ctx: ctx}
	err := dialect.Each(input, func(doc *suite.Document) error {
		return doc.Members(func(key string) error {
			switch key {
			case "context":
				return t.readContext(doc)
			case "benchmarks":
				return doc.Elements(func() error { return t.readRow(doc) })
			}
			return doc.Skip()
		})
	})
	if err != nil {
		return nil, err
	}
	return t.source()
}

func (t *table) readContext(doc *suite.Document) error {
	var m machine
	if err := suite.Decode(doc, &m); err != nil {
		return err
	}
	var caches []string
	for _, cache := range m.Caches {
		caches = append(caches, fmt.Sprintf("L%d %s %d KiB", cache.Level, cache.Type, cache.Size>>10))
	}
	t.setMachine(m.CPUs, caches)
	return nil
}

// A jsonRow is a row, and the members that say how to take it.
type jsonRow struct {
	row
	runName, runType, aggregateName string
	hasFailed, isSkipped            bool
}

func (t *table) readRow(doc *suite.Document) error {
	r := jsonRow{row: newRow()}
	seen := map[string]bool{}
	err := doc.Members(func(key string) error {
		isRepeated := seen[key] // a counter may have the name of a usual member, and comes after it
		seen[key] = true
		if isRepeated {
			return r.readCounter(doc, key)
		}
		return r.readMember(doc, key)
	})
	if err != nil {
		return err
	}
	r.isMarked = r.runType != ""
	if r.runType == "aggregate" {
		r.aggregateOf = cmp.Or(r.runName, strings.TrimSuffix(r.name, "_"+r.aggregateName))
	}
	switch {
	case r.hasFailed:
		r.outcome = suite.Failed
	case r.isSkipped:
		r.outcome = suite.Skipped
	}
	return t.add(r.row)
}

func (r *jsonRow) readMember(doc *suite.Document, key string) error {
	switch key {
	case keyName:
		return suite.Decode(doc, &r.name)
	case "run_name":
		return suite.Decode(doc, &r.runName)
	case "run_type":
		return suite.Decode(doc, &r.runType)
	case "aggregate_name":
		return suite.Decode(doc, &r.aggregateName)
	case keyIterations:
		return suite.Decode(doc, &r.iterations)
	case keyRealTime:
		return suite.Decode(doc, (*suite.Number)(&r.realTime))
	case keyCPUTime:
		return suite.Decode(doc, (*suite.Number)(&r.cpuTime))
	case keyTimeUnit:
		return suite.Decode(doc, &r.timeUnit)
	case keyError:
		return suite.Decode(doc, &r.hasFailed)
	case "skipped":
		return r.readSkipped(doc)
	case keyMessage, "skip_message":
		return suite.Decode(doc, &r.reason)
	case "family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads":
		return doc.Skip()
	}
	return r.readCounter(doc, key)
}

// readSkipped reads the mark of a skipped benchmark. As only those have it, a number there is a counter of the user's.
func (r *jsonRow) readSkipped(doc *suite.Document) error {
	var raw json.RawMessage
	if err := suite.Decode(doc, &raw); err != nil {
		return err
	}
	r.isSkipped = string(raw) == "true"
	r.takeCounter("skipped", raw)
	return nil
}

func (r *jsonRow) readCounter(doc *suite.Document, name string) error {
	var raw json.RawMessage
	if err := suite.Decode(doc, &raw); err != nil {
		return err
	}
	r.takeCounter(name, raw)
	return suite.CheckValues(len(r.counters))
}

// takeCounter passes over a member that is no number, such as the label.
func (r *jsonRow) takeCounter(name string, raw json.RawMessage) {
	var number suite.Number
	isText := len(raw) == 0 || raw[0] == '"'
	if !isText && number.UnmarshalJSON(raw) == nil {
		r.addCounter(name, float64(number))
	}
}
