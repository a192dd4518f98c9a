package callgrind

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/profile"
)

// safeDigits is how many decimal digits always fit in an int64.
const safeDigits = 18

// parseCosts reads a line of positions and costs.
func (p *parser) parseCosts(line []byte) error {
	if p.columns == nil {
		return errors.New(`a cost comes before the "events:" line`)
	}
	p.check.hasCosts = true
	p.check.inHeader = false
	for i := range p.positions {
		var err error
		line, err = p.readPosition(line, i)
		if err != nil {
			return err
		}
	}
	costs, err := p.readCosts(line)
	switch {
	case err != nil:
		return err
	case p.inCall:
		return p.addCall(costs)
	case len(costs) == 0 && p.keepsLines: // the line after a jump must not make a row
		return nil
	}
	return p.addSelf(costs)
}

// addSelf adds costs to those of the current site.
func (p *parser) addSelf(costs []int64) error {
	if p.self == nil || p.keepsLines {
		p.self = p.graph.Self(p.currentSite(), len(p.events))
		if err := record.CheckSize(p.graph.Size(), len(p.events)); err != nil {
			return err
		}
	}
	self := p.self
	for i, cost := range costs {
		sum := p.check.sums[i] + cost
		overflowed := (sum < p.check.sums[i]) != (cost < 0)
		if overflowed {
			return errors.New("the costs add up to more than a signed 64-bit integer holds")
		}
		self[p.columns[i]] += cost
		p.check.sums[i] = sum
	}
	return nil
}

func (p *parser) currentSite() profile.Site {
	at := p.here
	if p.lineField >= 0 {
		at.Line = p.positions[p.lineField]
	}
	return at
}

// addCall takes the costs that follow a "calls=" line. They are kept only if they are wanted.
func (p *parser) addCall(costs []int64) error {
	// The callee's file and object default to the caller's, and last for one call.
	callee := p.callee
	statesHome := callee.Home != 0
	if !statesHome {
		callee.Home = p.here.File
	}
	if callee.Object == 0 {
		callee.Object = p.here.Object
	}
	p.callee.Home = 0
	p.callee.Object = 0
	p.inCall = false
	if !p.keepsCalls {
		return nil
	}

	sums := p.graph.Call(p.currentSite(), callee, statesHome, len(p.events))
	for i, cost := range costs {
		sums[p.columns[i]] += cost
	}
	return record.CheckSize(p.graph.Size(), len(p.events))
}

// readPosition reads position i, and returns the rest of the line. "*" repeats the last one, and a sign adds to it.
func (p *parser) readPosition(line []byte, i int) ([]byte, error) {
	line = skipSpace(line)
	switch {
	case len(line) == 0:
		return nil, fmt.Errorf(`the line has %s, but the "positions:" line names %d`,
			phrase.Count(i, "position"), len(p.positions))
	case line[0] == '*':
		return line[1:], nil
	}
	v, rest, ok := readNumber(line)
	if !ok {
		return nil, notNumber(line)
	}
	if line[0] == '+' || line[0] == '-' {
		v += p.positions[i]
	}
	p.positions[i] = v
	return rest, nil
}

// readCosts reads the numbers of a line. They are valid until the next call.
// Most of a profile is read here, so plain digits are converted in place.
func (p *parser) readCosts(line []byte) ([]int64, error) {
	costs := p.costs[:0]
	for i := 0; i < len(line); i++ {
		start := i
		var cost int64
		for ; i < len(line) && isDigit(line[i]); i++ {
			cost = 10*cost + int64(line[i]-'0')
		}
		if i == start && isSpace(line[i]) {
			continue
		}
		isPlain := i-start <= safeDigits && (i == len(line) || line[i] == ' ')
		if !isPlain {
			word := line[start:]
			v, rest, ok := readNumber(word)
			wrapped := v < 0 && word[0] != '-'
			if !ok || wrapped {
				return nil, notNumber(word)
			}
			cost = v
			i = len(line) - len(rest)
		}
		costs = append(costs, cost)
	}
	p.costs = costs
	if p.columns != nil && len(costs) > len(p.columns) {
		return nil, fmt.Errorf("the line has %d costs for %s", len(costs), phrase.Count(len(p.columns), "event"))
	}
	return costs, nil
}

func notNumber(line []byte) error {
	word, _, _ := bytes.Cut(line, []byte(" "))
	return fmt.Errorf("%s is not a whole number that fits in a signed 64-bit integer", record.Excerpt(word))
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// startsCosts reports whether a line that starts with c has positions and costs.
func startsCosts(c byte) bool { return isDigit(c) || c == '+' || c == '-' || c == '*' }

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func skipSpace(line []byte) []byte {
	for len(line) > 0 && isSpace(line[0]) {
		line = line[1:]
	}
	return line
}

// readNumber reads the number at the start of a line that is not empty.
func readNumber(line []byte) (v int64, rest []byte, ok bool) {
	start := 0
	if line[0] == '+' || line[0] == '-' {
		start = 1
	}
	end := start
	for ; end < len(line) && isDigit(line[end]); end++ {
		v = 10*v + int64(line[end]-'0')
	}
	isPlain := end > start && end <= safeDigits && (end == len(line) || line[end] == ' ')
	if isPlain {
		if line[0] == '-' {
			v = -v
		}
		return v, line[end:], true
	}

	for end < len(line) && !isSpace(line[end]) {
		end++
	}
	v, ok = parseWord(string(line[:end]))
	return v, line[end:], ok
}

// parseWord reads a decimal or hexadecimal number of any length. An address may take all 64 bits, and then wraps.
func parseWord(word string) (int64, bool) {
	if word == "." { // Cachegrind's old spelling of 0
		return 0, true
	}
	word, negative := strings.CutPrefix(strings.TrimPrefix(word, "+"), "-")
	digits, isHex := strings.CutPrefix(word, "0x")
	base := 10
	if isHex {
		base = 16
	}
	size, err := strconv.ParseUint(digits, base, 64)
	if negative {
		return -int64(size), err == nil && size <= math.MaxInt64
	}
	return int64(size), err == nil
}
