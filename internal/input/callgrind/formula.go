package callgrind

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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

var termPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([-+]?)\s*(?:(\d{1,15})\s*\*?\s*)?([A-Za-z_]\w*)\s*`)
})

func (p *profile) defineEvent(line string) error {
	line, _, _ = strings.Cut(line, ":") // a long name follows
	name, sum, found := strings.Cut(line, "=")
	if !found {
		return nil
	}
	f := formula{name: strings.TrimSpace(name)}
	for rest := sum; rest != "" || f.terms == nil; {
		match := termPattern().FindStringSubmatch(rest)
		if match == nil || match[1] == "" && f.terms != nil {
			return fmt.Errorf("the formula %s is not a sum of events with whole weights", record.Excerpt(strings.TrimSpace(sum)))
		}
		if match[2] == "" {
			match[2] = "1"
		}
		weight, _ := strconv.ParseFloat(match[1]+match[2], 64) // the pattern allows only digits
		f.terms, rest = append(f.terms, term{weight, match[3]}), rest[len(match[0]):]
	}
	const maxFormulas = 200 // as in KCachegrind
	if p.formulas = append(slices.DeleteFunc(p.formulas, func(other formula) bool { return other.name == f.name }), f); len(p.formulas) > maxFormulas {
		return fmt.Errorf("more than the limit of %d event formulas", maxFormulas)
	}
	return nil
}

// A derived event is a formula in terms of the recorded events.
type derived struct {
	name    string
	weights []float64
	lacks   []string // names that count as 0
}

// derive expands the formulas that have a recorded event behind them.
func (p *profile) derive() ([]*derived, error) {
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

func (p *profile) expand(f formula, done map[string]*derived) (*derived, error) {
	if d, seen := done[f.name]; seen {
		if d == nil {
			return nil, fmt.Errorf("the formula of the event %s refers to itself", f.name)
		}
		return d, nil
	}
	done[f.name] = nil
	d := &derived{name: f.name, weights: make([]float64, len(p.events))}
	for _, t := range f.terms {
		other := slices.IndexFunc(p.formulas, func(other formula) bool { return other.name == t.event })
		switch column := slices.Index(p.events, t.event); {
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
				d.weights[i] += t.weight * weight
			}
			d.lacks = append(d.lacks, inner.lacks...)
		}
	}
	slices.Sort(d.lacks)
	d.lacks, done[f.name] = slices.Compact(d.lacks), d
	return d, nil
}
