package gbench

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/number"
)

// fixedColumns are those that do not hold a counter.
var fixedColumns = []string{
	keyName, keyIterations, keyRealTime, keyCPUTime, keyTimeUnit, keyLabel, keyError, keyMessage,
}

// firstCounter is the index of the first column that a counter of the user's can have.
const firstCounter = 10

// patterns match lines that are not rows.
type patterns struct {
	// The groups of header are the prefix of a log and the separator. A spreadsheet may change quotes and separators.
	header *regexp.Regexp
	cpus   *regexp.Regexp
	cache  *regexp.Regexp
}

var linePatterns = sync.OnceValue(func() *patterns {
	const gap = `[" ]*[,;\t][" ]*`
	return &patterns{
		header: regexp.MustCompile(`(?i)` + suite.PrefixGroup + `"?name[" ]*([,;\t])[" ]*iterations` + gap +
			`real_time` + gap + `cpu_time` + gap + `(time_unit` + gap + `)?bytes_per_second`),
		cpus:  regexp.MustCompile(`^Run on \((\d+) X `),
		cache: regexp.MustCompile(`^\s*(L\d \w+ \d+ KiB)`),
	}
})

// A header is the first row of the CSV.
type header struct {
	prefix    suite.Prefix
	separator rune
	columns   []string
}

// findHeader returns the first header in head, or nil.
func findHeader(head string) *header {
	if !mentionsRealTime(head) {
		return nil
	}
	for line := range strings.Lines(head) {
		if h := parseHeader(line); h != nil {
			return h
		}
	}
	return nil
}

// mentionsRealTime is a quick test that spares most text the search for a header.
func mentionsRealTime(text string) bool {
	return strings.Contains(text, keyRealTime) || strings.Contains(text, "REAL_TIME")
}

func parseHeader(line string) *header {
	if !mentionsRealTime(line) {
		return nil
	}
	line = suite.Prefix{}.Strip(line)
	match := linePatterns().header.FindStringSubmatch(line)
	if match == nil {
		return nil
	}
	before, separator := match[1], match[2]
	if strings.ContainsAny(before, ",;") { // a table of the user's own has further columns in front
		return nil
	}
	h := &header{prefix: suite.PrefixLike(before), separator: rune(separator[0])}
	var err error
	h.columns, err = h.cellsOf(strings.TrimPrefix(line, before))
	if err != nil {
		return nil
	}
	for i, column := range h.columns {
		fixed, isFixed := list.FindFold(fixedColumns, column)
		if isFixed && i < firstCounter {
			h.columns[i] = fixed
		}
	}
	return h
}

func (h *header) cellsOf(line string) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma = h.separator
	reader.TrimLeadingSpace = h.separator != '\t'
	cells, err := reader.Read()
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells, err
}

// usesPlainTable reports whether a command treats the CSV as a plain table, with the label name and an event
// for each column. The results of such commands are a released interface. docs/benchmarks.md lists the rules.
func usesPlainTable(columns []string, ctx *record.Context) bool {
	named := slices.Concat(ctx.Request.Names, ctx.By)
	needsBenchmarks := func(name string) bool {
		isLabel := strings.EqualFold(name, label.Benchmark) || strings.EqualFold(name, label.Run)
		isOfBenchmarks := isLabel || eventname.IsBenchmarkCounter(name) || eventname.CostOf(name) != ""
		return isOfBenchmarks && !list.ContainsFold(columns, name)
	}
	isFixed := func(name string) bool { return slices.Contains(fixedColumns, strings.ToLower(name)) }
	switch {
	case slices.ContainsFunc(named, needsBenchmarks):
		return false
	case slices.ContainsFunc(named, isFixed), ctx.Knows(keyRealTime), ctx.Knows(keyIterations):
		return true
	}
	// A plain table has the iterations and times as labels, so its rows cannot be paired with another's.
	return len(ctx.Request.Names) > 0 && !ctx.Request.Compares
}

// A csvReader goes through the lines of a CSV.
type csvReader struct {
	table
	*header                    // nil until it has come
	logPrefix     suite.Prefix // that of the first header, which the lines before it have too
	cpus          int
	caches        []string
	unfinishedRow string // whose quoted cell goes on in the next line
}

// read reads a record for each repetition.
func (h *header) read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	r := &csvReader{table: table{ctx: ctx}, logPrefix: h.prefix}
	isCounter := func(column string) bool { return !slices.Contains(fixedColumns, column) && ctx.Knows(column) }
	groupsByName := list.ContainsFold(ctx.By, keyName)
	showsKnownCounters := len(ctx.Request.Names) == 0 && slices.ContainsFunc(h.columns, isCounter)
	r.keepsName = groupsByName || showsKnownCounters // as a plain table would have it
	err := input.Each(func(raw []byte) error { return r.parseLine(string(raw), input.Unended) })
	if err != nil {
		return nil, err
	}
	if r.unfinishedRow != "" {
		return nil, record.Errorf(input.Line, "the input is cut off inside a quoted cell")
	}
	r.setMachine(r.cpus, r.caches)
	return r.source()
}

func (r *csvReader) parseLine(raw string, isLast bool) error {
	if h := parseHeader(raw); h != nil { // runs that were appended each have one
		r.header = h
		return nil
	}
	line := r.unfinishedRow + r.logPrefix.Strip(raw)
	r.unfinishedRow = ""
	if r.header == nil {
		r.parsePreamble(line)
		return nil
	}
	isQuoted := strings.HasPrefix(line, `"`)
	if isQuoted && strings.Count(line, `"`)%2 == 1 {
		const longest = 64 << 10
		if len(line) > longest {
			return errors.New("a quoted cell does not end")
		}
		r.unfinishedRow = line + "\n"
		return nil
	}
	cells, err := r.cellsOf(line)
	hasUsualCells := err == nil && len(cells) >= min(len(r.columns), firstCounter) && cells[0] != ""
	switch {
	case !isQuoted && !hasUsualCells: // it is the benchmark's own output
		return nil
	case err != nil:
		return errors.New("the row has a quote in the wrong place")
	}
	return r.parseRow(cells, isLast)
}

// parsePreamble reads a line about the machine, which --benchmark_out puts before the header.
func (r *csvReader) parsePreamble(line string) {
	const mostCaches = 100
	if match := linePatterns().cpus.FindStringSubmatch(line); match != nil {
		r.cpus, _ = strconv.Atoi(match[1]) // a number out of range only makes the machine differ
	}
	match := linePatterns().cache.FindStringSubmatch(line)
	if match != nil && len(r.caches) < mostCaches {
		r.caches = append(r.caches, match[1])
	}
}

// parseRow reads the cells of a row. isLast says that the input ends in it, without a line end.
func (r *csvReader) parseRow(cells []string, isLast bool) error {
	parsed := newRow()
	for i, cell := range cells[:min(len(cells), len(r.columns))] {
		if err := r.parseCell(&parsed, r.columns[i], cell); err != nil {
			return fmt.Errorf("%s of %s: %w", r.columns[i], record.Excerpt(cells[0]), err)
		}
	}
	isMeasured := parsed.outcome == suite.Measured // other rows end after their message
	switch {
	case isMeasured && isLast && len(cells) < len(r.columns):
		return errors.New("the input is cut off inside a row")
	case isMeasured && len(cells) != len(r.columns):
		return fmt.Errorf("the row has %d cells where the header has %d", len(cells), len(r.columns))
	case isMeasured && isLast && cells[len(cells)-1] != "":
		r.ctx.Warn("the last row has no line end, so its %s may be cut off", r.columns[len(cells)-1])
	}
	return r.add(parsed)
}

func (r *csvReader) parseCell(parsed *row, column, cell string) error {
	if cell == "" {
		return nil
	}
	var err error
	switch column {
	case keyName:
		parsed.name = cell
	case keyIterations:
		parsed.iterations, err = r.numberIn(cell)
	case keyRealTime:
		parsed.realTime, err = r.numberIn(cell)
	case keyCPUTime:
		parsed.cpuTime, err = r.numberIn(cell)
	case keyTimeUnit:
		parsed.timeUnit = cell
	case keyLabel, "":
	case keyError:
		if strings.EqualFold(cell, "true") {
			parsed.outcome = suite.Failed
		} else if parsed.iterations == 0 {
			parsed.outcome = suite.Skipped
		}
	case keyMessage:
		parsed.reason = cell
	default:
		var value float64
		value, err = r.numberIn(cell)
		parsed.addCounter(column, value)
	}
	return err
}

// numberIn reads a number as C++ prints it, or with the decimal comma of a spreadsheet.
func (r *csvReader) numberIn(cell string) (float64, error) {
	unsigned := strings.TrimPrefix(cell, "-")
	if unsigned == "nan" || unsigned == "inf" { // neither gives a count
		return math.NaN(), nil
	}
	mark := r.ctx.Decimal
	if mark == 0 && r.separator != ',' {
		mark = number.Mark(cell)
	}
	isAmbiguous := mark == 0 && strings.Contains(cell, ",")
	if mark == ',' || isAmbiguous {
		value, err := number.Parse(cell, mark)
		if err != nil {
			return 0, fmt.Errorf("%s %w", record.Excerpt(cell), err)
		}
		return value, nil
	}
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return 0, fmt.Errorf("%s %w", record.Excerpt(cell), number.ErrSyntax)
	}
	return value, nil
}
