package gobench

import (
	"bufio"
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/perf/benchfmt"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
)

// maxResultLine is the longest line that benchfmt takes, with room for its end.
const maxResultLine = bufio.MaxScanTokenSize - 2

// patterns are those of the lines that benchfmt passes over.
type patterns struct {
	outcome *regexp.Regexp // of one benchmark
	closing *regexp.Regexp // the last line of a package
	started *regexp.Regexp // a name that waits for its numbers, perhaps after output that had no line end
	numbers *regexp.Regexp // the rest of such a result
}

var lines = sync.OnceValue(func() *patterns {
	return &patterns{
		outcome: regexp.MustCompile(`--- (FAIL|SKIP): Benchmark(\S*)`),
		closing: regexp.MustCompile(`^(ok|FAIL)\s+(\S+)\s+([\d.]+s\b|\(cached\)|\[.*\])`),
		started: regexp.MustCompile(`(?:^|[^\s#/])(Benchmark[^a-z\s]\S*) *\t|^(Benchmark[^a-z\s]\S*)  +`),
		numbers: regexp.MustCompile(`(?:^|\s)(` + numbers + `ns/op(?:\s.*)?)$`),
	}
})

// A parser goes through the lines of the plain output.
type parser struct {
	ctx  *record.Context
	line int // of the input

	reader *benchfmt.Reader
	feed   *bytes.Buffer // of reader; it is given one result at a time

	results suite.Results // without labels
	origins []origin      // of each of them
	config  config
	units   map[string]bool // that results have had

	current packageRun
}

// An origin says whose a result is.
type origin struct {
	name   string // without "Benchmark"; "" for the failure of a whole package
	config config
}

// A packageRun is the output of one test binary so far.
type packageRun struct {
	hasHeader bool   // it has printed "pkg:"
	hasEnded  bool   // it has printed PASS or FAIL
	crash     string // the first line of a panic
	announced string // the benchmark that -v has named, until it has an outcome
	started   string // the benchmark whose line has a name and no numbers yet
	lastLog   string // of the announced benchmark

	// The first benchmark can fail before the package is named, so these wait for its end.
	unmeasured  []unmeasured
	wantsReason bool // the line before reported the last of them
}

type unmeasured struct {
	name    string
	outcome suite.Outcome
	reason  string
}

func newParser(ctx *record.Context) *parser {
	feed := &bytes.Buffer{}
	return &parser{ctx: ctx, feed: feed, reader: benchfmt.NewReader(feed, ""), units: map[string]bool{}}
}

func (p *parser) parseLine(line string) error {
	wantsReason := p.current.wantsReason
	p.current.wantsReason = false
	if strings.Contains(line, namePrefix) {
		isTaken, err := p.parseBenchmark(line)
		if isTaken || err != nil {
			return err
		}
	}
	if p.current.started != "" {
		isTaken, err := p.parseNumbers(line)
		if isTaken || err != nil {
			return err
		}
	}
	switch {
	case strings.HasPrefix(line, "    "):
		p.current.takeLog(strings.TrimSpace(line), wantsReason)
	case line == "PASS" || line == "FAIL":
		p.current.hasEnded = true
	case strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: "):
		p.current.takeCrash(line, wantsReason)
	case strings.HasPrefix(line, "ok") || strings.HasPrefix(line, "FAIL"):
		if match := lines().closing.FindStringSubmatch(line); match != nil {
			return p.closePackage(match[2], match[1] == "FAIL", match[3])
		}
		return p.parseConfig(line)
	default:
		return p.parseConfig(line)
	}
	return nil
}

// parseBenchmark reads a line that has the word Benchmark, and reports whether it was about one.
func (p *parser) parseBenchmark(line string) (bool, error) {
	if strings.HasPrefix(line, namePrefix) {
		words := strings.Fields(line)
		if words[0] == line {
			p.current.announced = strings.TrimPrefix(line, namePrefix)
			p.current.lastLog = ""
			return true, nil
		}
		isResult, err := p.parseResult(line)
		if isResult || err != nil {
			return true, err
		}
	}
	if match := lines().outcome.FindStringSubmatch(line); match != nil {
		return true, p.current.takeOutcome(match[2], match[1] == "SKIP")
	}
	if match := lines().started.FindStringSubmatch(line); match != nil {
		name := match[1] + match[2] // only one of them matched
		p.current.abandon("its line has no numbers")
		p.current.started = strings.TrimPrefix(name, namePrefix)
		_, rest, _ := strings.Cut(line, name)
		_, err := p.parseNumbers(rest)
		return true, err
	}
	if telltale().MatchString(line) {
		p.ctx.Warn("line %d looks like a result, but has other text in it, and is left out", p.line)
		return true, nil
	}
	return false, nil
}

// parseNumbers reports whether the text ends in the numbers of the benchmark that has started.
func (p *parser) parseNumbers(text string) (bool, error) {
	match := lines().numbers.FindStringSubmatch(text)
	if match == nil {
		return false, nil
	}
	return p.parseResult(namePrefix + p.current.started + " " + match[1])
}

// parseResult reports whether a line that starts with a name, and has more than that, is a result.
func (p *parser) parseResult(line string) (bool, error) {
	if len(line) > maxResultLine {
		return false, failure.Errorf(failure.ErrLimit, "the line of a benchmark is longer than the limit of 64 KiB")
	}
	p.feed.WriteString(line)
	p.feed.WriteString(" \n") // with the space, benchfmt answers every line, and never reads to the end of the feed
	if !p.reader.Scan() {
		return false, p.reader.Err()
	}
	result, isResult := p.reader.Result().(*benchfmt.Result)
	if !isResult {
		return false, nil
	}
	name := string(result.Name)
	if p.current.started != name {
		p.current.abandon("its line has no numbers")
	}
	p.current.started = ""
	p.current.announced = ""
	if result.Iters <= 0 { // it called Skip, or crashed, after its first iteration
		return true, p.current.note(unmeasured{name: name, outcome: suite.Skipped, reason: p.current.lastLog})
	}
	measured := suite.Result{Operations: float64(result.Iters)}
	for _, value := range result.Values {
		measured.Values = append(measured.Values, valueOf(value))
		p.units[printedUnit(value)] = true
	}
	return true, p.add(origin{name: name, config: p.config}, measured)
}

func (p *parser) add(from origin, result suite.Result) error {
	p.origins = append(p.origins, from)
	return p.results.Add(result)
}

// parseLastLine reads a line that the input ends in. A result there counts only if its last unit is whole.
func (p *parser) parseLastLine(line string) error {
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	isCut := !p.isWholeUnit(words[len(words)-1]) || len(words)%2 == 1
	switch {
	case isCut && strings.HasPrefix(line, namePrefix) && len(words) > 1:
		p.current.abandon("its line has no numbers")
		p.current.started = strings.TrimPrefix(words[0], namePrefix)
		return nil
	case isCut && p.current.started != "" && !p.isWholeUnit(words[len(words)-1]):
		return nil
	}
	return p.parseLine(line)
}

// isWholeUnit reports whether a word is no number, and not the mere start of a unit that is known.
func (p *parser) isWholeUnit(word string) bool {
	if p.units[word] {
		return true
	}
	continues := func(unit string) bool { return unit != word && strings.HasPrefix(unit, word) }
	for unit := range p.units {
		if continues(unit) {
			return false
		}
	}
	isNumber := strings.Trim(word, "0123456789.+-e") == ""
	return !isNumber && !slices.ContainsFunc([]string{"ns/op", "B/op", "allocs/op", "MB/s"}, continues)
}

// takeLog takes an indented line, which may say why a benchmark failed.
func (r *packageRun) takeLog(message string, isReason bool) {
	if r.announced != "" {
		r.lastLog = message // with -v, it comes before the outcome
	} else if isReason && r.last().reason == "" {
		r.last().reason = message
	}
}

// takeCrash takes the first line of a panic. followsOutcome says that the line before had no iterations.
func (r *packageRun) takeCrash(line string, followsOutcome bool) {
	if r.crash == "" {
		r.crash = line
	}
	if followsOutcome {
		r.last().outcome = suite.Failed
		r.last().reason = line
	}
}

func (r *packageRun) last() *unmeasured { return &r.unmeasured[len(r.unmeasured)-1] }

func (r *packageRun) takeOutcome(name string, isSkip bool) error {
	if r.started == name {
		r.started = ""
	}
	reason := r.lastLog
	r.announced = ""
	r.lastLog = ""
	if isSkip {
		return r.note(unmeasured{name: name, outcome: suite.Skipped, reason: reason})
	}
	if strings.HasPrefix(r.lastFailure(), name+"/") { // it failed only because a sub-benchmark did
		return nil
	}
	return r.note(unmeasured{name: name, outcome: suite.Failed, reason: reason})
}

// lastFailure returns the name of the last benchmark that failed, or "".
func (r *packageRun) lastFailure() string {
	for _, each := range slices.Backward(r.unmeasured) {
		if each.outcome == suite.Failed {
			return each.name
		}
	}
	return ""
}

func (r *packageRun) note(each unmeasured) error {
	const most = 10_000
	if len(r.unmeasured) >= most {
		return failure.Errorf(failure.ErrLimit, "more than the limit of %d failures and skips in one package", most)
	}
	r.unmeasured = append(r.unmeasured, each)
	r.wantsReason = true
	r.lastLog = ""
	return nil
}

// abandon notes that the benchmark which has started, if one has, will get no numbers.
func (r *packageRun) abandon(reason string) {
	if r.started != "" {
		r.unmeasured = append(r.unmeasured, unmeasured{name: r.started, outcome: suite.Lost, reason: reason})
		r.started = ""
	}
}

// closePackage takes the line in which go test sums up a package. detail is its time, or why it did not run.
func (p *parser) closePackage(pkg string, hasFailed bool, detail string) error {
	run := &p.current
	if hasFailed {
		reason := "go test reports FAIL, so some benchmarks may not have run"
		if strings.HasPrefix(detail, "[") {
			reason = strings.Trim(detail, "[]")
		}
		run.fail(reason)
	}
	if run.hasHeader {
		pkg = p.config.get(keyPkg)
	}
	return p.endPackage(pkg)
}

// fail notes that the test binary did not succeed. The benchmarks that it
// failed in explain that, unless it crashed and so never ran those after them.
func (r *packageRun) fail(reason string) {
	if r.crash != "" {
		reason = r.crash
		if r.started == "" {
			r.started = r.announced
		}
	}
	isExplained := r.crash == "" && r.lastFailure() != ""
	r.abandon(reason)
	if !isExplained {
		r.unmeasured = append(r.unmeasured, unmeasured{outcome: suite.Failed, reason: reason})
	}
}

// endPackage adds the runs without values, now that their package is known.
func (p *parser) endPackage(pkg string) error {
	p.current.abandon("its line has no numbers")
	config := p.config.with(keyPkg, pkg)
	for _, each := range p.current.unmeasured {
		result := suite.Result{Outcome: each.outcome, Reason: each.reason}
		if err := p.add(origin{name: each.name, config: config}, result); err != nil {
			return err
		}
	}
	p.current = packageRun{}
	return nil
}

func (p *parser) endInput() error {
	run := &p.current
	switch {
	case run.hasEnded:
	case run.crash != "":
		run.fail(run.crash)
	case run.started != "" || run.announced != "" && run.hasHeader:
		if run.started == "" {
			run.started = run.announced
		}
		run.abandon(fmt.Sprintf("the input is cut off in line %d", p.line))
	case run.hasHeader:
		p.ctx.Warn("the output does not end in PASS or FAIL, so it may be cut off")
	}
	return p.endPackage(p.config.get(keyPkg))
}
