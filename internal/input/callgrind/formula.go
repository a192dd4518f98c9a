package callgrind

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
)

// A formula is an "event:" line's sum of other events with whole weights.
type formula struct {
	name  string
	terms []term
}

type term struct {
	weight float64
	event  string
}

const maxFormulas = 200 // as in KCachegrind

// termPattern matches a sign, a weight and an event, as in "+ 10 * I1mr". The first two are optional.
var termPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([-+]?)\s*(?:(\d{1,15})\s*\*?\s*)?([A-Za-z_]\w*)\s*`)
})

// defineEvent reads the "name = sum : long name" of an "event:" line. A later formula replaces an earlier one.
func (p *parser) defineEvent(line string) error {
	definition, _, _ := strings.Cut(line, ":")
	name, sum, hasFormula := strings.Cut(definition, "=")
	if !hasFormula {
		return nil
	}
	terms, ok := parseSum(sum)
	if !ok {
		return fmt.Errorf("the formula %s is not a sum of events with whole weights",
			record.Excerpt(strings.TrimSpace(sum)))
	}
	name = strings.TrimSpace(name)
	p.formulas = slices.DeleteFunc(p.formulas, func(other formula) bool { return other.name == name })
	p.formulas = append(p.formulas, formula{name: name, terms: terms})
	if len(p.formulas) > maxFormulas {
		return failure.Errorf(failure.ErrLimit, "more than the limit of %d event formulas", maxFormulas)
	}
	return nil
}

func parseSum(sum string) (terms []term, ok bool) {
	for sum != "" {
		match := termPattern().FindStringSubmatch(sum)
		if match == nil {
			return nil, false
		}
		whole, sign, digits, event := match[0], match[1], match[2], match[3]
		if sign == "" && len(terms) > 0 {
			return nil, false
		}
		weight, _ := strconv.ParseFloat(sign+cmp.Or(digits, "1"), 64) // the pattern allows only digits
		terms = append(terms, term{weight: weight, event: event})
		sum = sum[len(whole):]
	}
	return terms, len(terms) > 0
}

// A derived event is a formula in terms of the recorded events.
type derived struct {
	name    string
	weights []float64 // of each recorded event
	lacks   []string  // the events in the formula that were not recorded, and count as 0
}

// derive expands the formulas. It leaves out those that use no recorded event, or that have the name of one.
func (p *parser) derive() ([]*derived, error) {
	done := map[string]*derived{}
	var all []*derived
	for _, f := range p.formulas {
		if slices.Contains(p.events, f.name) {
			continue
		}
		d, err := p.expand(f, done)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(d.weights, func(w float64) bool { return w != 0 }) {
			all = append(all, d)
		}
	}
	return all, nil
}

// expand writes a formula in terms of the recorded events. done has the
// formulas that are expanded already, and nil for those that are under way.
func (p *parser) expand(f formula, done map[string]*derived) (*derived, error) {
	if d, ok := done[f.name]; ok {
		if d == nil {
			return nil, fmt.Errorf("the formula of the event %s refers to itself", f.name)
		}
		return d, nil
	}
	done[f.name] = nil
	d := &derived{name: f.name, weights: make([]float64, len(p.events))}
	for _, t := range f.terms {
		other := slices.IndexFunc(p.formulas, func(other formula) bool { return other.name == t.event })
		column := slices.Index(p.events, t.event)
		switch {
		case column >= 0:
			d.weights[column] += t.weight
		case other < 0:
			d.lacks = append(d.lacks, t.event)
		default:
			inner, err := p.expand(p.formulas[other], done)
			if err != nil {
				return nil, err
			}
			for i, weight := range inner.weights {
				d.weights[i] += float64(t.weight * weight) // not fused, so every CPU agrees
			}
			d.lacks = append(d.lacks, inner.lacks...)
		}
	}
	slices.Sort(d.lacks)
	d.lacks = slices.Compact(d.lacks)
	done[f.name] = d
	return d, nil
}
