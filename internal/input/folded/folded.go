// Package folded reads folded stacks, as stackcollapse-perf.pl, async-profiler and py-spy write them.
//
// Each line is "root;…;leaf COUNT". The count follows the last space, since names
// may hold spaces. It is taken for a number of samples, unless the counts are fractions or too large.
package folded

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/profile"
)

const (
	separator = ';'
	// maxCount keeps sums and squares finite.
	maxCount = 1 << 64
	// enoughLines is how many stacks show the format, so that a fault further on is reported with its line.
	enoughLines = 3
)

// Judge matches text that starts with stacks and their counts, if some stack has more than one frame.
func Judge(head format.Head, ctx *record.Context) format.Match {
	if !head.Chosen && (head.ToBeat >= format.Likely || !hasStacks(head.Text, ctx)) {
		return format.Match{}
	}
	if !head.Chosen && hasTwoCounts(head.Text) {
		return format.Match{Confidence: format.Likely, Refusal: errTwoCounts}
	}
	return format.Match{Confidence: format.Likely, Open: read, HasCalls: true}
}

var errTwoCounts = errors.New("each stack has two counts, as difffolded.pl writes them; " +
	"give the two profiles to metricc diff, or use --input folded if the names end in numbers")

func hasStacks(head string, ctx *record.Context) bool {
	lines := 0
	hasCalls := false
	for line := range text.Lines(head) {
		if line[0] == '#' || isBareCount(line) {
			continue
		}
		stack, _, ok := cutCount([]byte(line))
		if !ok {
			isCutOff := lines > 0 && strings.HasSuffix(head, line)
			return hasCalls && (lines >= enoughLines || isCutOff)
		}
		leaf := stack[bytes.LastIndexByte(stack, separator)+1:]
		// In a table with semicolons, "1 234" is a number.
		isTableRow := len(bytes.Trim(leaf, "0123456789., ")) == 0 || ctx.Knows(string(stack))
		if isTableRow && lines < enoughLines {
			return false
		}
		lines++
		hasCalls = hasCalls || len(leaf) < len(stack)
	}
	return hasCalls
}

// isBareCount reports whether a line without its spaces has only a count. py-spy writes that for an empty stack.
func isBareCount(line string) bool { return strings.Trim(line, "0123456789") == "" }

func hasTwoCounts(head string) bool {
	for line := range text.Lines(head) {
		stack, _, _ := cutCount([]byte(line))
		_, _, hasSecond := cutCount(stack)
		if line[0] != '#' && !hasSecond {
			return false
		}
	}
	return true
}

// cutCount splits a line that has no space around it.
func cutCount(line []byte) (stack []byte, count float64, ok bool) {
	space := bytes.LastIndexAny(line, " \t")
	digits := line[space+1:]
	if space < 0 || len(bytes.Trim(digits, "0123456789.e+")) > 0 {
		return nil, 0, false
	}
	count, err := strconv.ParseFloat(string(digits), 64)
	return bytes.TrimSpace(line[:space]), count, err == nil && count < maxCount
}

// A parser sums the lines by their stacks.
type parser struct {
	names      profile.Names
	stacks     *profile.StackSet
	sites      map[string]profile.SiteID // by function
	sample     profile.Sample            // memory for one line
	keepsCalls bool
	counts     countSurvey
	symbols    profile.SymbolCheck
}

func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	request := ctx.ProfileRequest()
	p := &parser{
		stacks:     profile.NewStackSet(request),
		sites:      map[string]profile.SiteID{},
		keepsCalls: request.KeepsCalls(),
	}
	strays := straySurvey{lineOf: map[string]int{}}
	isCutOff := false
	err := input.Each(func(raw []byte) error {
		line := bytes.TrimSpace(raw)
		if len(line) == 0 || line[0] == '#' {
			return nil
		}
		if raw[0] == ' ' && isBareCount(string(line)) {
			line = append([]byte(profile.Unknown+" "), line...)
		}
		stack, count, ok := cutCount(line)
		switch {
		case ok:
			strays.add(stack, input.Line)
			return p.add(stack, count)
		case input.Unended && len(p.sites) > 0:
			isCutOff = true
			return nil
		}
		return fmt.Errorf("%s is not a folded stack, which ends in a space and a count", record.Excerpt(line))
	})
	if err != nil {
		return nil, err
	}
	strays.report(ctx.Warn)
	period := p.counts.period(ctx.Warn)
	model := &profile.Profile{
		Names:  &p.names,
		Events: []profile.Event{{Name: profile.SamplesEvent, CountsSamples: period > 0, Period: period}},
		Costs:  p.stacks,
		Labels: []string{label.Function},
	}
	if isCutOff {
		model.Notes = ctx.CutOff(profile.CutInsideLine, len(model.Events))
	}
	p.symbols.Report(ctx.Warn, "install debug symbols or build without stripping, and record again")
	return record.OfProfile(model, ctx)
}

func (p *parser) add(stack []byte, count float64) error {
	p.counts.add(count)
	p.sample.Frames = p.sample.Frames[:0]
	for len(stack) > 0 {
		var function []byte
		stack, function = cutLastFrame(stack)
		if len(function) == 0 {
			continue
		}
		isLeaf := len(p.sample.Frames) == 0
		if isLeaf {
			p.symbols.Add(count, string(function) != profile.Unknown, "")
		}
		if err := p.addFrame(function); err != nil {
			return err
		}
		if !p.keepsCalls {
			break
		}
	}
	if len(p.sample.Frames) == 0 {
		return errors.New("the stack names no function")
	}
	p.sample.Cost = append(p.sample.Cost[:0], profile.TallyOf(count, count))
	return p.stacks.Add(&p.sample)
}

func cutLastFrame(stack []byte) (callers, function []byte) {
	at := bytes.LastIndexByte(stack, separator)
	return stack[:max(at, 0)], bytes.TrimSpace(stack[at+1:])
}

func (p *parser) addFrame(function []byte) error {
	id, ok := p.sites[string(function)]
	if !ok {
		name := p.names.Intern(function)
		var err error
		id, err = p.stacks.Site(profile.Site{Function: name})
		if err != nil {
			return err
		}
		p.sites[p.names.Text(name)] = id
	}
	p.sample.Frames = append(p.sample.Frames, id)
	return nil
}
