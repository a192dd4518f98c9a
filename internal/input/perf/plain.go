package perf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
)

// plain parses perf's text:
//
//	[time] [place [cpus]] value [unit] event [cgroup] [# metric] [( +- x% )] [(y%)]
//
// The measured program may write to the same file. So if there are banners, a
// line is a row if it is between a banner and its footer, or has a time. Other
// lines that look like rows are held back until something shows that they are perf's.
// Without banners, a row must have a metric or name something like an event.
type plain struct {
	*record.Context
	hasBanners   bool
	inBlock      bool // between a banner and its footer
	hasRows      bool
	hasCoverage  bool // below 100%, in some row
	hasVariance  bool // in some row
	hasModifiers bool // in the name of some event

	above      lineAbove
	unfinished string // a line that the next one may complete, or ""
	strays     []row  // outside any block
}

func (*plain) isStrict() bool { return false }

func (p *plain) parse(line string, to sink) error {
	if p.unfinished != "" {
		start := p.unfinished
		p.unfinished = ""
		if p.completes(start, line) {
			return p.parse(start+" "+strings.TrimSpace(line), to)
		}
		if err := p.parseLine(start, to); err != nil {
			return err
		}
	}
	if p.isUnfinished(line) {
		p.unfinished = strings.TrimRight(line, " \t")
		return nil
	}
	return p.parseLine(line, to)
}

func (p *plain) finish(to sink) error {
	start := p.unfinished
	p.unfinished = ""
	if err := p.parseLine(start, to); err != nil {
		return err
	}
	p.inBlock = false
	return p.settleStrays(to)
}

// parseLine reads a line that needs nothing from the next.
func (p *plain) parseLine(line string, to sink) error {
	above := p.above
	p.above = lineAbove{}
	if strings.Contains(line, banner) {
		return p.parseBanner(line, to)
	}
	r := row{running: allTheTime}
	figures := cutPercentages(line, &r)
	figures, comment, commented := cutComment(figures)
	event, seconds, isFooter := cutFooter(figures)
	if isFooter {
		return p.parseFooter(event, seconds, to)
	}

	// An event's percentages follow its last metric, which may be on a line of
	// its own. Those after a top-down metric belong to no one event.
	rest := cutPlace(strings.TrimSpace(figures), &r)
	switch {
	case rest == "" && commented && above.isOfRow:
		p.above = lineAbove{isOfRow: true, text: line, comment: comment, isTopDown: strings.Contains(comment, "tma_")}
		return p.amendRow(r, to)
	case parseCount(rest, &r) || parseThread(rest, &r):
		r.metric.value, r.metric.label = cutWord(comment)
		return p.takeRow(r, lineAbove{isOfRow: true, text: line, comment: comment}, commented, to)
	case !commented && r.stamp == "" && p.isRestOf(above, line, rest):
		p.above = above.joined(line, rest)
		return p.amendRow(r, to)
	case rest == "":
		return nil
	}
	return p.checkOtherText(rest, p.inBlock || r.stamp != "")
}

// parseBanner reads a line such as "Performance counter stats for 'ls' (3 runs):".
func (p *plain) parseBanner(line string, to sink) error {
	if err := p.settleStrays(to); err != nil {
		return err
	}
	p.inBlock = true
	p.hasBanners = true
	to.startRun(runsIn(line))
	return nil
}

// runsIn returns the number of runs at the end of a banner, or 0.
func runsIn(line string) int {
	before, hasRuns := strings.CutSuffix(strings.TrimRight(line, ": \t"), " runs)")
	if !hasRuns {
		return 0
	}
	runs, _ := strconv.Atoi(before[strings.LastIndexByte(before, '(')+1:])
	return max(runs, 0)
}

// takeRow passes on a line that has the form of a row, if it is perf's.
func (p *plain) takeRow(r row, line lineAbove, hasMetric bool, to sink) error {
	expected := p.inBlock || r.stamp != ""
	if !expected && !hasMetric && !p.looksLikeEvent(r.event) {
		return nil
	}
	p.above = line
	if !expected && p.hasBanners {
		if len(p.strays) < record.MaxColumns {
			p.strays = append(p.strays, r)
		}
		return nil
	}
	p.hasRows = true
	p.notePercentages(&r)
	p.hasModifiers = p.hasModifiers || strings.Contains(r.event, ":")
	return to.addRow(r)
}

func (p *plain) notePercentages(r *row) {
	p.hasCoverage = p.hasCoverage || r.running < allTheTime
	p.hasVariance = p.hasVariance || r.variance > 0
}

// amendRow gives the percentages in from to the last row.
func (p *plain) amendRow(from row, to sink) error {
	if p.above.isTopDown || !from.hasPercentages() {
		return nil
	}
	p.notePercentages(&from)
	if len(p.strays) > 0 {
		p.strays[len(p.strays)-1].amend(from.variance, from.running)
		return nil
	}
	return to.amendRow(from.variance, from.running)
}

// settleStrays keeps the rows that have neither a banner nor a footer only if one has marks that perf adds.
func (p *plain) settleStrays(to sink) error {
	isPerfs := func(r row) bool { return r.isAnnotated() && p.looksLikeEvent(r.event) }
	if !slices.ContainsFunc(p.strays, isPerfs) {
		p.strays = nil
		return nil
	}
	return p.passStrays(to)
}

func (p *plain) passStrays(to sink) error {
	strays := p.strays
	p.strays = nil
	for _, r := range strays {
		if err := to.addRow(r); err != nil {
			return err
		}
	}
	return nil
}

// checkOtherText returns an error if a line that is not a row should have been one.
func (p *plain) checkOtherText(line string, expected bool) error {
	onlyNumbers := strings.Trim(line, "0123456789.,% \t") == ""
	if onlyNumbers && p.inBlock && !p.hasRows { // as from --metric-only
		return errNoCounts
	}
	words := strings.Fields(line)
	hasRowLength := expected && len(words) <= 3 || !p.hasBanners && len(words) == 2
	endsInEvent := hasRowLength && p.Knows(eventname.Split(words[len(words)-1]).Event)
	isTableOfRuns := containsAny(line, "(+", "(-") // from --table
	startsWithCount := p.inBlock && startsWithDigit(line) && !isTableOfRuns
	if endsInEvent || startsWithCount {
		return fmt.Errorf("%s is not a count and an event", record.Excerpt(strings.Join(words, " ")))
	}
	return nil
}

func (p *plain) looksLikeEvent(event string) bool { return looksLikeEvent(p.Context, event) }

// looksLikeEvent reports whether a word is a known event, a raw code, or several words joined as in an event's name.
func looksLikeEvent(ctx *record.Context, event string) bool {
	name := eventname.Split(event).Event
	_, isRaw := eventname.RawCode(name)
	if isRaw || isKnown(ctx, name) || name == "branches" {
		return true
	}
	isCompound := strings.ContainsAny(strings.Trim(name, "-_./:"), "-_./")
	return isCompound && !strings.ContainsAny(name[:1], `0123456789/.("'`) // not a date, a path or a quotation
}

// isKnown reports whether the catalog has an event, or it is one that nearly every run of perf counts.
func isKnown(ctx *record.Context, event string) bool {
	return ctx.Knows(event) || event == "cycles" || event == "instructions"
}

// cutComment splits a line at the # that starts a metric.
func cutComment(line string) (before, comment string, found bool) {
	comment, found = strings.CutPrefix(line, "#")
	if !found {
		before, comment, found = strings.Cut(line, " #")
	}
	return before, strings.TrimSpace(comment), found
}

// cutPercentages moves the variance and then the coverage from the end of a line into r.
// They look like "( +- 1.00% )", and "(50.00%)", "[50.00%]" or "(scaled from 50.00%)".
func cutPercentages(line string, r *row) string {
	hasCoverage := false
	for {
		line = strings.TrimRight(line, " \t")
		isClosed := strings.HasSuffix(line, ")") || strings.HasSuffix(line, "]")
		if !isClosed {
			return line
		}
		open := strings.LastIndexAny(line, "([")
		if open < 0 {
			return line
		}
		text := strings.TrimSpace(line[open+1 : len(line)-1])
		text, isPercent := strings.CutSuffix(text, "%")
		text = strings.TrimPrefix(text, "scaled from ")
		text, isVariance := strings.CutPrefix(text, "+-")
		text = strings.TrimSpace(text)
		percent, ok := decimal(text)
		switch {
		case !isPercent || !ok:
			return line
		case isVariance:
			r.variance = percent
		case hasCoverage || isPartOfComment(line[:open], text):
			return line
		default:
			r.running = percent
			hasCoverage = true
		}
		line = line[:open]
	}
}

// isPartOfComment reports whether a percentage in brackets belongs to the words before it.
// perf gives a coverage two decimals, and sets it off by two spaces or more.
func isPartOfComment(before, percent string) bool {
	return decimals(percent) != 2 && strings.Contains(before, "#") && !strings.HasSuffix(before, "  ")
}

// cutFooter splits a line such as "1.5 +- 0.1 seconds time elapsed" into the event that it gives and its figures.
func cutFooter(line string) (event, figures string, isFooter bool) {
	figures, what, _ := strings.Cut(line, " seconds ")
	switch strings.TrimSpace(what) {
	case "time elapsed":
		return eventname.WallTime, figures, true
	case "user":
		return eventname.UserTime, figures, true
	case "sys":
		return eventname.SystemTime, figures, true
	}
	return "", "", false
}

func (p *plain) parseFooter(event, figures string, to sink) error {
	p.inBlock = false
	mean, spread, _ := strings.Cut(figures, "+-")
	mean = strings.TrimSpace(mean)
	seconds, ok := decimal(mean)
	if !ok {
		return fmt.Errorf("the time %s is not a number", record.Excerpt(mean))
	}
	if event == eventname.WallTime { // the rows above it are a run that has lost its banner
		if err := p.passStrays(to); err != nil {
			return err
		}
	}
	stdErr, _ := decimal(strings.TrimSpace(spread)) // only -r gives one
	to.setFooter(event, record.Cell{Count: seconds, Coverage: 1, StdErr: stdErr})
	return nil
}
