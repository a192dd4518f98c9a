package tomldoc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxDepth     = 16
	maxKeyLength = 1024 // of a key with the names of the tables around it
)

// A scanner accepts all valid TOML, and some that is not.
type scanner struct {
	text    string
	at      int
	failed  bool
	limit   *Error
	trusted bool
}

// A path measures the keys that lead to a value.
type path struct{ depth, length int }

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

func (s *scanner) skip() {
	for {
		switch s.peek() {
		case ' ', '\t', '\r', '\n':
			s.at++
		case '#':
			s.at = lineEnd.next(s.text, s.at)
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
	lineEnd   = stopAt("\n")
	keyEnd    = stopAt(" \t\r\n.=[]{},#\"'")
	wordEnd   = stopAt(",[]{}#\n\"'")
	stringEnd = map[string]*stops{`'`: stopAt("'\n"), `'''`: stopAt("'"), `"`: stopAt("\"\\\n"), `"""`: stopAt("\"\\")}
)

// next returns the place of the first stop from at on, or the length of text.
func (set *stops) next(text string, at int) int {
	for at < len(text) && !set[text[at]] {
		at++
	}
	return at
}

func (s *scanner) descend(p path, keyLength, pos int) path {
	p = path{p.depth + 1, p.length + keyLength}
	switch {
	case s.failed:
	case p.depth > maxDepth:
		s.failed, s.limit = true, &Error{pos, fmt.Sprintf("nested deeper than the limit of %d levels", maxDepth)}
	case p.length > maxKeyLength:
		s.failed, s.limit = true, &Error{pos, fmt.Sprintf("key is longer than the limit of %d bytes", maxKeyLength)}
	}
	return p
}

func (s *scanner) document() *Value {
	root := &Value{}
	table, at := root, path{}
	for s.skip(); !s.failed && s.at < len(s.text); s.skip() {
		if !s.accept('[') {
			s.pair(table, at)
			continue
		}
		repeated := s.accept('[')
		table, at = s.key(root, path{})
		s.expect(']')
		if repeated {
			s.expect(']')
			table.Kind = Array
			table.Items = append(table.Items, &Value{KeyPos: table.KeyPos, Pos: s.at - 1})
			table = table.Items[len(table.Items)-1]
		}
	}
	return root
}

func (s *scanner) key(table *Value, at path) (*Value, path) {
	for {
		s.skip()
		start := s.at
		var name string
		if c := s.peek(); c == '"' || c == '\'' {
			var text strings.Builder
			s.at, s.failed = walkString(s.text, s.at, func(piece string, _ int) { text.WriteString(piece) })
			name = text.String()
		} else {
			s.at = keyEnd.next(s.text, s.at)
			name = s.text[start:s.at]
			s.failed = s.failed || name == ""
		}
		if table.Kind == Array && len(table.Items) > 0 {
			table = table.Items[len(table.Items)-1]
		}
		table, at = table.entry(name, start), s.descend(at, len(name), start)
		if s.skip(); !s.accept('.') {
			return table, at
		}
	}
}

func (s *scanner) pair(table *Value, at path) {
	v, at := s.key(table, at)
	s.expect('=')
	s.value(v, at)
}

func (s *scanner) value(v *Value, at path) {
	s.skip()
	v.Pos = s.at
	switch c := s.peek(); {
	case s.failed:
	case c == '"' || c == '\'':
		s.at, s.failed = walkString(s.text, s.at, func(piece string, _ int) {
			if s.trusted {
				v.Kind, v.Text = String, v.Text+piece
			}
		})
	case s.accept('['):
		v.Kind, at = Array, s.descend(at, 0, v.Pos)
		s.list(']', func() {
			v.Items = append(v.Items, &Value{KeyPos: s.at})
			s.value(v.Items[len(v.Items)-1], at)
		})
	case s.accept('{'):
		s.list('}', func() { s.pair(v, at) })
	default:
		s.at = wordEnd.next(s.text, s.at)
		if s.failed = s.at == v.Pos; s.trusted {
			v.take(strings.TrimSpace(s.text[v.Pos:s.at]))
		}
	}
}

func (s *scanner) list(closer byte, element func()) {
	for s.skip(); !s.failed && !s.accept(closer); s.skip() {
		element()
		s.skip()
		if !s.accept(',') {
			s.expect(closer)
			return
		}
	}
}

// walkString calls piece with each run of the decoded string that starts at
// text[at], and with the offset that the run came from.
func walkString(text string, at int, piece func(decoded string, from int)) (end int, failed bool) {
	quote := text[at : at+1]
	if strings.HasPrefix(text[at:], `"""`) || strings.HasPrefix(text[at:], `'''`) {
		quote = text[at : at+3]
		at = len(text) - len(strings.TrimPrefix(strings.TrimPrefix(text[at+3:], "\r"), "\n"))
	} else {
		at++
	}
	for stops := stringEnd[quote]; ; {
		from := at
		if at = stops.next(text, at); at == len(text) {
			return at, true
		}
		piece(text[from:at], from)
		switch rest := text[at:]; {
		case rest[0] == '\n':
			return at, true
		case rest[0] == '\\':
			decoded, length := unescape(rest)
			piece(decoded, at)
			at += length
		case strings.HasPrefix(rest, quote) && (len(quote) == 1 || !strings.HasPrefix(rest[1:], quote)):
			return at + len(quote), false
		default:
			piece(rest[:1], at)
			at++
		}
	}
}

func unescape(text string) (decoded string, length int) {
	if rest := strings.TrimLeft(text[1:], " \t\r\n"); len(rest) < len(text)-1 {
		return "", len(text) - len(rest)
	}
	if strings.HasPrefix(text, `\e`) {
		return "\x1b", 2
	}
	r, _, rest, err := strconv.UnquoteChar(text, '"')
	if err != nil {
		return string(utf8.RuneError), 1
	}
	return string(r), len(text) - len(rest)
}

// Offset returns the place in the document of byte index of the string that
// starts at pos, allowing for escapes and joined lines.
func Offset(text string, pos, index int) int {
	if pos >= len(text) || text[pos] != '"' && text[pos] != '\'' {
		return pos
	}
	offset := pos
	walkString(text, pos, func(piece string, from int) {
		if index >= 0 && piece != "" {
			offset = from + min(index, len(piece))
		}
		index -= len(piece)
	})
	return min(offset, len(text))
}
