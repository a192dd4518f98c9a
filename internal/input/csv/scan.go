package csv

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/phrase/hint"
)

var (
	newline = []byte("\n")
	quote   = []byte(`"`)
)

// A scanner takes cells from text that holds whole rows.
type scanner struct {
	text      []byte
	separator byte
	comments  *commentRule // nil if the caller finds the comments itself
	firstLine int          // the number of the line where text starts
	pos       int
	cellStart int // the position of the last cell that was taken

	// The state of lineOf.
	countedTo    int
	linesCounted int

	// The memory of sampleRow.
	joined []byte
	ends   []int
}

// done passes over empty lines and comments, and reports whether the text has ended.
func (s *scanner) done() bool {
	for s.pos < len(s.text) {
		first := s.text[s.pos]
		if first > commentMark || first == '"' { // as for nearly every row
			return false
		}
		if first == '\n' {
			s.pos++
			continue
		}
		if s.comments == nil || !startsWithMark(s.text[s.pos:]) {
			return false
		}
		line, _, _ := bytes.Cut(s.text[s.pos:], newline)
		if !s.comments.isComment(line) {
			return false
		}
		s.pos += len(line) + 1
	}
	return true
}

// errorf returns a fault at a byte of the text. Its column counts cells, as a spreadsheet does.
func (s *scanner) errorf(pos, column int, format string, args ...any) error {
	line := s.firstLine + bytes.Count(s.text[:pos], newline)
	err := fmt.Errorf(format, args...)
	return &record.Error{Line: line, Column: column + 1, Message: err.Error(), Cause: errors.Unwrap(err)}
}

// lineOf returns the line of a position. Each call must have a later position than the one before.
func (s *scanner) lineOf(pos int) int {
	s.linesCounted += bytes.Count(s.text[s.countedTo:pos], newline)
	s.countedTo = pos
	return s.firstLine + s.linesCounted
}

// cell returns the next cell without quotes or spaces around it, and whether its row goes on.
// column is only for errors.
func (s *scanner) cell(column int) (cell []byte, more bool, err error) {
	text := s.text
	i := s.pos
	s.cellStart = i
	for i < len(text) && text[i] == ' ' {
		i++
	}
	quoted := i < len(text) && text[i] == '"'
	if quoted {
		cell, i = unquote(text, i+1)
		if i < 0 {
			return nil, false, s.errorf(s.cellStart, column, "a quote is never closed")
		}
	}

	start := i
	quotes := 0
	for ; i < len(text) && text[i] != s.separator && text[i] != '\n'; i++ {
		if text[i] == '"' {
			quotes++
		}
	}
	s.pos = i + 1
	more = i < len(text) && text[i] == s.separator
	bare := bytes.TrimSpace(text[start:i])
	switch {
	case quoted && len(bare) > 0:
		return nil, false, s.errorf(start, column, "%s follows a closing quote", record.Excerpt(bare))
	case quoted:
		return bytes.TrimSpace(cell), more, nil
	case quotes%2 != 0: // chunks are cut by counting quotes, so this one would misplace a cut
		return nil, false, s.errorf(start, column,
			"%s has a lone quote; put the cell in quotes, and write the quote inside it twice", record.Excerpt(bare))
	}
	return bare, more, nil
}

// word is a shortcut through cell for the usual label: ASCII without spaces or quotes, and then a separator.
// For any other cell it reports false, and takes nothing.
func (s *scanner) word() (cell []byte, ok bool) {
	text := s.text[min(s.pos, len(s.text)):]
	for i, c := range text {
		if c == s.separator {
			s.cellStart = s.pos
			s.pos += i + 1
			return text[:i], true
		}
		if c <= '"' || c >= utf8.RuneSelf { // the control characters and the space come before the quote
			break
		}
	}
	return nil, false
}

// unquote returns the quoted cell whose content begins at start, and the
// position after its closing quote. That is -1 if there is none.
func unquote(text []byte, start int) (cell []byte, next int) {
	hasEscapes := false
	next = start
	for {
		length := bytes.IndexByte(text[next:], '"')
		if length < 0 {
			return nil, -1
		}
		next += length + 1
		if next == len(text) || text[next] != '"' {
			break
		}
		hasEscapes = true // two quotes stand for one
		next++
	}
	cell = text[start : next-1]
	if hasEscapes {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell, next
}

// row returns the cells of the next row.
func (s *scanner) row() ([]string, error) {
	var cells []string
	err := s.eachCell(func(cell []byte) { cells = append(cells, string(cell)) })
	if err != nil {
		return nil, err
	}
	return cells, nil
}

// sampleRow is row with few allocations. Its cells are parts of one string, so each keeps all of them in memory.
func (s *scanner) sampleRow() ([]string, error) {
	s.joined = s.joined[:0]
	s.ends = s.ends[:0]
	err := s.eachCell(func(cell []byte) {
		s.joined = append(s.joined, cell...)
		s.ends = append(s.ends, len(s.joined))
	})
	if err != nil {
		return nil, err
	}
	joined := string(s.joined)
	cells := make([]string, len(s.ends))
	start := 0
	for i, end := range s.ends {
		cells[i] = joined[start:end]
		start = end
	}
	return cells, nil
}

// eachCell visits the cells of the next row.
func (s *scanner) eachCell(visit func(cell []byte)) error {
	for column := 0; ; column++ {
		cell, more, err := s.cell(column)
		if err != nil {
			return err
		}
		if err := record.CheckSize(0, column+1); err != nil {
			return s.errorf(s.cellStart, column, "%w", err)
		}
		visit(cell)
		if !more {
			return nil
		}
	}
}

// checkText refuses a cell that is not UTF-8.
func (s *scanner) checkText(pos, column int, cell string) error {
	if utf8.ValidString(cell) {
		return nil
	}
	err := errors.New("is not UTF-8; name the file's encoding, as in --encoding windows-1252")
	err = hint.With(err, hint.Set("for Western European text", "--encoding", "windows-1252"))
	return s.errorf(pos, column, "%s %w", record.Excerpt(cell), err)
}
