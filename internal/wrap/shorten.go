package wrap

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const ellipsis = "…"

// head returns as much of the start of text as fits the columns, with the combining marks of its last character.
func head(text string, columns int) string {
	for i, r := range text {
		columns -= runeWidth(r)
		if columns < 0 {
			return text[:i]
		}
	}
	return text
}

// tail returns as much of the end of text as fits the columns. It does not start with a combining mark.
func tail(text string, columns int) string {
	start := len(text)
	for end := len(text); end > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:end])
		end -= size
		columns -= runeWidth(r)
		if columns < 0 {
			break
		}
		if runeWidth(r) > 0 {
			start = end
		}
	}
	return text[start:]
}

// Shorten makes a name fit the columns, of which there must be at least one. It takes out what is
// between brackets, the longest stretch first, and only then the middle of what is left.
func Shorten(name string, columns int) string {
	for {
		excess := Width(name) - columns
		if excess <= 0 {
			return name
		}
		start, end := longestBracketed(name)
		inside := name[start:end]
		if Width(inside) <= 1 {
			return withoutMiddle(name, columns)
		}
		name = name[:start] + head(inside, Width(inside)-excess-1) + ellipsis + name[end:]
	}
}

func withoutMiddle(name string, columns int) string {
	front := head(name, (columns-1)/2)
	back := tail(name, columns-1-Width(front))
	return strings.TrimSuffix(front, ellipsis) + ellipsis + strings.TrimPrefix(back, ellipsis)
}

// longestBracketed returns the bounds of the widest stretch inside a pair of outermost brackets, which may be empty.
func longestBracketed(name string) (start, end int) {
	depth := 0
	opened := 0
	widest := 0
	for i := range len(name) {
		isOperator := strings.HasSuffix(strings.TrimRight(name[:i], "<>-="), "operator") && name[i] != '('
		c := name[i]
		switch {
		case isOperator:
		case c == '<' || c == '(' || c == '[':
			if depth == 0 {
				opened = i + 1
			}
			depth++
		case (c == '>' || c == ')' || c == ']') && depth > 0:
			depth--
			if depth == 0 && Width(name[opened:i]) > widest {
				start = opened
				end = i
				widest = Width(name[start:end])
			}
		}
	}
	return start, end
}

// A Name is a text, and the number of columns that it may take.
type Name struct {
	Text    string
	Columns int
}

// A Shortener shortens the names of one column so that those that differ still do. The zero value is ready.
type Shortener struct {
	short  map[Name]string
	owners map[string]string // the text that each short form stands for
}

// maxRemembered keeps an endless table in constant memory. Names that far apart may look alike.
const maxRemembered = 50_000

// Add shortens further names. Those that were added before keep their short forms.
func (s *Shortener) Add(names []Name) {
	if s.short == nil || len(s.short) > maxRemembered {
		s.short = map[Name]string{}
		s.owners = map[string]string{}
	}
	var long []Name
	alike := map[string][]string{} // the texts that have one short form
	for _, name := range names {
		if _, ok := s.short[name]; ok {
			continue
		}
		short := Shorten(name.Text, name.Columns)
		s.short[name] = short
		if short == name.Text {
			s.owners[short] = short
		} else {
			long = append(long, name)
			alike[short] = append(alike[short], name.Text)
		}
	}
	for _, name := range long {
		rivals := alike[s.short[name]]
		if owner, ok := s.owners[s.short[name]]; ok {
			rivals = append(slices.Clip(rivals), owner)
		}
		s.settle(name, rivals)
	}
}

// Of returns the short form of a name that has been added.
func (s *Shortener) Of(name Name) string { return s.short[name] }

// settle gives a name a short form of its own. It shows where the name differs from its rivals, or else a number.
func (s *Shortener) settle(name Name, rivals []string) {
	form := s.short[name]
	at := firstDifference(name.Text, rivals)
	if at >= 0 {
		form = around(name, at)
	}
	unnumbered := form
	for n := 2; s.isTaken(form, name.Text); n++ {
		number := "#" + strconv.Itoa(n)
		form = withoutMiddle(unnumbered, max(name.Columns-len(number), 1)) + number
	}
	s.short[name] = form
	s.owners[form] = name.Text
}

func (s *Shortener) isTaken(form, text string) bool {
	owner, ok := s.owners[form]
	return ok && owner != text
}

// firstDifference returns the index at which text parts from the rival that is most like it, or -1 if all equal it.
func firstDifference(text string, rivals []string) int {
	latest := -1
	for _, rival := range rivals {
		if rival == text {
			continue
		}
		at := 0
		for at < len(text) && at < len(rival) && text[at] == rival[at] {
			at++
		}
		latest = max(latest, at)
	}
	for latest > 0 && latest < len(text) && !utf8.RuneStart(text[latest]) {
		latest--
	}
	return latest
}

// around shortens a name to its start, and the stretch around the byte at an index.
func around(name Name, at int) string {
	front := head(name.Text[:at], name.Columns/3)
	room := name.Columns - Width(front) - 1
	lead := tail(name.Text[len(front):at], max(room/3, room-Width(name.Text[at:])))
	rest := lead + name.Text[at:]
	if len(front)+len(lead) < at {
		front += ellipsis
	}
	if Width(front+rest) <= name.Columns {
		return front + rest
	}
	return head(front+rest, name.Columns-1) + ellipsis
}
