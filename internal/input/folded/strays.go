package folded

import (
	"bytes"

	"example.com/metricc.git/internal/input/record"
)

// A straySurvey finds lines of other text that end in a number, such as "exit status 1". Each is a valid stack
// of one frame, and so is "Web Content 5" from a thread of that name. But a thread is the root of other stacks too.
type straySurvey struct {
	// lineOf has each root frame that is several words, with the first line where it stands alone, or notStray.
	lineOf map[string]int
}

// notStray marks a root that has callees in some stack.
const notStray = 0

func (s *straySurvey) add(stack []byte, line int) {
	root, _, hasCallees := bytes.Cut(stack, []byte{separator})
	hasSpace := bytes.Contains(root, []byte(" "))
	looksLikeCode := bytes.ContainsAny(root, "([<") // as does "run (a.py:3)"
	if !hasSpace || looksLikeCode {
		return
	}
	_, isKnown := s.lineOf[string(root)]
	switch {
	case hasCallees:
		s.lineOf[string(root)] = notStray
	case !isKnown:
		s.lineOf[string(root)] = line
	}
}

// report warns of the first line of other text, if there is one.
func (s *straySurvey) report(warn func(format string, args ...any)) {
	var first string
	for root, line := range s.lineOf {
		if line != notStray && (first == "" || line < s.lineOf[first]) {
			first = root
		}
	}
	if first != "" {
		warn("line %d is counted as the function %s, but looks like other text; if it is, remove it",
			s.lineOf[first], record.Excerpt(first))
	}
}
