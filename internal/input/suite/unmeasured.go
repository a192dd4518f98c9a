package suite

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
)

// reportUnmeasured warns of a run without values, once for each benchmark, and returns the warning.
func (b *Builder) reportUnmeasured(key string, result *Result) string {
	message := subjectOf(result.Labels) + " " + string(result.Outcome)
	if result.Reason != "" {
		message += ": " + shortened(result.Reason)
	}
	outcomeAndKey := string(result.Outcome) + key
	if !b.reported[outcomeAndKey] {
		b.reported[outcomeAndKey] = true
		b.ctx.Warn("%s", message)
		unmeasured := record.Unmeasured{Labels: result.Labels, Skipped: result.Outcome == Skipped, Message: message}
		b.suite.Unmeasured = append(b.suite.Unmeasured, unmeasured)
	}
	return message
}

// subjectOf names a benchmark, as in "benchmark Join-2 (pkg=text)".
func subjectOf(labels []record.Label) string {
	name := label.Value(labels, label.Benchmark)
	if name == "" {
		return strings.TrimSpace("the run of " + phrase.Printable(label.Value(labels, label.Pkg)))
	}
	subject := "benchmark " + phrase.Printable(name)
	others := slices.DeleteFunc(slices.Clone(labels), func(l record.Label) bool {
		return l.Name == label.Benchmark || l.Value == name // a CSV may repeat it in the label name
	})
	if len(others) > 0 {
		subject += " (" + label.Describe(others) + ")"
	}
	return subject
}

// shortened makes a tool's message fit in a sentence of ours.
func shortened(message string) string {
	const longest = 200
	message = strings.Join(strings.Fields(message), " ")
	return phrase.Printable(phrase.Clip(message, longest))
}
