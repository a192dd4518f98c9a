package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/gate"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
)

// A part is the prefix by which a condition names one number of a change.
type part string

const (
	oldValue part = "old."
	newValue part = "new."
	pValue   part = "p."
)

var allParts = []part{oldValue, newValue, pValue}

// cutPart splits a name such as old.cpi. The part is "" if the name has none.
func cutPart(name string) (part, string) {
	for _, p := range allParts {
		if metric, ok := strings.CutPrefix(name, string(p)); ok {
			return p, metric
		}
	}
	return "", name
}

// An operand is what one name of a condition stands for.
type operand struct {
	metric int // among the changes of a pair
	part   part
}

// A pairGate is a gate over the changes of a pair.
type pairGate struct {
	*gate.Gate
	operands []operand
}

func newPairGate(condition string, s *selection.Selection) (*pairGate, error) {
	g, err := gate.New(condition)
	if err != nil {
		return nil, err
	}
	paired := &pairGate{Gate: g}
	for i, name := range g.Names() {
		p, metric := cutPart(name)
		if p == "" {
			err := fmt.Errorf("--fail-if: say which %s is meant: old.%[1]s or new.%[1]s", name)
			return nil, hint.With(err, ofNewSide(name))
		}
		index, err := s.Need(metric)
		if err != nil {
			return nil, fmt.Errorf("--fail-if: %w", err)
		}
		paired.operands = append(paired.operands, operand{metric: index, part: p})
		if s.MayBeNegative(metric) {
			g.AllowNegative(i)
		}
	}
	for i, o := range paired.operands {
		if twin, ok := paired.twinOf(o); ok {
			g.Twin(i, twin)
		}
	}
	return paired, nil
}

// twinOf returns the index of the operand that is the other side of the same metric, if the condition has it.
func (g *pairGate) twinOf(o operand) (index int, ok bool) {
	switch o.part {
	case oldValue:
		o.part = newValue
	case newValue:
		o.part = oldValue
	case pValue:
		return 0, false
	}
	index = slices.Index(g.operands, o)
	return index, index >= 0
}

// usesAbsentSide reports whether the condition needs a side that a pair of this presence lacks.
func (g *pairGate) usesAbsentSide(presence analysis.Presence) bool {
	switch presence {
	case analysis.Added:
		return g.usesOldSide()
	case analysis.Removed:
		return g.usesNewSide()
	}
	return false
}

// usesOldSide reports whether the condition has an old value, or a p-value, which needs both sides.
func (g *pairGate) usesOldSide() bool {
	return slices.ContainsFunc(g.operands, func(o operand) bool { return o.part == oldValue || o.part == pValue })
}

func (g *pairGate) usesNewSide() bool {
	return slices.ContainsFunc(g.operands, func(o operand) bool { return o.part == newValue || o.part == pValue })
}

// results returns the result that each name of the condition stands for.
func (g *pairGate) results(pair *analysis.Pair) []catalog.Result {
	var results []catalog.Result
	for _, o := range g.operands {
		change := &pair.Changes[o.metric]
		switch o.part {
		case oldValue:
			results = append(results, change.Old.Result)
		case newValue:
			results = append(results, change.New.Result)
		case pValue:
			results = append(results, pResult(change))
		}
	}
	return results
}

func pResult(change *analysis.Change) catalog.Result {
	if !change.Tested() {
		reason := catalog.Note{Message: "the runs have no spread"}
		return catalog.Result{Value: math.NaN(), Status: catalog.Missing, Notes: []catalog.Note{reason}}
	}
	return catalog.Result{Value: change.P, Status: catalog.OK}
}

// describe gives the verdict on a pair, with the numbers in the units of the condition.
func (g *pairGate) describe(verdict gate.Verdict, pair *analysis.Pair) string {
	return g.Describe(verdict, pair.Labels, g.results(pair)) + g.doubt(verdict, pair)
}

// describeBriefly leaves out the numbers if the rows of the pair show them all.
func (g *pairGate) describeBriefly(verdict gate.Verdict, pair *analysis.Pair) string {
	for i, result := range g.results(pair) {
		needsAReason := result.Status != catalog.OK || result.Incomplete
		if needsAReason || !slices.Contains(pair.Leading, g.operands[i].metric) {
			return g.describe(verdict, pair)
		}
	}
	return g.Describe(verdict, pair.Labels, nil) + g.doubt(verdict, pair)
}

// doubt explains a condition that fails on a change which the table calls noise. It is "" for any other.
func (g *pairGate) doubt(verdict gate.Verdict, pair *analysis.Pair) string {
	if verdict == gate.IsTrue && !g.hasEnoughRuns(pair) && g.passesWithoutNoise(pair) {
		return ", and there are too few runs to tell the change from noise"
	}
	return ""
}

// failsOnlyByNoise reports whether a failing gate would pass without the changes that are known to be noise.
func (g *pairGate) failsOnlyByNoise(pair *analysis.Pair) bool {
	return g.hasEnoughRuns(pair) && g.passesWithoutNoise(pair)
}

// passesWithoutNoise reports whether the gate would pass if the new values that are noise had not changed.
func (g *pairGate) passesWithoutNoise(pair *analysis.Pair) bool {
	isNoise := make([]bool, len(g.operands))
	for i, o := range g.operands {
		isNoise[i] = o.part == newValue && pair.Changes[o.metric].Verdict == analysis.Noise
	}
	return slices.Contains(isNoise, true) && g.PassesIfUnchanged(g.results(pair), isNoise)
}

func (g *pairGate) hasEnoughRuns(pair *analysis.Pair) bool {
	for _, o := range g.operands {
		if note.Has(pair.Changes[o.metric].Notes, note.FewRuns) {
			return false
		}
	}
	return true
}

// comparesDifferentSetups reports whether the condition rests on both sides, and on a metric whose set-up differs.
func (g *pairGate) comparesDifferentSetups(pair *analysis.Pair) bool {
	differs := func(o operand) bool { return note.Has(pair.Changes[o.metric].Notes, note.DifferentSetup) }
	return g.usesOldSide() && g.usesNewSide() && slices.ContainsFunc(g.operands, differs)
}

// comparesUnlikeValues reports whether the condition has both sides of a metric
// that they compute by different formulas, of which one is not exact.
func (g *pairGate) comparesUnlikeValues(pair *analysis.Pair) bool {
	for _, o := range g.operands {
		_, hasBothSides := g.twinOf(o)
		change := &pair.Changes[o.metric]
		differInFormula := note.Has(change.Notes, note.DifferentFormula)
		if hasBothSides && differInFormula && (isEstimate(change.Old) || isEstimate(change.New)) {
			return true
		}
	}
	return false
}

func isEstimate(side analysis.Side) bool {
	return side.Bound != "" || note.Has(side.Notes, note.Partial) || note.Has(side.Notes, note.Approximate)
}

// ofNewSide is the step of making a bare name in the conditions that of the new side.
func ofNewSide(name string) hint.Step {
	return hint.Edit("try", func(c hint.Command) hint.Command {
		renamed := string(newValue) + name
		c = c.Renamed(name, renamed, "--fail-if")
		for _, p := range allParts { // undo that where the name had its part already
			c = c.Renamed(string(p)+renamed, string(p)+name, "--fail-if")
		}
		return c
	})
}
