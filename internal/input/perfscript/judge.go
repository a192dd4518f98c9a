// Package perfscript reads the text of perf script, which has a line for each sample:
//
//	[COMM] [[PID/]TID] [[CPU]] [SECONDS:] [PERIOD] EVENT: [ADDRESS SYMBOL[+0xOFFSET] [(OBJECT)]]
//
// With stacks, the line ends after the event, and one indented frame follows on
// each line, leaf first. With the field srcline, an indented FILE:LINE follows each frame.
//
// The parser goes through the lines once, and adds each sample to a [profile.StackSet].
// It takes the text of a frame apart only the first time that it meets it.
package perfscript

import (
	"strings"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

const (
	// maxPreamble is how many lines of other text may come before the first sample.
	maxPreamble = 20
	// enoughFrames is how many frames show the format, so that a fault further on is reported with its line.
	enoughFrames = 3
)

// Judge matches text that has samples with their frames, and nothing else.
func Judge(head format.Head, _ *record.Context) format.Match {
	match := format.Match{Open: read, HasCalls: true}
	frames, hasOtherText := survey(head.Text)
	switch {
	case head.Chosen, frames > 0 && !hasOtherText:
		match.Confidence = format.Certain
	case frames >= enoughFrames: // if another format finds counts in the other text, the samples are a program's output
		match.Confidence = format.Likely
	}
	return match
}

// survey counts the frames up to the first line after a sample that perf script would not write.
func survey(head string) (frames int, hasOtherText bool) {
	preamble := 0
	inSamples := false
	for raw := range strings.Lines(head) {
		l := classify([]byte(strings.TrimRight(raw, "\r\n")))
		switch {
		case l.kind == blankLine || l.kind == commentLine || l.kind == recordLine:
		case l.kind == sampleLine:
			inSamples = true
			if l.frame.text != nil {
				frames++
			}
		case !inSamples:
			preamble++
			if preamble > maxPreamble {
				return 0, true
			}
		case l.kind == frameLine:
			frames++
		case l.kind == otherLine:
			isCutOff := !strings.HasSuffix(raw, "\n")
			return frames, !isCutOff
		}
	}
	return frames, false
}

func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	p := NewParser(ctx)
	if err := p.Parse(input); err != nil {
		return nil, err
	}
	model, err := p.Finish()
	if err != nil {
		return nil, err
	}
	return record.OfProfile(model, ctx)
}
