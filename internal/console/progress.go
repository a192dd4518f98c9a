package console

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	megabyte     = 1_000_000
	firstStatus  = time.Second
	statusPeriod = time.Second / 4
	eraseLine    = "\r\x1b[K"
)

// A progress counts the bytes of the inputs.
type progress struct {
	read, size atomic.Int64
	start      sync.Once
}

// Watch returns a reader whose progress is shown on a terminal, if reading takes long.
// size is the length of the input in bytes, or 0 if it is not known.
func (c *Console) Watch(input io.Reader, size int64) io.Reader {
	if Width(c.stderr) == 0 {
		return input
	}
	c.progress.size.Add(size)
	c.progress.start.Do(func() { time.AfterFunc(firstStatus, c.showStatus) })
	counting := &countingReader{input: input, read: &c.progress.read}
	// A file keeps its other methods. Readers look ahead with ReadAt, which does not count as progress.
	if file, ok := input.(*os.File); ok {
		return countingFile{inputFile: file, counting: counting}
	}
	return counting
}

// A countingFile is a file whose Read shows progress.
type countingFile struct {
	inputFile
	counting io.Reader
}

// An inputFile is what readers use of a file, apart from Read.
type inputFile interface {
	io.ReaderAt
	io.Seeker
	Name() string
	Stat() (fs.FileInfo, error)
}

func (f countingFile) Read(p []byte) (int, error) { return f.counting.Read(p) }

type countingReader struct {
	input io.Reader
	read  *atomic.Int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.input.Read(p)
	r.read.Add(int64(n))
	return n, err
}

// showStatus draws the progress line, and has itself called again until that is stopped.
func (c *Console) showStatus() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stopped {
		return
	}
	time.AfterFunc(statusPeriod, c.showStatus)
	read := c.progress.read.Load()
	if read < megabyte { // a slow pipe is not a long job
		return
	}
	c.print(eraseLine + statusText(read, c.progress.size.Load()))
	c.statusShown = true
}

func statusText(read, size int64) string {
	text := fmt.Sprintf("read %d MB", read/megabyte)
	if size >= read {
		text += fmt.Sprintf(" of %d (%d%%)", size/megabyte, 100*read/size)
	}
	return text
}

// StopProgress erases the progress line, and shows it no more.
func (c *Console) StopProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.stopped = true
	c.clearStatus()
}

// clearStatus erases the progress line. The caller must hold the mutex.
func (c *Console) clearStatus() {
	if c.statusShown {
		c.print(eraseLine)
		c.statusShown = false
	}
}

// Share returns a writer for results. If out is a terminal, the first write ends the progress line.
func (c *Console) Share(out io.Writer) io.Writer {
	if Width(out) == 0 {
		return out
	}
	return &sharedTerminal{console: c, out: out}
}

type sharedTerminal struct {
	console *Console
	out     io.Writer
}

func (t *sharedTerminal) Write(p []byte) (int, error) {
	t.console.StopProgress()
	return t.out.Write(p)
}
