// Package spell finds the known name that a misspelt one was meant to be.
package spell

import (
	"fmt"
	"iter"
	"strings"
)

// maxLength keeps the quadratic distance cheap on hostile names.
const maxLength = 128

var punctuation = strings.NewReplacer(".", "_", "-", "_", ":", "_")

// Nearest returns the candidate closest to name, or "" if none is close.
// Letter case and punctuation cost nothing. Ties go to the smaller name, so
// the order of candidates does not matter.
func Nearest(name string, candidates iter.Seq[string]) string {
	if len(name) > maxLength {
		return ""
	}
	target := fold(name)
	best, bestCost := "", (len(target)+1)/3
	for candidate := range candidates {
		if max(len(candidate)-len(name), len(name)-len(candidate)) > bestCost || candidate == name {
			continue
		}
		cost := distance(target, fold(candidate))
		if cost < bestCost || cost == bestCost && (best == "" || candidate < best) {
			best, bestCost = candidate, cost
		}
	}
	return best
}

// Hint returns ` (did you mean "x"?)`, or "" if no candidate is close.
func Hint(name string, candidates iter.Seq[string]) string {
	if near := Nearest(name, candidates); near != "" {
		return fmt.Sprintf(" (did you mean %q?)", near)
	}
	return ""
}

func fold(name string) string { return punctuation.Replace(strings.ToLower(name)) }

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b string) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		current[0] = i + 1
		for j := range len(b) {
			cost := previous[j]
			if a[i] != b[j] {
				cost++
			}
			cost = min(cost, previous[j+1]+1, current[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, older[j-1]+1)
			}
			current[j+1] = cost
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
