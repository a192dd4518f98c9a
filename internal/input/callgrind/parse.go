package callgrind

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/profile"
)

const (
	// xdebugRule starts the line that Xdebug writes between appended profiles.
	xdebugRule = "===="
	// firstComment starts a file, and each of several that were joined.
	firstComment = "# callgrind format"
)

// A parser goes through the lines once, and keeps only sums.
type parser struct {
	*record.Context
	graph      *profile.Graph
	keepsLines bool
	keepsCalls bool

	events   []string // the recorded ones, of all parts
	listings [][]int  // the events of each part
	formulas []formula

	texts                     *profile.Names
	functions, files, objects names

	here   profile.Site // its Line is in positions
	callee profile.Site
	inCall bool    // the next costs are those of a call
	self   []int64 // where costs go, or nil if that must be looked up

	columns   []int   // the event of each cost in a line
	positions []int64 // of the last line of costs, as the next may be relative to them
	lineField int     // which of the positions is the line, or -1
	costs     []int64 // memory for one line

	check  totalsCheck
	caches simulatedCaches
}

func newParser(ctx *record.Context) *parser {
	request := ctx.ProfileRequest()
	texts := &profile.Names{}
	return &parser{
		Context:    ctx,
		graph:      profile.NewGraph(request.Detail()),
		keepsLines: request.Detail().Line,
		keepsCalls: request.KeepsCalls(),
		texts:      texts,
		functions:  newNames(texts),
		files:      newNames(texts),
		objects:    newNames(texts),
		here:       profile.Site{Part: texts.Intern([]byte("1"))},
		positions:  make([]int64, 1), // without a "positions:" line, there is only the line number
	}
}

func (p *parser) parseLine(line []byte) error {
	line = skipSpace(line)
	if len(line) == 0 {
		return nil
	}
	first := line[0]
	if startsCosts(first) {
		return p.parseCosts(line)
	}

	keyEnd := 0
	for keyEnd < len(line) && line[keyEnd] >= 'a' && line[keyEnd] <= 'z' {
		keyEnd++
	}
	switch {
	case first == '#':
		if string(line) == firstComment {
			p.check.startHeader()
		}
		return nil
	case p.inCall:
		return errors.New(`a "calls=" line must be followed by the cost of the call`)
	case bytes.HasPrefix(line, []byte(xdebugRule)):
		p.check.startHeader()
		return nil
	case keyEnd < len(line) && line[keyEnd] == '=':
		return p.parseContext(line[:keyEnd], line[keyEnd+1:])
	}
	key, value, found := strings.Cut(string(line), ":")
	if !found || strings.ContainsAny(key, " =") {
		return fmt.Errorf("%s is not a line of the Callgrind format", record.Excerpt(line))
	}
	return p.parseHeader(key, strings.TrimSpace(value))
}

// parseContext reads a "key=value" line, which says what the next costs belong to.
func (p *parser) parseContext(key, value []byte) error {
	var err error
	switch string(key) {
	case "fn":
		p.here.Function, err = p.functions.lookup(value)
		p.here.Home = p.here.File
		p.self = nil
	case "fl":
		p.here.File, err = p.files.lookup(value)
		if p.here.Function == 0 {
			p.here.Home = p.here.File
		}
		p.self = nil
	case "fi", "fe": // inlined code begins or ends
		p.here.File, err = p.files.lookup(value)
		p.self = nil
	case "ob":
		p.here.Object, err = p.objects.lookup(value)
		p.self = nil
	case "cfn":
		p.callee.Function, err = p.functions.lookup(value)
	case "cfi", "cfl":
		p.callee.Home, err = p.files.lookupOptional(value)
	case "cob":
		p.callee.Object, err = p.objects.lookupOptional(value)
	case "calls", "rcalls":
		p.inCall = true
	// Jumps have no cost, but the name of a target may define a number that later lines use.
	case "jfi":
		_, err = p.files.lookup(value)
	case "jfn":
		_, err = p.functions.lookup(value)
	case "jump", "jcnd":
	default:
		return fmt.Errorf("%s is not a key of the Callgrind format", record.Excerpt(string(key)+"="))
	}
	return err
}

// parseHeader reads a "key: value" line. It ignores keys that it does not know.
func (p *parser) parseHeader(key, value string) error {
	switch key {
	case "version", "creator", "pid", "cmd", "part", "thread":
		p.check.startHeader()
	}
	switch key {
	case "events":
		p.check.endPart()
		return p.setEvents(strings.Fields(value))
	case "event":
		return p.defineEvent(value)
	case "positions":
		fields := strings.Fields(value)
		p.positions = make([]int64, len(fields))
		p.lineField = slices.Index(fields, "line")
		p.check.otherTool = true
	case "part":
		p.here.Part = p.texts.Intern([]byte(value))
		p.self = nil
	case "thread":
		p.here.Thread = p.texts.Intern([]byte(value))
		p.self = nil
	case "creator":
		p.check.creator = value
		p.check.otherTool = true
	case "version":
		p.check.otherTool = true
	case "desc":
		p.check.described = true
		p.caches.describe(value)
	case "cmd":
		p.check.described = true
	case "summary", "totals":
		costs, err := p.readCosts([]byte(value))
		if err != nil {
			return err
		}
		p.check.compare(key, costs, p.columns, p.events)
	}
	return nil
}

// setEvents starts a part whose lines have costs for these events.
func (p *parser) setEvents(names []string) error {
	if len(names) == 0 {
		return errors.New(`the "events:" line names no event`)
	}
	p.columns = nil
	for _, name := range names {
		column := slices.Index(p.events, name)
		if column < 0 {
			column = len(p.events)
			p.events = append(p.events, name)
		}
		if slices.Contains(p.columns, column) {
			return fmt.Errorf("the event %s is listed twice", name)
		}
		if len(p.events) > profile.MaxEvents {
			return profile.ErrTooManyEvents
		}
		p.columns = append(p.columns, column)
	}
	p.listings = append(p.listings, p.columns)
	p.check.sums = make([]int64, len(names))
	p.self = nil
	return nil
}
