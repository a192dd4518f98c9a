package gobench

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/input/text"
)

// A testEvent is a line of go test -json. One line of the plain output may be spread over several.
type testEvent struct {
	Action  string
	Package string
	Output  string
}

// parseTestEvent reads the event that a line has, perhaps after the prefix of a log.
func parseTestEvent(line string) (testEvent, bool) {
	if !strings.Contains(line, `"Action":`) {
		return testEvent{}, false
	}
	start := strings.Index(line, `{"`)
	if start < 0 {
		return testEvent{}, false
	}
	var e testEvent
	err := json.Unmarshal([]byte(line[start:]), &e)
	return e, err == nil && e.Action != ""
}

// read reads a record for each result.
func read(input *text.Reader, ctx *record.Context, prefix suite.Prefix) (*record.Source, error) {
	p := newParser(ctx)
	events := &eventJoiner{parser: p, unended: map[string]string{}}
	err := input.Each(func(raw []byte) error {
		p.line = input.Line
		line := prefix.Strip(string(raw))
		if e, ok := parseTestEvent(line); ok {
			return events.add(e)
		}
		if input.Unended {
			return p.parseLastLine(line)
		}
		return p.parseLine(line)
	})
	if err != nil {
		return nil, err
	}
	if err := events.flush(); err != nil {
		return nil, err
	}
	if err := p.endInput(); err != nil {
		return nil, err
	}
	source, err := p.builder.Finish(p.labels(), p.setup())
	if err != nil {
		return nil, err
	}
	source.Facts.Suite.LacksEnd = p.lacksEnd
	return source, nil
}

// An eventJoiner turns events into the lines of the plain output.
type eventJoiner struct {
	parser  *parser
	unended map[string]string // the start of a line, for each package
}

func (j *eventJoiner) add(e testEvent) error {
	output := j.unended[e.Package] + e.Output
	delete(j.unended, e.Package)
	for line := range strings.Lines(output) {
		if !strings.HasSuffix(line, "\n") && len(line) < maxResultLine {
			j.unended[e.Package] = line
			break
		}
		if err := j.parser.parseLine(strings.TrimRight(line, "\r\n")); err != nil {
			return err
		}
	}
	return nil
}

// flush passes on the lines that the input ended in.
func (j *eventJoiner) flush() error {
	for _, pkg := range slices.Sorted(maps.Keys(j.unended)) {
		if err := j.parser.parseLastLine(j.unended[pkg]); err != nil {
			return err
		}
	}
	return nil
}
