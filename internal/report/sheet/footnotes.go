package sheet

import (
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/phrase"
)

// maxFootnotes keeps a long series, whose notes may name its samples, in constant memory.
const maxFootnotes = 60

const overflowNote = "further caveats, which --format json has"

// overflowKey is the key of overflowNote. The key of any other footnote is its message, except on multiplexing.
const overflowKey = ""

// footnote sets the message of a footnote, and returns its number. Numbers are given in the order of first use.
func (s *Sheet) footnote(key, message string) int {
	if s.noteNumbers[key] == 0 && len(s.Notes) >= maxFootnotes {
		key = overflowKey
		message = overflowNote
	}
	if s.noteNumbers == nil {
		s.noteNumbers = map[string]int{}
	}
	number := s.noteNumbers[key]
	if number == 0 {
		s.Notes = append(s.Notes, "")
		number = len(s.Notes)
		s.noteNumbers[key] = number
	}
	s.Notes[number-1] = phrase.OneLine(message)
	return number
}

// noteFootnotes returns the number of a footnote for each note.
func (s *Sheet) noteFootnotes(notes []catalog.Note) []int {
	var numbers []int
	for _, n := range notes {
		numbers = append(numbers, s.footnote(n.Message, n.Message))
	}
	return numbers
}

// resultFootnotes returns the numbers of the footnotes for a result's notes and coverage.
func (s *Sheet) resultFootnotes(result *catalog.Result) []int {
	numbers := s.noteFootnotes(result.Notes)
	if result.Coverage < 1 && result.Status == catalog.OK {
		numbers = append(numbers, s.coverageFootnote(result.Coverage))
	}
	return numbers
}

// Marks refers to footnotes, as in "[1,2]". It is "" for none.
func Marks(numbers []int) string {
	if len(numbers) == 0 {
		return ""
	}
	numbers = slices.Sorted(slices.Values(numbers))
	var texts []string
	for _, number := range slices.Compact(numbers) {
		texts = append(texts, strconv.Itoa(number))
	}
	return "[" + strings.Join(texts, ",") + "]"
}

// spaced joins two texts with a space, unless one of them is empty.
func spaced(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " " + second
}
