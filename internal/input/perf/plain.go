package perf

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/number"
)

const banner = "Performance counter stats for"

// plain parses perf's text:
//
//	[time] [place [cpus]] value [unit] event [cgroup] [# metric] [( +- x% )] [(y%)]
//
// The measured program writes to the same place. So if there are banners, rows
// count only between one and its footer, or with a time; in a paste that has
// none, only those that name something like an event.
type plain struct {
	*record.Context
	hasBanners bool
	inBlock    bool
	afterRow   bool
	hasRows    bool
}

func (p *plain) parse(line string, to sink) error {
	if strings.Contains(line, banner) {
		to.startRun()
		p.inBlock, p.hasBanners = true, true
		return nil
	}
	r := row{running: 100}
	line, comment, commented := strings.Cut(cutFigures(line, &r), " #")
	if strings.HasPrefix(line, "#") {
		line, commented = "", true
	}
	if isFooter, err := parseFooter(line, to); isFooter {
		p.inBlock = false
		return err
	}
	line = cutPlace(strings.TrimSpace(line), &r)
	inside := p.inBlock || r.stamp != ""
	if line == "" {
		if p.afterRow && commented && !strings.Contains(comment, "tma_") {
			to.amendRow(r.variance, r.running)
		}
		return nil
	}
	p.afterRow = parseCount(line, &r) || parseThread(line, &r)
	switch {
	case p.afterRow && (inside || !p.hasBanners && (commented || p.looksLikeEvent(r.event))):
		p.hasRows = true
		return to.addRow(r)
	case !p.afterRow && p.inBlock && !p.hasRows && strings.Trim(line, "0123456789.,% \t") == "":
		return errNoCounts
	case !p.afterRow && p.isBroken(line, inside):
		return fmt.Errorf("%s is not a count and an event", record.Excerpt(strings.Join(strings.Fields(line), " ")))
	}
	p.afterRow = false
	return nil
}

// isBroken tells a damaged row from other text.
func (p *plain) isBroken(line string, inside bool) bool {
	words := strings.Fields(line)
	if last := len(words) - 1; last <= 2 && (inside || !p.hasBanners && last == 1) && p.Knows(eventname.Split(words[last]).Event) {
		return true
	}
	isTableOfRuns := strings.Contains(line, "(+") || strings.Contains(line, "(-")
	return p.inBlock && number.Digits(line[:1]) && !isTableOfRuns
}

func (p *plain) looksLikeEvent(event string) bool {
	name := eventname.Split(event).Event
	_, raw := eventname.RawCode(name)
	return raw || p.Knows(name) || slices.Contains([]string{"cycles", "instructions", "branches"}, name) ||
		strings.ContainsAny(strings.Trim(name, "-_./:"), "-_./") && !strings.ContainsAny(name[:1], "0123456789/.(\"'")
}

// cutFigures removes the variance and the coverage from the end of a line.
func cutFigures(line string, r *row) string {
	for {
		line = strings.TrimRight(line, " \t")
		open := strings.LastIndexAny(line, "([")
		if open < 0 || !strings.HasSuffix(line, ")") && !strings.HasSuffix(line, "]") {
			return line
		}
		text, isPercent := strings.CutSuffix(strings.TrimSpace(line[open+1:len(line)-1]), "%")
		text, isVariance := strings.CutPrefix(strings.TrimPrefix(text, "scaled from "), "+-")
		v, ok := decimal(strings.TrimSpace(text))
		switch {
		case !isPercent || !ok:
			return line
		case isVariance:
			r.variance = v
		default:
			r.running = v
		}
		line = line[:open]
	}
}

func parseFooter(line string, to sink) (isFooter bool, err error) {
	figures, what, _ := strings.Cut(line, " seconds ")
	event := map[string]string{"time elapsed": eventname.WallTime, "user": "user_time", "sys": "system_time"}[strings.TrimSpace(what)]
	if event == "" {
		return false, nil
	}
	mean, spread, _ := strings.Cut(figures, "+-")
	seconds, ok := decimal(strings.TrimSpace(mean))
	if !ok {
		return true, fmt.Errorf("the time %s is not a number", record.Excerpt(strings.TrimSpace(mean)))
	}
	stdErr, _ := decimal(strings.TrimSpace(spread))
	to.setFooter(event, record.Cell{Count: seconds, Coverage: 1, StdErr: stdErr})
	return true, nil
}

// cutWord splits at ASCII spaces only: other spaces group digits.
func cutWord(text string) (word, rest string) {
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}

func cutPlace(line string, r *row) string {
	word, rest := cutWord(line)
	if isStamp(word) {
		r.stamp, line = word, rest
		word, rest = cutWord(line)
	}
	kind := placeKind(word)
	if kind == "" {
		return line
	}
	r.place = record.Label{Name: kind, Value: word}
	if cpus, after := cutWord(rest); kind != "cpu" && number.Digits(cpus) && (after == "" || after[0] == '<' || number.Digits(after[:1]) || strings.HasPrefix(after, "Topdown")) {
		return after
	}
	return rest
}

func parseThread(line string, r *row) bool {
	const longestName = 40 // the kernel allows 15 bytes, and then comes the ID
	for rest := line; rest != "" && len(line)-len(rest) < longestName && r.place.Name == ""; {
		var word string
		if word, rest = cutWord(rest); endsInTID(word) && parseCount(rest, r) {
			r.place = record.Label{Name: "thread", Value: strings.TrimSpace(line[:len(line)-len(rest)])}
			return true
		}
	}
	return false
}

// parseCount reads a row from its value on.
func parseCount(line string, r *row) bool {
	end := strings.IndexByte(line, '>') + 1
	if !isMarker(line[:end]) {
		end = valueEnd(line)
	}
	words := strings.Fields(line[end:])
	if r.value, r.unit = line[:end], ""; end == 0 || len(words) == 0 {
		return false
	}
	if len(words) > 1 && (isUnit(words[0]) || !strings.ContainsAny(words[0], "/-_.:") && strings.Count(words[1], "/") == 2 && words[1][0] != '/' && strings.HasSuffix(words[1], "/")) {
		r.unit, words = words[0], words[1:]
	}
	r.event, words = words[0], words[1:]
	if len(words) > 0 && strings.IndexAny(words[0], "[(") == 0 {
		r.event, words = r.event+" "+words[0], words[1:]
	}
	if r.cgroup = strings.Join(words, " "); len(words) > 1 || isUnit(r.event) || isValue(r.event) || r.event[0] == '(' {
		return false
	}
	var ok bool
	r.value, ok = ungroup(r.value, r.unit == "msec" || r.unit == "Joules" || strings.HasSuffix(r.event, "(msec)"))
	return ok
}

// valueEnd returns the length of the number at the start of line, which single spaces may group.
func valueEnd(line string) int {
	if line == "" || !number.Digits(line[:1]) {
		return 0
	}
	word, _ := cutWord(line)
	end := len(word)
	for end+4 < len(line) && line[end] == ' ' && number.Digits(line[end+1:end+4]) && strings.ContainsAny(line[end+4:end+5], " .,") {
		word, _ = cutWord(line[end+1:])
		end += 1 + len(word)
	}
	return end
}

// ungroup rewrites a number of any locale. perf prints 2 or 6 decimals, so 3
// digits after the last mark are a group, except in a unit that always has a fraction.
func ungroup(text string, scaled bool) (string, bool) {
	if isMarker(text) {
		return text, true
	}
	mark := byte('.')
	if last := strings.LastIndexAny(text, ".,"); last >= 0 {
		isFraction := len(text)-last != 4 || scaled || text[0] == '0'
		if (text[last] == ',') == isFraction {
			mark = ','
		}
	}
	if _, err := number.Parse(text, mark); err != nil || strings.ContainsAny(text, "eE") {
		return "", false
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == rune(mark):
			return '.'
		case r < '0' || r > '9':
			return -1
		}
		return r
	}, text), true
}
