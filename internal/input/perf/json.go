package perf

import (
	"fmt"
	"strings"

	"example.com/metricc.git/internal/input/record"
)

// objects parses the output of -j. That is not JSON if the locale has a decimal
// comma or a thread has a quote in its name, so it goes from key to key.
type objects struct{}

// member returns the text of a key's value.
func member(object, key string) (string, bool) {
	for rest, found := object, true; found; {
		_, rest, found = strings.Cut(rest, `"`+key+`"`)
		value, isKey := strings.CutPrefix(strings.TrimLeft(rest, " "), ":")
		if !found || !isKey {
			continue
		}
		value = strings.TrimSuffix(strings.TrimSpace(value[:nextKey(value)]), "}")
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(value), `"`), `"`), true
	}
	return "", false
}

// nextKey returns the position of the comma before the next key, or the end.
func nextKey(text string) int {
	for i := range len(text) {
		if text[i] != ',' {
			continue
		}
		key, quoted := strings.CutPrefix(strings.TrimLeft(text[i+1:], " "), `"`)
		rest := strings.TrimLeft(key, "abcdefghijklmnopqrstuvwxyz-_")
		if quoted && (strings.HasPrefix(rest, `":`) || strings.HasPrefix(rest, `" :`)) {
			return i
		}
	}
	return len(text)
}

func (objects) parse(line string, to sink) error {
	start := strings.Index(line, `{"`)
	if start < 0 {
		return nil
	}
	object := strings.TrimSuffix(strings.TrimSpace(line[start:]), ",")
	r := row{running: 100}
	value, counted := member(object, "counter-value")
	r.event, _ = member(object, "event")
	switch {
	case !counted:
		return nil
	case !strings.HasSuffix(object, "}"):
		return fmt.Errorf("the object %s is cut off", record.Excerpt(object))
	case r.event == "":
		return nil
	case !isValue(value):
		return fmt.Errorf("the count of %s, %s, is not a number", r.event, record.Excerpt(value))
	}
	r.value = strings.TrimSuffix(strings.Replace(value, ",", ".", 1), ".000000")
	r.stamp, _ = member(object, "interval")
	r.unit, _ = member(object, "unit")
	r.cgroup, _ = member(object, "cgroup")
	for _, kind := range []string{"cpu", "core", "cache", "cluster", "die", "socket", "node", "thread"} {
		if place, ok := member(object, kind); ok {
			if kind == "cpu" {
				place = "CPU" + strings.TrimPrefix(place, "CPU")
			}
			r.place = record.Label{Name: kind, Value: place}
			break
		}
	}
	if err := percentMember(object, "variance", &r.variance); err != nil {
		return err
	}
	if err := percentMember(object, "pcnt-running", &r.running); err != nil {
		return err
	}
	return to.addRow(r)
}

func percentMember(object, key string, into *float64) error {
	text, ok := member(object, key)
	if !ok {
		return nil
	}
	if *into, ok = decimal(text); !ok {
		return fmt.Errorf("%s: %s is not a number", key, record.Excerpt(text))
	}
	return nil
}
