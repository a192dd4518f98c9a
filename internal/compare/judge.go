package compare

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
)

// shownFindings is how many findings of one kind are described. The rest are only counted.
const shownFindings = 10

// findings keeps the sentences of the worst few rows of one kind.
type findings struct {
	count int
	worst []finding // in order
}

type finding struct {
	row      row
	sentence string
}

// add calls describe only if the row is among the worst so far.
func (f *findings) add(r row, describe func() string) {
	f.count++
	place := slices.IndexFunc(f.worst, func(other finding) bool { return worstFirst(r, other.row) < 0 })
	if place < 0 {
		place = len(f.worst)
	}
	if place < shownFindings {
		f.worst = slices.Insert(f.worst, place, finding{row: r, sentence: describe()})
		f.worst = f.worst[:min(len(f.worst), shownFindings)]
	}
}

// sentences ends with how many more there are, called by the noun.
func (f *findings) sentences(noun string) []string {
	var sentences []string
	for _, each := range f.worst {
		sentences = append(sentences, each.sentence)
	}
	if f.count > len(f.worst) {
		sentences = append(sentences, "and "+phrase.Count(f.count-len(f.worst), "more "+noun))
	}
	return sentences
}

// A gateTally is what the gates have found so far. Rows that only one side has are
// kept apart, so that a renamed suite cannot crowd a regression out of the messages.
type gateTally struct {
	failures, oneSided, noise findings

	judged  map[string]int // rows, by condition
	allowed int            // rows that --allow let pass
}

// gatesTotal reports whether the gates are about the total of two profiles, and not about their parts.
func (f *filePair) gatesTotal() bool { return f.total != nil && len(f.spec.Source.By) == 0 }

// judge reports whether a pair fails the gates, and records why.
func (s *survey) judge(f *filePair, m *match, pair *analysis.Pair) (fails bool) {
	if len(s.spec.FailIf) == 0 {
		return false
	}
	if pair.Standing == analysis.IsFailed {
		return true // the summary has it as a problem
	}
	r := newRow(f, m, pair)
	isAllowed := s.allows(pair.Presence)
	if len(f.gates) == 0 && !isAllowed {
		s.gates.failures.add(r, func() string {
			return "no --fail-if can be decided for " + label.Describe(pair.Labels) + ", which has none of their metrics"
		})
		return true
	}
	isPassedOver := len(f.gates) == 0
	isNamedAsOneSided := false
	for _, g := range f.gates {
		verdict, isNoise := f.decide(g, m, pair)
		describe := func() string { return g.Describe(verdict, pair.Labels, g.results(pair)) }
		lacksASide := g.usesAbsentSide(pair.Presence) && (verdict == gate.NoValue || f.hasFunctionRows())
		switch {
		case lacksASide && isAllowed:
			isPassedOver = true
		case lacksASide && verdict == gate.NoValue:
			if !isNamedAsOneSided {
				s.gates.oneSided.add(r, func() string { return describeOneSided(g, pair) })
			}
			isNamedAsOneSided = true
			fails = true
		case isNoise:
			s.gates.noise.add(r, func() string { return describe() + ", but the change is within the noise, so it passes" })
			s.gates.countJudged(g)
		case verdict != gate.Passes:
			s.gates.failures.add(r, describe)
			fails = true
		default:
			s.gates.countJudged(g)
		}
	}
	if isPassedOver && !fails {
		s.gates.allowed++
	}
	return fails
}

func (t *gateTally) countJudged(g *pairGate) {
	if t.judged == nil {
		t.judged = map[string]int{}
	}
	t.judged[g.Condition()]++
}

func (c *comparer) allows(presence analysis.Presence) bool {
	return presence == analysis.Added && c.spec.AllowAdded || presence == analysis.Removed && c.spec.AllowRemoved
}

func describeOneSided(g *pairGate, pair *analysis.Pair) string {
	condition := g.Describe(gate.NoValue, pair.Labels, nil)
	return fmt.Sprintf("%s, which was %s; --allow %[2]s lets it pass", condition, pair.Presence)
}

// decide judges one condition. isNoise says that it passes although the verdict
// is against it, since it fails only by a change that is known to be noise.
func (f *filePair) decide(g *pairGate, m *match, pair *analysis.Pair) (verdict gate.Verdict, isNoise bool) {
	if g.comparesSidesNoted(pair, note.DifferentSetup) {
		return gate.DifferentSetup, false
	}
	verdict = g.Judge(g.results(pair))
	isNoise = verdict != gate.Passes && g.failsOnlyByNoise(pair)
	switch {
	case verdict != gate.Passes && !isNoise:
		return verdict, false
	case f.unequalRepeats(f.labelsOf(m)) != "":
		return gate.UnequalRepeats, false
	case g.comparesUnlikeValues(pair):
		return gate.DifferentTerms, false
	}
	return verdict, isNoise
}

// concludeGates puts the outcome of the gates in the summary. It returns why they failed, or nil.
func (s *survey) concludeGates() []string {
	if len(s.spec.FailIf) == 0 {
		return nil
	}
	tally := &s.gates
	noise := tally.noise.sentences("such change")
	for _, sentence := range noise {
		s.remark(sentence)
	}
	failures := slices.Concat(tally.failures.sentences("failure"), tally.oneSided.sentences("added or removed row"))
	if s.summary.Problems != nil {
		const format = "--fail-if cannot be decided, since %d of the benchmarks or files gave no result"
		failures = append(failures, fmt.Sprintf(format, len(s.summary.Problems)))
	}
	var passes []string
	for _, condition := range s.spec.FailIf {
		rows := tally.judged[condition]
		passes = append(passes, fmt.Sprintf("--fail-if '%s' passed for %s", condition, phrase.Count(rows, "row")))
		if rows == 0 && failures == nil {
			failures = []string{fmt.Sprintf("--fail-if '%s' cannot be decided: there is nothing to judge", condition)}
		}
	}
	if failures != nil {
		s.summary.Gate = &analysis.GateResult{Reasons: failures}
		return failures
	}
	s.summary.Gate = &analysis.GateResult{Passed: true, Reasons: slices.Concat(passes, tally.excuses())}
	return nil
}

// excuses says what a gate that passed has overlooked.
func (t *gateTally) excuses() []string {
	var parts []string
	if t.noise.count > 0 {
		parts = append(parts, phrase.Count(t.noise.count, "change")+" within the noise")
	}
	if t.allowed > 0 {
		parts = append(parts, phrase.Count(t.allowed, "row")+" that --allow covers")
	}
	if parts == nil {
		return nil
	}
	return []string{"passed over " + strings.Join(parts, ", and ")}
}
