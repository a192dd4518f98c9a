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
	"bytes"
	"strings"
	"unicode"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

const (
	// maxPreamble is how many other lines may come before the first frame.
	maxPreamble = 20
	// enoughFrames is how many frames show the format, so that a fault further on is reported with its line.
	enoughFrames = 3
)

// Judge matches text that has samples with their frames. If it has other text after
// them, they may be a measured program's output, so a format that finds counts there wins.
func Judge(head format.Head, _ *record.Context) format.Match {
	match := format.Match{Open: read, HasCalls: true}
	s := surveyOf(head.Text)
	switch {
	case head.Chosen, s.withObjects > 0 && !s.hasOtherText:
		match.Confidence = format.Certain
	case s.frames > 0 && !s.hasOtherText:
		match.Confidence = format.Grammar
	case s.frames >= enoughFrames:
		match.Confidence = format.Likely
	}
	return match
}

// A survey describes the head up to the first line after a sample that perf script would not write.
type survey struct {
	frames       int // that have a symbol, and an object or an address in perf's columns
	withObjects  int
	hasOtherText bool
}

func surveyOf(head string) survey {
	var s survey
	preamble := 0
	inSamples := false
	for raw := range strings.Lines(head) {
		l := classify([]byte(strings.TrimRight(raw, "\r\n")))
		inSamples = inSamples || l.kind == sampleLine
		switch {
		case l.kind == blankLine || l.kind == commentLine || l.kind == recordLine:
		case !inSamples:
			preamble++
		case l.kind == otherLine:
			s.hasOtherText = strings.HasSuffix(raw, "\n") // a last line without its end may be cut off
			return s
		case endsInObject(&l):
			s.frames++
			s.withObjects++
		case l.frame.isPadded && bytes.ContainsFunc(l.frame.text, unicode.IsLetter):
			s.frames++
		default: // a long table may have lines that look like samples, but have no frames
			preamble++
		}
		if s.frames == 0 && preamble > maxPreamble {
			break
		}
	}
	return s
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
