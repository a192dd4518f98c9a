// Package csv reads tables of counts: a column for each event, as VTune writes
// too; a row for each event and value; or a row for each event and a column for each run.
package csv

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"example.com/metricc.git/internal/input/record"
)

// A scanner takes cells from text that holds whole rows.
type scanner struct {
	text      []byte
	separator byte
	firstLine int
	pos       int
	cellStart int
}

// done passes over empty lines, and reports whether the text has ended.
func (s *scanner) done() bool {
	for s.pos < len(s.text) && s.text[s.pos] == '\n' {
		s.pos++
	}
	return s.pos >= len(s.text)
}

// errorf returns a fault at a byte of the text. Its column counts cells, as a spreadsheet does.
func (s *scanner) errorf(pos, column int, format string, args ...any) error {
	line := s.firstLine + bytes.Count(s.text[:pos], []byte("\n"))
	return &record.Error{Line: line, Column: column + 1, Message: fmt.Sprintf(format, args...)}
}

// cell returns the next cell without quotes or spaces around it, and whether its row goes on.
func (s *scanner) cell(column int) (cell []byte, more bool, err error) {
	text, i := s.text, s.pos
	s.cellStart = i
	for i < len(text) && text[i] == ' ' {
		i++
	}
	quoted := i < len(text) && text[i] == '"'
	if quoted {
		if cell, i = unquote(text, i+1); i < 0 {
			return nil, false, s.errorf(s.cellStart, column, "a quote is never closed")
		}
	}
	start, quotes := i, 0
	for ; i < len(text) && text[i] != s.separator && text[i] != '\n'; i++ {
		if text[i] == '"' {
			quotes++
		}
	}
	s.pos, more = i+1, i < len(text) && text[i] == s.separator
	switch rest := bytes.TrimSpace(text[start:i]); {
	case quoted && len(rest) > 0:
		return nil, false, s.errorf(start, column, "%s follows a closing quote", record.Excerpt(rest))
	case quotes%2 != 0: // chunks are cut by counting quotes
		return nil, false, s.errorf(start, column, "%s has a lone quote; put the cell in quotes and double that one", record.Excerpt(rest))
	case !quoted:
		return rest, more, nil
	}
	return bytes.TrimSpace(cell), more, nil
}

// unquote returns the cell that starts at i and the position after its closing quote, or -1.
func unquote(text []byte, i int) (cell []byte, next int) {
	for start, doubled := i, false; ; i, doubled = i+1, true {
		length := bytes.IndexByte(text[i:], '"')
		if length < 0 {
			return nil, -1
		}
		if i += length + 1; i < len(text) && text[i] == '"' {
			continue
		}
		if cell = text[start : i-1]; doubled {
			cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
		}
		return cell, i
	}
}

// row returns the cells of the next row.
func (s *scanner) row() ([]string, error) {
	var cells []string
	for more := true; more; {
		var cell []byte
		var err error
		if cell, more, err = s.cell(len(cells)); err != nil {
			return nil, err
		}
		if err := record.CheckSize(0, len(cells)); err != nil {
			return nil, s.errorf(s.cellStart, len(cells), "%v", err)
		}
		cells = append(cells, string(cell))
	}
	return cells, nil
}

func (s *scanner) checkText(pos, column int, cell string) error {
	if !utf8.ValidString(cell) {
		return s.errorf(pos, column, "%s is not UTF-8; name the file's encoding, as in --encoding windows-1252", record.Excerpt(cell))
	}
	return nil
}
