package csv

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

// chunkSize keeps a chunk, its counts and its output in a core's own cache. A narrow table has more rows in as many bytes.
func chunkSize(columns int) int { return min(256<<10, columns*8<<10) }

// A chunker cuts the input into pieces of whole rows.
type chunker struct {
	source io.Reader
	size   int
	line   int
	rest   []byte // read, but not yet handed out
	err    error
}

func (c *chunker) next(b *record.Batch) error {
	chunk := append(slices.Grow(b.Text[:0], c.size), c.rest...)
	end := lastRowEnd(chunk)
	for searched := 0; end == 0 && c.err == nil; {
		if len(chunk) > text.MaxLine {
			if bytes.Contains(chunk, []byte("\n")) {
				return record.Errorf(c.line, "a quote is not closed within the limit of %d MiB for a row", text.MaxLine>>20)
			}
			return text.LineTooLong(c.line)
		}
		chunk = slices.Grow(chunk, c.size/2)
		var n int
		n, c.err = c.source.Read(chunk[len(chunk):cap(chunk)])
		// A row that stays open is searched again only when it has doubled.
		if chunk = chunk[:len(chunk)+n]; len(chunk) <= c.size || len(chunk) >= 2*searched || len(chunk) > text.MaxLine {
			end, searched = lastRowEnd(chunk), len(chunk)
		}
	}
	if end == 0 {
		if end = len(chunk); end == 0 || !errors.Is(c.err, io.EOF) {
			return c.err
		}
	}
	b.Text, b.Line = chunk[:end], c.line
	c.rest, c.line = append(c.rest[:0], chunk[end:]...), c.line+bytes.Count(b.Text, []byte("\n"))
	return nil
}

// lastRowEnd returns the position after the last line break outside quotes, or 0.
func lastRowEnd(chunk []byte) int {
	quote := []byte(`"`)
	quotes := bytes.Count(chunk, quote)
	for {
		at := bytes.LastIndexByte(chunk, '\n')
		if quotes -= bytes.Count(chunk[at+1:], quote); at < 0 || quotes%2 == 0 {
			return at + 1
		}
		chunk = chunk[:at]
	}
}
