package gobench

import (
	"bufio"
	"bytes"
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
	config  liveConfig
	units   map[string]bool // that results have had

	current packageRun
}

// An origin says whose a result is.
type origin struct {
	name   string // without "Benchmark"; "" for the failure of a whole package
	config config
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
	measured := suite.Result{Operations: float64(result.Iters), Values: make([]suite.Value, 0, len(result.Values))}
	for _, value := range result.Values {
		measured.Values = append(measured.Values, valueOf(value))
		p.units[printedUnit(value)] = true
	}
	return true, p.add(name, measured)
}

// add adds a result, under the configuration that holds now.
func (p *parser) add(name string, result suite.Result) error {
	config, err := p.config.snapshot()
	if err != nil {
		return err
	}
	p.origins = append(p.origins, origin{name: name, config: config})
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
