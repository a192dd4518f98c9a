// Package text reads lines, with a limit on their length and without waiting
// for input that a live pipe has not sent.
package text

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/metricc.git/internal/input/record"
)

const (
	// MaxLine is the limit on the length of a line.
	MaxLine = 8 << 20
	// Pause is how long a pipe must be silent for its writer to count as done for now.
	Pause = 200 * time.Millisecond

	readSize = 64 << 10
)

// A Reader reads lines.
type Reader struct {
	Line int // the number of the last one returned

	source  io.Reader
	buffer  []byte // what is unread
	err     error
	pending chan readResult // of a read into the spare room of buffer
	memory  []byte
}

type readResult struct {
	n   int
	err error
}

// LineTooLong is the fault of a line past MaxLine.
func LineTooLong(line int) error {
	return record.Errorf(line, "the line is longer than the limit of %d MiB", MaxLine>>20)
}

// fill reads once. With a wait above 0, it gives up after that long and returns false.
func (r *Reader) fill(wait time.Duration) bool {
	if r.pending == nil {
		if cap(r.buffer)-len(r.buffer) < readSize/2 {
			r.memory = slices.Grow(r.memory[:0], 2*len(r.buffer)+readSize)
			r.buffer = append(r.memory, r.buffer...)
		}
		room := r.buffer[len(r.buffer):cap(r.buffer)]
		r.pending = make(chan readResult, 1)
		read := func() {
			n, err := r.source.Read(room)
			r.pending <- readResult{n, err}
		}
		if wait > 0 {
			go read()
		} else {
			read()
		}
	}
	var timeout <-chan time.Time
	if wait > 0 {
		timeout = time.After(wait)
	}
	select {
	case result := <-r.pending:
		r.buffer, r.err, r.pending = r.buffer[:len(r.buffer)+result.n], result.err, nil
		return true
	case <-timeout:
		return false
	}
}

// Head returns the whole lines in about the first size bytes, and leaves them
// unread. Whenever the input pauses, it asks enough whether to stop short.
func (r *Reader) Head(size int, enough func(head string) bool) (head string, all bool, err error) {
	lines := func() string { return string(r.buffer[:bytes.LastIndexByte(r.buffer, '\n')+1]) }
	for len(r.buffer) < size && r.err == nil {
		if !r.fill(Pause) {
			if enough(lines()) {
				return lines(), false, nil
			}
			r.fill(0)
		}
	}
	if _, mapped := r.source.(returns); !mapped && bytes.Count(r.buffer, []byte("\r")) > 1 && !bytes.Contains(r.buffer, []byte("\n")) {
		r.source = returns{r.source}
		mapReturns(r.buffer)
	}
	switch {
	case errors.Is(r.err, io.EOF):
		return string(r.buffer), true, nil
	case r.err == nil && len(r.buffer)-len(lines()) > MaxLine:
		return "", false, LineTooLong(strings.Count(lines(), "\n") + 1)
	}
	return lines(), false, r.err
}

// returns reads text whose lines end in a carriage return alone, as Excel for Mac can save it.
type returns struct{ io.Reader }

func (r returns) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	mapReturns(p[:n])
	return n, err
}

func mapReturns(p []byte) {
	for i, c := range p {
		if c == '\r' {
			p[i] = '\n'
		}
	}
}

// Next returns the next line without its ending, or io.EOF. The line is valid until the next call.
func (r *Reader) Next() ([]byte, error) {
	for searched := 0; ; r.fill(0) {
		end := bytes.IndexByte(r.buffer[searched:], '\n') + 1
		if end > 0 {
			end += searched
		} else if searched = len(r.buffer); errors.Is(r.err, io.EOF) || searched > MaxLine {
			end = searched
		}
		switch {
		case end > MaxLine:
			return nil, LineTooLong(r.Line + 1)
		case end > 0:
			line := r.buffer[:end]
			for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
				line = line[:len(line)-1]
			}
			r.buffer = r.buffer[end:]
			r.Line++
			return line, nil
		case r.err != nil:
			return nil, r.err
		}
	}
}

// Each passes the remaining lines to visit, and gives its errors their line.
func (r *Reader) Each(visit func(line []byte) error) error {
	for {
		line, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := visit(line); err != nil {
			return record.Errorf(r.Line, "%v", err)
		}
	}
}

// Ready reports whether Next would return within about the given time.
func (r *Reader) Ready(wait time.Duration) bool {
	for r.err == nil && len(r.buffer) <= MaxLine && bytes.IndexByte(r.buffer, '\n') < 0 {
		if !r.fill(wait) {
			return false
		}
	}
	return true
}

// Read reads the remaining bytes.
func (r *Reader) Read(p []byte) (int, error) {
	if len(r.buffer) == 0 && r.pending != nil {
		r.fill(0)
	}
	switch {
	case len(r.buffer) > 0:
		n := copy(p, r.buffer)
		r.buffer = r.buffer[n:]
		return n, nil
	case r.err != nil:
		return 0, r.err
	}
	return r.source.Read(p)
}

// Lines yields the lines of head that are not blank, without spaces around them.
func Lines(head string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(head) {
			if line = strings.TrimSpace(line); line != "" && !yield(line) {
				return
			}
		}
	}
}
