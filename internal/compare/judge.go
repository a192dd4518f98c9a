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
	var met [fails + 1]bool
	for _, g := range f.gates {
		verdict, ruled := f.rule(g, m, pair)
		describe := func() string { return g.Describe(verdict, pair.Labels, g.results(pair)) }
		switch {
		case ruled == passes:
			s.gates.countJudged(g)
		case ruled == passesAsNoise:
			s.gates.countJudged(g)
			s.gates.noise.add(r, func() string { return describe() + withinNoise })
		case ruled == lacksASide && !met[lacksASide]:
			s.gates.oneSided.add(r, func() string { return f.describeOneSided(g, pair) })
		case ruled == fails:
			s.gates.failures.add(r, describe)
		}
		met[ruled] = true
	}
	hasFailed := met[fails] || met[lacksASide]
	if met[isAllowed] && !hasFailed {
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
	s.gates.failures.add(r, func() string {
		return "no --fail-if can be decided for " + label.Describe(pair.Labels) + ", which has none of their metrics"
	})
	return true
}

func (t *gateTally) countJudged(g *pairGate) {
	if t.judged == nil {
		t.judged = map[string]int{}
	}
	t.judged[g.Condition()]++
}

func (s *Spec) allows(presence analysis.Presence) bool {
	return presence == analysis.Added && s.AllowAdded || presence == analysis.Removed && s.AllowRemoved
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
	isTakenAsZero := needsAbsentSide && f.hasFunctionRows() // as a function that a profile lacks is
	switch {
	case (isUndecided || isTakenAsZero) && f.allows(pair.Presence):
		return verdict, isAllowed
	case isUndecided:
		return verdict, lacksASide
	case g.comparesSidesNoted(pair, note.DifferentSetup):
		return gate.DifferentSetup, fails
	case verdict != gate.Passes && !isNoise:
		return verdict, fails
	case f.unequalRepeats(f.labelsOf(m)) != "":
		return gate.UnequalRepeats, fails
	case g.comparesUnlikeValues(pair):
		return gate.DifferentTerms, fails
	case isNoise:
		return verdict, passesAsNoise
	}
	return verdict, passes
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
	var passed []string
	for _, condition := range s.spec.FailIf {
		rows := tally.judged[condition]
		passed = append(passed, fmt.Sprintf("--fail-if '%s' passed for %s", condition, phrase.Count(rows, "row")))
		if rows == 0 && failures == nil {
			failures = []string{fmt.Sprintf("--fail-if '%s' cannot be decided: there is nothing to judge", condition)}
		}
	}
	if failures != nil {
		s.summary.Gate = &analysis.GateResult{Reasons: failures}
		return failures
	}
	s.summary.Gate = &analysis.GateResult{Passed: true, Reasons: slices.Concat(passed, tally.excuses())}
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
