package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/phrase"
)

// A Verdict is the summary of a comparison in words. Its text is safe to print, and its size is bounded.
type Verdict struct {
	Headline string   // such as "Gate failed: 1 worse, 0 better, 3 unchanged, 0 added, 0 removed"
	Style    Style    // of the headline
	Change   string   // the geometric means, or the total of two profiles; may be ""
	Details  []string // a sentence each: why the gate passed or failed, what went wrong, and what was skipped
}

// Limits that keep a verdict short.
const (
	maxMeans       = 4
	maxProblems    = 10
	maxReasons     = 23  // the most of a failed gate: twice 10 rows and a count of the rest, and 1 on problems
	longestDetail  = 320 // in characters
	longestOpening = 400
)

func verdictOf(c *analysis.Comparison) *Verdict {
	summary := &c.Summary
	v := &Verdict{Headline: describeCounts(summary.Counts), Style: Bold}
	v.Change = describeMeans(summary.Means)
	if c.Total != nil {
		v.Headline += ", by " + strings.Join(c.Header.Labels, " and ")
		v.Change = describeTotal(c.Header, c.Total)
	}
	details := firstOf(summary.Problems, maxProblems, "more problem")
	if summary.Gate != nil {
		details = slices.Concat(details, firstOf(summary.Gate.Reasons, maxReasons, "more reason"))
		v.addGate(summary.Gate.Passed)
	}
	if summary.Skipped != nil {
		details = append(details, "Skipped, since no counts were found there: "+phrase.List(summary.Skipped))
	}
	v.Headline = Clip(phrase.OneLine(v.Headline), longestOpening)
	v.Change = Clip(phrase.OneLine(v.Change), longestOpening)
	for _, detail := range details {
		v.Details = append(v.Details, Clip(phrase.OneLine(detail), longestDetail))
	}
	return v
}

func (v *Verdict) addGate(passed bool) {
	if passed {
		v.Headline = "Gate passed: " + v.Headline
		v.Style = Good
	} else {
		v.Headline = "Gate failed: " + v.Headline
		v.Style = Bad
	}
}

// describeCounts gives the five usual counts even if they are 0, so that
// the line reads the same each time. A single pair needs only its own.
func describeCounts(counts map[analysis.Standing]int) string {
	standings := analysis.Standings()
	only := slices.IndexFunc(standings, func(standing analysis.Standing) bool { return counts[standing] == 1 })
	if len(counts) == 1 && only >= 0 {
		return "1 " + string(standings[only])
	}
	usual := []analysis.Standing{
		analysis.IsWorse, analysis.IsBetter, analysis.IsUnchanged, analysis.IsAdded, analysis.IsRemoved,
	}
	var parts []string
	for _, standing := range usual {
		parts = append(parts, grouped(counts[standing])+" "+string(standing))
	}
	for _, standing := range standings {
		if counts[standing] > 0 && !slices.Contains(usual, standing) {
			parts = append(parts, grouped(counts[standing])+" "+string(standing))
		}
	}
	return strings.Join(parts, ", ")
}

func describeMeans(means []analysis.Mean) string {
	var parts []string
	for _, mean := range means[:min(len(means), maxMeans)] {
		rows := phrase.Count(mean.Pairs, "row")
		parts = append(parts, fmt.Sprintf("%s %s (%s)", mean.Metric, signedPercent(mean.Percent), rows))
	}
	if parts == nil {
		return ""
	}
	return "Geometric mean of the change: " + strings.Join(parts, ", ")
}

func describeTotal(header *analysis.Header, total *analysis.Pair) string {
	if len(total.Leading) == 0 {
		return ""
	}
	metric := total.Leading[0]
	percent := signedPercent(total.Changes[metric].Percent)
	return fmt.Sprintf("In total: %s %s, %s", header.Metrics[metric].Name, percent, total.Standing)
}

// firstOf returns at most that many sentences, and then one that counts the rest by the noun.
func firstOf(sentences []string, most int, noun string) []string {
	if len(sentences) <= most {
		return sentences
	}
	return append(slices.Clone(sentences[:most]), "and "+phrase.Count(len(sentences)-most, noun))
}

func grouped(n int) string { return phrase.Grouped(strconv.Itoa(n)) }

// Clip shortens text to at most that many characters. It cuts out the middle, since long names differ at either end.
func Clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	characters := []rune(text)
	if len(characters) <= length {
		return text
	}
	half := (length - 1) / 2
	return string(characters[:half]) + "…" + string(characters[len(characters)-half:])
}
