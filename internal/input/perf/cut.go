package perf

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/note"
)

// This file tells whether an input is cut off. perf ends every line, but a paste may lack
// the last line end, so such a line counts as cut only if it also lacks a part of a row.

const cutMessage = "partial: the input is cut off, so some counts may be missing"

// markCut notes on every count of the records that they are from the edge of an input that is cut off.
func markCut(records []record.Record) { markPartial(records, cutMessage) }

// markPartial notes every count of the records, so that a total that has one of them is a lower bound.
func markPartial(records []record.Record, message string) {
	for i := range records {
		r := &records[i]
		for column := range r.Events {
			cut := note.OnColumn{Column: column, Code: note.Partial, Message: message}
			if !slices.Contains(r.Notes, cut) {
				r.Notes = append(r.Notes, cut)
			}
		}
	}
}

// dropCutLine leaves out the line that has just been read.
func (s *series) dropCutLine() {
	const fewestCounts = 2 // that make a ratio
	if s.periods == 0 && s.rows < fewestCounts {
		s.fail(record.Errorf(s.input.Line, "the input is cut off inside this line, before it has two whole counts"))
		return
	}
	s.Warn("the input is cut off inside line %d, which is left out", s.input.Line)
	s.isCut = true
}

// checkRunIsWhole looks for what the end of a run should have.
func (s *series) checkRunIsWhole() {
	// perf leaves out the threads that did not run, so their intervals differ in length.
	lacksRows := s.rows > 0 && s.rows < s.previousRows && !s.byThread && s.run.end > s.timeline.end
	switch {
	case s.isCut: // a warning has named the line
	case s.run.hasIntervals && lacksRows:
		s.Warn("the input is cut off: the interval at %s has only %d of %d rows", s.run.stamp, s.rows, s.previousRows)
		s.isCut = true
	case s.run.hasBanner && !s.run.hasFooter && !s.run.hasIntervals:
		s.Warn("the input is cut off: the run that stops at line %d lacks its \"seconds time elapsed\"", s.input.Line)
		s.isCut = s.run.hasRows
	}
}

func (p *plain) isCut(line string) bool {
	r := row{running: -1}
	figures, _, commented := cutComment(cutPercentages(line, &r))
	_, _, isFooter := cutFooter(figures)
	rest := cutPlace(strings.TrimSpace(figures), &r)
	expected := p.inBlock || r.stamp != ""
	endsInCoverage := r.running >= 0
	followsElapsed := !p.inBlock && strings.Contains(rest, "seconds")
	switch {
	case isFooter || followsElapsed || endsInCoverage || strings.Contains(line, banner):
		return false
	case endsInsidePercentage(line):
		return true
	case parseCount(rest, &r) || parseThread(rest, &r):
		mayLackPercentages := p.hasCoverage || p.hasVariance && r.variance == 0
		hasWholeName := commented || strings.HasSuffix(line, " ") || p.isWholeName(r.event)
		return (expected || p.looksLikeEvent(r.event)) && mayLackPercentages || expected && !hasWholeName
	case commented:
		return p.above.isOfRow && (p.hasCoverage || p.hasVariance)
	}
	// What is left of the line may be the start of a count, a time or a place.
	mayStartRow := rest == "" || startsWithDigit(rest) || strings.HasPrefix(rest, "<")
	return expected || p.above.isOfRow && mayStartRow && lacksWords(rest)
}

// lacksWords reports whether text is at most a count and a unit, or the start of a marker.
func lacksWords(text string) bool {
	after := strings.TrimSpace(text[valueEnd(text):])
	return slices.Contains([]string{"", "m", "ms", "mse", "msec"}, after) || strings.HasPrefix(after, "<")
}

// isWholeName reports whether an event's name is unlikely to be the start of a longer one.
func (p *plain) isWholeName(event string) bool {
	mayLackModifier := p.hasModifiers && !strings.Contains(strings.TrimSuffix(event, ":"), ":")
	name := eventname.Split(event).Event
	return !mayLackModifier && isKnown(p.Context, name)
}

// commonLabels are the labels of metrics in whose middle a row of -x is seen to stop.
var commonLabels = []string{"CPUs utilized", "GHz", "insn per cycle", "of all branches", "/sec", "K/sec", "M/sec"}

func (s *separated) isCut(line string) bool {
	hadMetrics := s.hasMetrics
	r, isRow := rowIn(s, line)
	if !isRow {
		return s.startsLikeRow(line)
	}
	if s.separator == " " { // it splits the label
		return hadMetrics && !s.lastHasMetric
	}
	isStartOfLabel := func(label string) bool {
		return label != r.metric.label && strings.HasPrefix(label, r.metric.label)
	}
	lacksLabel := r.metric.value != "" && slices.ContainsFunc(commonLabels, isStartOfLabel)
	return hadMetrics && (!s.lastHasMetric || lacksLabel)
}

// startsLikeRow reports whether a line that is not a row could be the start of one.
func (s *separated) startsLikeRow(line string) bool {
	if line == "" || strings.HasPrefix(line, "#") {
		return false
	}
	first := s.split(line).at(0)
	isFurtherMetric := s.parse(line, &catcher{}) == nil && strings.Count(line, s.separator) >= fewestFields
	switch {
	case isFurtherMetric:
		return false
	case s.hasThreads || strings.HasPrefix(first, "<") || strings.HasPrefix(summaryStamp, first):
		return true
	}
	return strings.Trim(first, "0123456789.,-CPUSDNLI") == "" // a count, a time or a place
}

// fewestFields is how many separators a line of -x with only a metric has, at least.
const fewestFields = 4
