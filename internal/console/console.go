// Package console writes remarks and a progress line to standard error, and knows what a terminal can show.
package console

import (
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/term"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/wrap"
)

// A Console is standard error. It is safe for concurrent use.
type Console struct {
	progress progress

	mutex       sync.Mutex // guards what follows
	stderr      io.Writer
	statusShown bool
	stopped     bool // the progress line has ended for good
}

// New returns a console that writes to stderr. Call [Console.StopProgress] when done.
func New(stderr io.Writer) *Console { return &Console{stderr: stderr} }

// Remark writes one message, after the name of the program. On a terminal its first
// line is wrapped. Further lines are left whole, since they may be commands to paste.
func (c *Console) Remark(text string) {
	first, rest, _ := strings.Cut(phrase.PrintableLines("metricc: "+text), "\n")
	c.Say(wrap.Text(first, Width(c.stderr), "  ") + "\n" + rest)
}

// Say writes some lines as they are, apart from characters that a terminal would obey.
func (c *Console) Say(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clearStatus()
	c.print(strings.TrimRight(phrase.PrintableLines(text), "\n") + "\n")
}

func (c *Console) print(text string) {
	_, _ = fmt.Fprint(c.stderr, text) // there is nowhere left to report a failure
}

// IsTerminal reports whether r is a terminal, so that reading it would wait for the user to type.
func IsTerminal(r io.Reader) bool {
	file, ok := r.(*os.File)
	return ok && Width(file) > 0
}

// Width returns the number of columns of w, or 0 if it is not a terminal. COLUMNS overrules a terminal's own.
func Width(w io.Writer) int {
	const usualWidth = 80
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	chosen, err := strconv.Atoi(os.Getenv("COLUMNS"))
	if err == nil && chosen > 0 {
		return min(chosen, math.MaxUint16) // the most that a terminal can report
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width <= 0 {
		return usualWidth
	}
	return width
}

// HasColor reports whether w is a terminal whose user has not turned colour off.
func HasColor(w io.Writer) bool {
	return Width(w) > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
