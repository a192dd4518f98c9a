package gobench

import (
	"bufio"
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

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

var linePatterns = sync.OnceValue(func() *patterns {
	return &patterns{
		outcome: regexp.MustCompile(`--- (FAIL|SKIP): Benchmark(\S*)`),
		closing: regexp.MustCompile(`^(ok|FAIL)\s+(\S+)\s+([\d.]+s\b|\(cached\)|\[.*\])`),
		started: regexp.MustCompile(`(?:^|[^\s#/])(Benchmark[^a-z\s]\S*) *\t|^(Benchmark[^a-z\s]\S*)  +`),
		numbers: regexp.MustCompile(`(?:^|\s)(` + firstNumbers + `ns/op(?:\s.*)?)$`),
	}
})

// A parser goes through the lines of the plain output.
type parser struct {
	ctx  *record.Context
	line int // of the input

	reader *benchfmt.Reader
	feed   *bytes.Buffer // of reader; it is given one result at a time

	builder *suite.Builder
	origins []origin // each once; the builder knows a benchmark by its index here
	indexes map[originKey]int
	values  []suite.Value // memory for those of a result
	config  liveConfig
	units   map[string]bool // that results have had

	current packageRun

	isConverted bool // a tool other than go test wrote the input, so it has no closing line
	lacksEnd    bool
}

// An origin says whose a result is. The repeats of a benchmark mostly share one.
type origin struct {
	name       string // without "Benchmark"; "" for the failure of a whole package
	config     config
	isMeasured bool
}

// An originKey is an origin that can be compared.
type originKey struct {
	name       string
	snapshot   int
	isMeasured bool
}

func newParser(ctx *record.Context) *parser {
	feed := &bytes.Buffer{}
	return &parser{
		ctx:     ctx,
		feed:    feed,
		reader:  benchfmt.NewReader(feed, ""),
		builder: suite.NewBuilder(ctx),
		indexes: map[originKey]int{},
		units:   map[string]bool{},
	}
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
	case p.line == 1 && strings.HasPrefix(line, unitPrefix):
		p.isConverted = true
	case line == "PASS" || line == "FAIL":
		p.current.hasEnded = true
	case strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: "):
		p.current.takeCrash(line, wantsReason)
	case strings.HasPrefix(line, "ok") || strings.HasPrefix(line, "FAIL"):
		return p.parseClosing(line)
	default:
		return p.parseConfig(line)
	}
	return nil
}

// parseClosing reads a line that starts like the last one of a package.
func (p *parser) parseClosing(line string) error {
	match := linePatterns().closing.FindStringSubmatch(line)
	if match == nil {
		return p.parseConfig(line) // a key may start with "ok"
	}
	status, pkg, detail := match[1], match[2], match[3]
	if status == "FAIL" {
		p.current.fail(reasonOfPackage(detail))
	}
	if p.current.hasHeader {
		pkg = p.config.get(keyPkg)
	}
	return p.endPackage(pkg)
}

// parseBenchmark reads a line that has the word Benchmark, and reports whether it was about one.
func (p *parser) parseBenchmark(line string) (bool, error) {
	if strings.HasPrefix(line, namePrefix) {
		isNameAlone := !strings.ContainsFunc(line, unicode.IsSpace) // as -v prints it before the benchmark runs
		if isNameAlone {
			p.current.announced = strings.TrimPrefix(line, namePrefix)
			p.current.lastLog = ""
			return true, nil
		}
		isResult, err := p.parseResult(line)
		if isResult || err != nil {
			return true, err
		}
	}
	if match := linePatterns().outcome.FindStringSubmatch(line); match != nil {
		status, name := match[1], match[2]
		if status == "SKIP" {
			return true, p.current.takeOutcome(name, suite.Skipped)
		}
		return true, p.current.takeOutcome(name, suite.Failed)
	}
	if match := linePatterns().started.FindStringSubmatch(line); match != nil {
		name := match[1] + match[2] // only one of them matched
		p.current.start(name)
		_, rest, _ := strings.Cut(line, name)
		_, err := p.parseNumbers(rest)
		return true, err
	}
	if resultOrFailure().MatchString(line) {
		p.ctx.Warn("line %d looks like a result, but has other text in it, and is left out", p.line)
		return true, nil
	}
	return false, nil
}

// parseNumbers reports whether the text ends in the numbers of the benchmark that has started.
func (p *parser) parseNumbers(text string) (bool, error) {
	match := linePatterns().numbers.FindStringSubmatch(text)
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
	return true, p.takeResult(result)
}

func (p *parser) takeResult(result *benchfmt.Result) error {
	name := string(result.Name)
	if p.current.started != name {
		p.current.abandon(noNumbers)
	}
	p.current.started = ""
	p.current.announced = ""
	if result.Iters <= 0 { // it called Skip, or crashed, after its first iteration
		return p.current.addUnmeasured(unmeasured{name: name, outcome: suite.Skipped, reason: p.current.lastLog})
	}
	p.values = p.values[:0]
	for _, value := range result.Values {
		p.values = append(p.values, valueOf(value))
		p.units[printedUnit(value)] = true
	}
	return p.add(name, suite.Result{Operations: float64(result.Iters), Values: p.values})
}

// add adds a result, under the configuration that holds now.
func (p *parser) add(name string, result suite.Result) error {
	config, err := p.config.snapshot()
	if err != nil {
		return err
	}
	key := originKey{name: name, snapshot: p.config.snapshots, isMeasured: result.Outcome == suite.Measured}
	index, isKnown := p.indexes[key]
	if !isKnown {
		index = len(p.origins)
		p.indexes[key] = index
		p.origins = append(p.origins, origin{name: name, config: config, isMeasured: key.isMeasured})
	}
	return p.builder.Add(index, &result)
}

// parseLastLine reads a line that the input ends in. A result there counts only if its last unit is whole.
func (p *parser) parseLastLine(line string) error {
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	endsInUnit := p.isWholeUnit(words[len(words)-1])
	// A result has a name and the iterations, and then pairs of a value and a unit.
	isWhole := endsInUnit && len(words)%2 == 0
	startsResult := strings.HasPrefix(line, namePrefix) && len(words) > 1
	switch {
	case startsResult && !isWhole:
		p.current.start(words[0])
		return nil
	case p.current.started != "" && !endsInUnit: // its numbers are cut off
		return nil
	}
	return p.parseLine(line)
}

// usualUnits are those that go test prints itself.
var usualUnits = []string{"ns/op", "B/op", "allocs/op", "MB/s"}

// isWholeUnit reports whether a word is neither a number nor only the start of a known unit.
func (p *parser) isWholeUnit(word string) bool {
	if p.units[word] {
		return true
	}
	known := slices.AppendSeq(slices.Clone(usualUnits), maps.Keys(p.units))
	for _, unit := range known {
		if unit != word && strings.HasPrefix(unit, word) {
			return false
		}
	}
	isNumber := strings.Trim(word, "0123456789.+-e") == ""
	return !isNumber
}
