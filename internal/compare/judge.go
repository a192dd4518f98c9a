package compare

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare/side"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/label"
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
	// briefFailures are the failures again, for the summary. They leave out the numbers that the table under it has.
	briefFailures findings

	judged  map[string]int // rows, by condition
	allowed int            // rows that --allow let pass
}

// gatesJudgeTotal reports whether the gates are tested on the total of two profiles, and not on their parts.
func (f *filePair) gatesJudgeTotal() bool { return f.total != nil && len(f.spec.Source.By) == 0 }

// A ruling is what one condition makes of one pair.
type ruling int

const (
	passes ruling = iota
	passesAsNoise
	isAllowed // it needs a side that the pair lacks, and --allow covers that
	lacksASide
	fails
)

// judge reports whether a pair fails the gates, and records why.
func (s *survey) judge(f *filePair, m *match, pair *analysis.Pair) bool {
	if len(s.spec.FailIf) == 0 {
		return false
	}
	if pair.Standing == analysis.IsFailed {
		return true // the summary has it as a problem
	}
	r := newRow(f, m, pair)
	if len(f.gates) == 0 {
		return s.judgeWithoutConditions(r, pair)
	}
	var rulings []ruling // of the conditions so far
	for _, g := range f.gates {
		verdict, ruled := f.rule(g, m, pair)
		switch {
		case ruled == passes:
			s.gates.countJudged(g)
		case ruled == passesAsNoise:
			s.gates.countJudged(g)
			s.gates.noise.add(r, func() string { return g.describe(verdict, pair) + withinNoise })
		case ruled == lacksASide && !slices.Contains(rulings, lacksASide): // once for each row
			s.gates.oneSided.add(r, func() string { return f.describeOneSided(g, pair) })
		case ruled == fails:
			s.gates.failures.add(r, func() string { return g.describe(verdict, pair) })
			s.gates.briefFailures.add(r, func() string { return g.describeBriefly(verdict, pair) })
		}
		rulings = append(rulings, ruled)
	}
	hasFailed := slices.Contains(rulings, fails) || slices.Contains(rulings, lacksASide)
	if slices.Contains(rulings, isAllowed) && !hasFailed {
		s.gates.allowed++
	}
	return hasFailed
}

const withinNoise = ", but the change is within the noise, so it passes"

// judgeWithoutConditions is judge for a file of the folders that none of the conditions is for.
func (s *survey) judgeWithoutConditions(r row, pair *analysis.Pair) bool {
	if s.spec.allows(pair.Presence) {
		s.gates.allowed++
		return false
	}
	describe := func() string {
		return "no --fail-if can be decided for " + label.Describe(pair.Labels) + ", which has none of their metrics"
	}
	s.gates.failures.add(r, describe)
	s.gates.briefFailures.add(r, describe)
	return true
}

func (t *gateTally) countJudged(g *pairGate) {
	if t.judged == nil {
		t.judged = map[string]int{}
	}
	t.judged[g.Condition()]++
}

// allows reports whether --allow covers a row of this presence.
func (s *Spec) allows(presence analysis.Presence) bool {
	switch presence {
	case analysis.Added:
		return s.AllowAdded
	case analysis.Removed:
		return s.AllowRemoved
	}
	return false
}

// allows reports whether --allow covers a row of the files. It does not cover one that may only have been cut off.
func (f *filePair) allows(presence analysis.Presence) bool {
	return f.spec.allows(presence) && !f.mayBeCutOff(presence)
}

func (f *filePair) describeOneSided(g *pairGate, pair *analysis.Pair) string {
	condition := g.Describe(gate.NoValue, pair.Labels, nil)
	if f.mayBeCutOff(pair.Presence) {
		return condition + ", which may be cut off, since " + f.spec.New + " does not end in PASS or FAIL"
	}
	return fmt.Sprintf("%s, which was %s; --allow %[2]s lets it pass", condition, pair.Presence)
}

// rule judges one condition. The verdict has the words for a ruling other than passes.
func (f *filePair) rule(g *pairGate, m *match, pair *analysis.Pair) (gate.Verdict, ruling) {
	verdict := g.Judge(g.results(pair))
	isNoise := verdict != gate.Passes && g.failsOnlyByNoise(pair)
	needsAbsentSide := g.usesAbsentSide(pair.Presence)
	isUndecided := needsAbsentSide && verdict == gate.NoValue
	isTakenAsZero := needsAbsentSide && f.hasFunctionRows() // a function that a profile lacks has a cost of 0
	switch {
	case (isUndecided || isTakenAsZero) && f.allows(pair.Presence):
		return verdict, isAllowed
	case isUndecided:
		return verdict, lacksASide
	case g.comparesDifferentSetups(pair):
		return gate.DifferentSetup, fails
	case verdict == gate.NoValue && !isNoise:
		return verdict, fails
	case side.UnequalRepeats(f.old, f.new, f.labelsOf(m)) != "":
		return gate.UnequalRepeats, fails
	case g.comparesUnlikeValues(pair):
		return gate.DifferentTerms, fails
	case isNoise:
		return verdict, passesAsNoise
	case verdict != gate.Passes:
		return verdict, fails
	}
	return verdict, passes
}

// concludeGates puts the outcome of the gates in the summary. It returns why they failed, or nil.
func (s *survey) concludeGates() []string {
	if len(s.spec.FailIf) == 0 {
		return nil
	}
	for _, sentence := range s.gates.noise.sentences("such change") {
		s.remark(sentence)
	}
	failures := s.whyGatesFailed(&s.gates.failures)
	if failures != nil {
		briefly := s.whyGatesFailed(&s.gates.briefFailures)
		s.summary.Gate = &analysis.GateResult{Reasons: briefly}
		return failures
	}
	s.summary.Gate = &analysis.GateResult{Passed: true, Reasons: s.whyGatesPassed()}
	return nil
}

// whyGatesFailed returns nil if the gates passed. rows is the failing rows, described in full or briefly.
func (s *survey) whyGatesFailed(rows *findings) []string {
	tally := &s.gates
	failures := slices.Concat(rows.sentences("failure"), tally.oneSided.sentences("added or removed row"))
	if s.summary.Problems != nil {
		const format = "--fail-if cannot be decided, since %d of the benchmarks or files gave no result"
		failures = append(failures, fmt.Sprintf(format, len(s.summary.Problems)))
	}
	if len(failures) > 0 {
		return failures
	}
	for _, condition := range s.spec.FailIf {
		if tally.judged[condition] == 0 {
			return []string{fmt.Sprintf("--fail-if '%s' cannot be decided: there is nothing to judge", condition)}
		}
	}
	return nil
}

func (s *survey) whyGatesPassed() []string {
	var reasons []string
	for _, condition := range s.spec.FailIf {
		rows := phrase.Count(s.gates.judged[condition], "row")
		reasons = append(reasons, fmt.Sprintf("--fail-if '%s' passed for %s", condition, rows))
	}
	return append(reasons, s.gates.passedOver()...)
}

// passedOver returns a sentence on the noise and the allowed rows that did not fail the gates, or nil.
func (t *gateTally) passedOver() []string {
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
