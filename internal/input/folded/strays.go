package folded

import (
	"bytes"

	"example.com/metricc.git/internal/input/record"
)

// A straySurvey finds lines of other text that end in a number, such as "exit status 1". Each is a valid stack
// of one frame, and so is "Web Content 5" from a thread of that name. But a thread is the root of other stacks too.
type straySurvey struct {
	lineOf map[string]int // by each root that is several words: the line where it stands alone, or 0 if it has callees
}

func (s *straySurvey) add(stack []byte, line int) {
	root, _, hasCallees := bytes.Cut(stack, []byte{separator})
	isWords := bytes.Contains(root, []byte(" ")) && !bytes.ContainsAny(root, "([<")
	if !isWords {
		return
	}
	_, isKnown := s.lineOf[string(root)]
	switch {
	case hasCallees:
		s.lineOf[string(root)] = 0
	case !isKnown:
		s.lineOf[string(root)] = line
	}
}

// report warns of the first such line.
func (s *straySurvey) report(warn func(format string, args ...any)) {
	var first string
	for root, line := range s.lineOf {
		if line > 0 && (first == "" || line < s.lineOf[first]) {
			first = root
		}
	}
	if first != "" {
		warn("line %d is counted as the function %s, but looks like other text; if it is, remove it",
			s.lineOf[first], record.Excerpt(first))
	}
}
