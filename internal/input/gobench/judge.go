// Package gobench reads the output of go test -bench, as text or with -json.
//
// The output is recognised by a line with a result, or by the report of a failed benchmark
// or package. Package benchfmt parses the results. The parser here adds what that
// passes over: it joins a result that the benchmark's own output has split, and notes
// failures, skips, crashes and a cut-off end (failures.go). Labels are given last, since
// only then is it known which configuration keys tell results apart (labels.go).
package gobench

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/input/text"
)

const (
	namePrefix = "Benchmark"
	unitPrefix = "Unit "
	// firstNumbers matches the iterations and the first value of a result, up to its unit.
	firstNumbers = `\d+\s+(?:[-+]?[\d.]+(?:[eE][-+]?\d+)?|NaN)\s+`
)

// resultOrFailure matches a line with the result or the failure of a benchmark.
// Its groups are the text in front of that, and the first unit of a result.
var resultOrFailure = sync.OnceValue(func() *regexp.Regexp {
	const result = `Benchmark\S*\s+` + firstNumbers + `([^\s\d]\S*)`
	return regexp.MustCompile(suite.PrefixGroup + `(?:` + result + `|--- FAIL: Benchmark)`)
})

// Judge matches text that has a result of a benchmark. That may be the output of a program which
// perf measured, with the counts below it, so the match is tentative and gives way to those.
func Judge(head format.Head, ctx *record.Context) format.Match {
	if head.ToBeat >= format.Likely {
		return format.Match{}
	}
	prefix, found := survey(head.Text)
	if !found && head.ToBeat == format.None {
		found = reportsFailedPackage(head.Text)
	}
	if !head.Chosen && !found {
		return format.Match{}
	}
	isTable := head.ToBeat == format.Possible && namesEvents(head.Text, ctx)
	if !head.Chosen && isTable {
		return format.Match{}
	}
	open := func(input *text.Reader, ctx *record.Context) (*record.Source, error) {
		return read(input, ctx, prefix)
	}
	return format.Match{Confidence: format.Likely, Open: open, Tentative: true}
}

// survey reports whether head has the output of benchmarks, and finds the prefix of its lines.
func survey(head string) (prefix suite.Prefix, found bool) {
	if !strings.Contains(head, namePrefix) {
		return suite.Prefix{}, false
	}
	hasHeader := strings.Contains(head, "goos: ") || strings.HasPrefix(head, unitPrefix)
	for line := range strings.Lines(head) {
		if !strings.Contains(line, namePrefix) {
			continue
		}
		line = suite.Prefix{}.Strip(line)
		if event, ok := parseTestEvent(line); ok {
			if strings.HasPrefix(event.Output, namePrefix) {
				return suite.Prefix{}, true
			}
			continue
		}
		match := resultOrFailure().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		before, unit := match[1], match[2]
		isFailure := unit == ""
		hasUsualUnit := strings.Contains(unit, "/") // such as ns/op
		if !hasHeader && !isFailure && !hasUsualUnit {
			continue // it may be prose
		}
		if before == "" {
			return suite.Prefix{}, true
		}
		if !found {
			prefix = suite.PrefixLike(before)
			found = true
		}
	}
	return prefix, found
}

// reportsFailedPackage reports whether go test says that a package failed. If that did not build, or crashed
// at its start, no benchmark is named. A long text is not judged, as counts may follow it.
func reportsFailedPackage(head string) bool {
	const longest = 256 << 10
	if len(head) > longest || !strings.Contains(head, "FAIL") {
		return false
	}
	for line := range text.Lines(head) {
		line = suite.Prefix{}.Strip(line)
		if event, ok := parseTestEvent(line); ok {
			line = event.Output
		}
		if strings.HasPrefix(line, "FAIL") && linePatterns().closing.MatchString(line) {
			return true
		}
	}
	return false
}

// namesEvents reports whether a line other than a benchmark's starts a table of known events.
func namesEvents(head string, ctx *record.Context) bool {
	for line := range text.Lines(head) {
		if !strings.Contains(line, namePrefix) && slices.ContainsFunc(strings.Fields(line), ctx.Knows) {
			return true
		}
	}
	return false
}
