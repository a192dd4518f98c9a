// Package text reads lines, with a limit on their length and without waiting
// for input that a live pipe has not sent.
//
// [Open] unpacks gzip and converts other encodings to UTF-8. A [Reader] can show
// the head of its input without consuming it, which is how formats are
// recognised. To notice that a pipe has paused, it reads on another goroutine and
// waits only so long. A read that outlasts the wait is picked up later.
package text

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
)

const (
	// MaxLine is the limit on the length of a line.
	MaxLine = 8 << 20
	// Pause is how long a pipe must be silent for its writer to count as done for now.
	Pause = 200 * time.Millisecond

	readSize = 64 << 10
)

// A Reader reads lines. It is not safe for concurrent use.
type Reader struct {
	Line    int  // the number of the last one returned
	Unended bool // the input ended in that line, without a line end
	// Reopen lets Preview see all of a file. It is nil, or from [Reopener].
	Reopen func() (*Reader, error)
	// Filter is nil, or changes or refuses each line before Next returns it.
	Filter func(line []byte) ([]byte, error)

	source  io.Reader
	memory  []byte
	buffer  []byte          // the part of memory that is unread
	err     error           // from source, to be returned once buffer is used up
	pending chan readResult // of a read into the spare room of buffer; nil if none is under way
}

type readResult struct {
	n   int
	err error
}

// LineTooLong is the fault of a line past MaxLine.
func LineTooLong(line int) error {
	err := failure.Errorf(failure.ErrLimit, "the line is longer than the limit of %d MiB", MaxLine>>20)
	return record.Errorf(line, "%w", err)
}

// fill reads once. With a wait above 0, it gives up after that long and returns false.
func (r *Reader) fill(wait time.Duration) bool {
	mayGiveUp := wait > 0 && r.Reopen == nil // a file never pauses
	if r.pending == nil {
		r.startRead(mayGiveUp)
	}
	var timeout <-chan time.Time
	if mayGiveUp {
		timeout = time.After(wait)
	}
	select {
	case result := <-r.pending:
		r.buffer = r.buffer[:len(r.buffer)+result.n]
		r.err = result.err
		r.pending = nil
		return true
	case <-timeout:
		return false
	}
}

// startRead reads into the spare room of the buffer, and sends the result to r.pending.
func (r *Reader) startRead(inBackground bool) {
	if cap(r.buffer)-len(r.buffer) < readSize/2 {
		r.memory = slices.Grow(r.memory[:0], 2*len(r.buffer)+readSize)
		r.buffer = append(r.memory, r.buffer...)
	}
	room := r.buffer[len(r.buffer):cap(r.buffer)]
	r.pending = make(chan readResult, 1)
	read := func() {
		n, err := r.source.Read(room)
		r.pending <- readResult{n: n, err: err}
	}
	if inBackground {
		go read()
	} else {
		read()
	}
}

// Head returns the whole lines in about the first size bytes, and leaves them unread. all says that they
// are the entire input. While the input is slow to come, Head asks enough now and then whether to stop short.
func (r *Reader) Head(size int, enough func(head string) bool) (head string, all bool, err error) {
	lastAsked := time.Now()
	for len(r.buffer) < size && r.err == nil {
		arrived := r.fill(Pause)
		// A series of short intervals never pauses for long, and must not wait until size bytes have come.
		isTrickle := time.Since(lastAsked) > 2*Pause && r.err == nil
		if arrived && !isTrickle {
			continue
		}
		lastAsked = time.Now()
		head = r.wholeLines()
		if enough(head) {
			return head, false, nil
		}
		if !arrived {
			r.fill(0)
		}
	}
	r.detectReturns()
	if errors.Is(r.err, io.EOF) {
		return string(r.buffer), true, nil
	}
	head = r.wholeLines()
	if r.err == nil && len(r.buffer)-len(head) > MaxLine {
		return "", false, LineTooLong(strings.Count(head, "\n") + 1)
	}
	return head, false, r.err
}

// StartsWith reports whether the unread text starts with prefix. It waits for no more than it must.
func (r *Reader) StartsWith(prefix string) bool {
	for len(r.buffer) < len(prefix) && r.err == nil && strings.HasPrefix(prefix, string(r.buffer)) {
		r.fill(0)
	}
	return bytes.HasPrefix(r.buffer, []byte(prefix))
}

func (r *Reader) wholeLines() string {
	end := bytes.LastIndexByte(r.buffer, '\n') + 1
	return string(r.buffer[:end])
}

// detectReturns starts to turn carriage returns into line feeds, if the text so far has only the former.
func (r *Reader) detectReturns() {
	_, isMapped := r.source.(returns)
	if isMapped || bytes.Contains(r.buffer, []byte("\n")) || bytes.Count(r.buffer, []byte("\r")) < 2 {
		return
	}
	r.source = returns{Reader: r.source}
	mapReturns(r.buffer)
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
	end := r.lineEnd()
	switch {
	case end > MaxLine:
		return nil, LineTooLong(r.Line + 1)
	case end == 0:
		return nil, r.err
	}
	line := r.buffer[:end]
	r.Unended = line[end-1] != '\n' && line[end-1] != '\r'
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	r.buffer = r.buffer[end:]
	r.Line++
	if r.Filter == nil {
		return line, nil
	}
	line, err := r.Filter(line)
	if err != nil {
		return nil, record.Errorf(r.Line, "%w", err)
	}
	return line, nil
}

// lineEnd reads until the buffer has a whole line or one past the limit, and
// returns its length with its ending. It returns 0 if r.err came first.
func (r *Reader) lineEnd() int {
	searched := 0
	for {
		at := bytes.IndexByte(r.buffer[searched:], '\n')
		if at >= 0 {
			return searched + at + 1
		}
		searched = len(r.buffer)
		if searched > MaxLine || errors.Is(r.err, io.EOF) {
			return searched
		}
		if r.err != nil {
			return 0
		}
		r.fill(0)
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
			return record.Errorf(r.Line, "%w", err)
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
			line = strings.TrimSpace(line)
			if line != "" && !yield(line) {
				return
			}
		}
	}
}
