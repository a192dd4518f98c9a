package csv

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

// chunkSize keeps a chunk, its counts and its output in a core's own cache.
// A narrow table gets smaller chunks, because it has more rows in as many bytes.
func chunkSize(columns int) int {
	const largest, perColumn = 128 << 10, 8 << 10
	return min(largest, columns*perColumn)
}

// A chunker cuts the input into pieces of whole rows.
type chunker struct {
	source   io.Reader
	comments *commentRule
	size     int
	line     int    // where the next chunk starts
	rest     []byte // read, but not yet handed out
	err      error
}

// next puts the next chunk in b.Text, or returns io.EOF. It reads only until it has a whole row.
func (c *chunker) next(b *record.Batch) error {
	chunk := slices.Grow(b.Text[:0], c.size)
	chunk = append(chunk, c.rest...)
	end := c.lastRowEnd(chunk)
	searched := 0
	for end == 0 && c.err == nil && len(chunk) <= text.MaxLine {
		chunk = c.readMore(chunk)
		// A row that stays open is searched again only when it has doubled, or the time would be quadratic.
		if len(chunk) <= c.size || len(chunk) >= 2*searched || len(chunk) > text.MaxLine {
			end = c.lastRowEnd(chunk)
			searched = len(chunk)
		}
	}
	if end == 0 {
		if len(chunk) > text.MaxLine {
			return c.rowTooLong(chunk[:text.MaxLine])
		}
		if len(chunk) == 0 || !errors.Is(c.err, io.EOF) {
			return c.err
		}
		end = len(chunk) // the last row has no line break
	}
	b.Text = chunk[:end]
	b.Line = c.line
	c.rest = append(c.rest[:0], chunk[end:]...)
	c.line += bytes.Count(b.Text, newline)
	return nil
}

func (c *chunker) readMore(chunk []byte) []byte {
	// How much is read must not depend on the memory that the batch happens to have.
	// A chunk is filled up to its usual size. One that is half full already has a long row, and grows past that.
	room := c.size - len(chunk)
	if room < c.size/2 {
		room = max(c.size, len(chunk)/4)
	}
	chunk = slices.Grow(chunk, room)
	n, err := c.source.Read(chunk[len(chunk) : len(chunk)+room])
	c.err = err
	return chunk[:len(chunk)+n]
}

func (c *chunker) rowTooLong(chunk []byte) error {
	if bytes.Contains(chunk, newline) {
		err := failure.Errorf(failure.ErrLimit, "a quote is not closed within the limit of %d MiB for a row",
			text.MaxLine>>20)
		return record.Errorf(c.line, "%w", err)
	}
	return text.LineTooLong(c.line)
}

// lastRowEnd returns the position after the last line break outside quotes, or 0.
// It looks no further than the limit on a row, so a longer row has no end.
// A line break is outside if an even number of quotes come before it, apart from those in comments.
func (c *chunker) lastRowEnd(chunk []byte) int {
	chunk = chunk[:min(len(chunk), text.MaxLine)]
	quotesBefore := bytes.Count(chunk, quote)
	if quotesBefore > 0 && bytes.IndexByte(chunk, commentMark) >= 0 {
		return c.lastRowEndAmongComments(chunk)
	}
	for {
		at := bytes.LastIndexByte(chunk, '\n')
		quotesBefore -= bytes.Count(chunk[at+1:], quote)
		if at < 0 || quotesBefore%2 == 0 {
			return at + 1
		}
		chunk = chunk[:at]
	}
}

// lastRowEndAmongComments goes forward, as only the quotes before a line show whether it can be a comment.
func (c *chunker) lastRowEndAmongComments(chunk []byte) int {
	rowEnd := 0
	lineEnd := 0
	quotes := 0
	for line := range bytes.Lines(chunk) {
		lineEnd += len(line)
		if quotes%2 != 0 || !c.comments.isComment(line) {
			quotes += bytes.Count(line, quote)
		}
		if quotes%2 == 0 && bytes.HasSuffix(line, newline) {
			rowEnd = lineEnd
		}
	}
	return rowEnd
}
