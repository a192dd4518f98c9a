package tomldoc

import (
	"fmt"
	"strings"
)

const (
	maxDepth     = 16
	maxKeyLength = 1024 // of a key with the names of the tables around it
)

// A scanner builds the tree of a document's keys and positions. It accepts all
// valid TOML, and some that is not. Once it has failed, it accepts no more bytes.
type scanner struct {
	text    string
	at      int // the offset of the next byte
	failed  bool
	limit   *Error // set if it failed at a limit
	trusted bool   // it decodes the values too
	slab    *slab
}

// A pathSize measures the keys that lead to a value, for the limits.
type pathSize struct{ depth, length int }

// peek returns the next byte, or 0 at the end and after a failure.
func (s *scanner) peek() byte {
	if s.at < len(s.text) && !s.failed {
		return s.text[s.at]
	}
	return 0
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) expect(c byte) { s.failed = !s.accept(c) }

// skip passes white space and comments.
func (s *scanner) skip() {
	for {
		switch s.peek() {
		case ' ', '\t', '\r', '\n':
			s.at++
		case '#':
			comment, _, _ := strings.Cut(s.text[s.at:], "\n")
			s.at += len(comment)
		default:
			return
		}
	}
}

// stops is a set of bytes. Words are short, and strings.IndexAny would build the set anew for each.
type stops [256]bool

func stopAt(bytes string) *stops {
	var set stops
	for i := range len(bytes) {
		set[bytes[i]] = true
	}
	return &set
}

var (
	keyEnd  = stopAt(" \t\r\n.=[]{},#\"'")
	wordEnd = stopAt(",[]{}#\n\"'")
)

// next returns the place of the first stop from at on, or the length of text.
func (set *stops) next(text string, at int) int {
	for at < len(text) && !set[text[at]] {
		at++
	}
	return at
}

// descend returns the size of a path that is one level deeper, and fails if that is over a limit.
func (s *scanner) descend(path pathSize, keyLength, pos int) pathSize {
	path.depth++
	path.length += keyLength
	switch {
	case s.failed:
	case path.depth > maxDepth:
		s.failAtLimit(pos, fmt.Sprintf("nested deeper than the limit of %d levels", maxDepth))
	case path.length > maxKeyLength:
		s.failAtLimit(pos, fmt.Sprintf("key is longer than the limit of %d bytes", maxKeyLength))
	}
	return path
}

func (s *scanner) failAtLimit(pos int, message string) {
	s.failed = true
	s.limit = &Error{Pos: pos, Message: message, OverLimit: true}
}

func (s *scanner) document() *Value {
	root := &Value{}
	table := root
	var path pathSize
	s.skip()
	for !s.failed && s.at < len(s.text) {
		if s.accept('[') {
			table, path = s.header(root)
		} else {
			s.pair(table, path)
		}
		s.skip()
	}
	return root
}

// header reads the rest of a [table] or [[array]] line, and returns the table that it opens.
func (s *scanner) header(root *Value) (*Value, pathSize) {
	isArray := s.accept('[')
	named, path := s.key(root, pathSize{})
	s.expect(']')
	if !isArray {
		return named, path
	}
	s.expect(']')
	element := &Value{KeyPos: named.KeyPos, Pos: s.at - 1}
	named.Kind = Array
	named.Items = append(named.Items, element)
	return element, path
}

// key reads a key, which may be dotted, and returns the value that it names under table.
func (s *scanner) key(table *Value, path pathSize) (*Value, pathSize) {
	for {
		s.skip()
		start := s.at
		name := s.keyPart()
		// A key under an array of tables belongs to its latest table.
		if table.Kind == Array && len(table.Items) > 0 {
			table = table.Items[len(table.Items)-1]
		}
		table = table.entry(name, start, s.slab)
		path = s.descend(path, len(name), start)
		s.skip()
		if !s.accept('.') {
			return table, path
		}
	}
}

// keyPart reads a bare or a quoted key, up to the next dot.
func (s *scanner) keyPart() string {
	if isQuote(s.peek()) {
		return s.quoted()
	}
	start := s.at
	s.at = keyEnd.next(s.text, s.at)
	if s.at == start {
		s.failed = true
	}
	return s.text[start:s.at]
}

// quoted reads and decodes a string.
func (s *scanner) quoted() string {
	if plain, ok := plainString(s.text[s.at:]); ok {
		s.at += len(plain) + len(`""`)
		return plain
	}
	var decoded strings.Builder
	s.at, s.failed = walkString(s.text, s.at, func(piece string, _ int) { decoded.WriteString(piece) })
	return decoded.String()
}

// pair reads key = value into table.
func (s *scanner) pair(table *Value, path pathSize) {
	v, path := s.key(table, path)
	s.expect('=')
	s.value(v, path)
}

func (s *scanner) value(v *Value, path pathSize) {
	s.skip()
	v.Pos = s.at
	switch {
	case s.failed:
	case isQuote(s.peek()):
		text := s.quoted()
		if s.trusted {
			v.Kind = String
			v.Text = text
		}
	case s.accept('['):
		v.Kind = Array
		path = s.descend(path, 0, v.Pos)
		s.list(']', func() {
			element := v.addItem(s.slab)
			element.KeyPos = s.at
			s.value(element, path)
		})
	case s.accept('{'):
		s.list('}', func() { s.pair(v, path) })
	default:
		s.at = wordEnd.next(s.text, s.at)
		word := s.text[v.Pos:s.at]
		s.failed = word == ""
		if s.trusted {
			v.setFromWord(strings.TrimSpace(word))
		}
	}
}

// list reads elements with commas between them, up to and including the closer.
func (s *scanner) list(closer byte, readElement func()) {
	s.skip()
	for !s.failed && !s.accept(closer) {
		readElement()
		s.skip()
		if !s.accept(',') {
			s.expect(closer)
			return
		}
		s.skip()
	}
}
