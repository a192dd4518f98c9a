package perfdata

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"example.com/metricc.git/internal/input/perfscript"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/profile"
)

// InheritedFile is how perf reaches the first of a command's ExtraFiles.
const InheritedFile = "/dev/fd/3"

// arguments returns those of perf for a request.
func arguments(request *profile.Request) []string {
	args := []string{
		"script", "--input", InheritedFile, "--header",
		"--force",     // the user has named the file, so it may have another owner
		"--no-inline", // perf report gives the self cost to the host, and finding inlined frames is slow
	}
	if !request.KeepsCalls() {
		args = append(args, "--hide-call-graph")
	}
	if request.Detail().File {
		return append(args, "--full-source-path", "--fields", perfscript.Fields+",srcline")
	}
	return append(args, "--fields", perfscript.Fields)
}

// scriptCommand returns the perf script that prints a recording with the detail of a request.
func scriptCommand(recording *os.File, request *profile.Request) *exec.Cmd {
	cmd := exec.Command("perf", arguments(request)...)
	cmd.ExtraFiles = []*os.File{recording}
	return cmd
}

// runScript has the parser read what perf script makes of the file.
func runScript(file *os.File, request *profile.Request, parser *perfscript.Parser) error {
	cmd := scriptCommand(file, request)
	cmd.Args = append(cmd.Args, "--show-lost-events")
	var complaint lastBytes
	cmd.Stderr = &complaint
	output, input, err := widePipe()
	if err != nil {
		return err
	}
	defer output.Close() //nolint:errcheck // it is only read
	cmd.Stdout = input
	err = cmd.Start()
	_ = input.Close() // perf has its own copy
	if err != nil {
		return fmt.Errorf("cannot run perf script: %w", err)
	}
	if err := parser.Parse(text.Undecoded(&patientReader{pipe: output})); err != nil {
		_ = cmd.Process.Kill() // it may have ended already
		_ = cmd.Wait()
		return &scriptError{cause: err}
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("perf script cannot read the file, which may be cut off or corrupt: %s",
			cmp.Or(complaint.String(), err.Error()))
	}
	return nil
}

// pause is well below the time that perf takes to fill a [widePipe].
const pause = 2 * time.Millisecond

// A patientReader pauses once it has emptied a pipe. perf writes a few
// kilobytes at a time, and waking a reader for each write would slow it down.
type patientReader struct {
	pipe      io.Reader
	isDrained bool
}

func (r *patientReader) Read(p []byte) (int, error) {
	if r.isDrained {
		time.Sleep(pause)
	}
	n, err := r.pipe.Read(p)
	r.isDrained = n < len(p)
	return n, err
}

// A scriptError is a fault in the output of perf script. It has the kind of its cause, but no line.
type scriptError struct{ cause error }

func (e *scriptError) Error() string { return "in the output of perf script: " + e.cause.Error() }

func (e *scriptError) Is(target error) bool { return errors.Is(e.cause, target) }

// lastBytes keeps the end of what is written to it.
type lastBytes struct{ kept []byte }

func (l *lastBytes) Write(p []byte) (int, error) {
	const most = 400
	l.kept = append(l.kept, p...)
	l.kept = l.kept[max(0, len(l.kept)-most):]
	return len(p), nil
}

// String returns the text on one line.
func (l *lastBytes) String() string {
	return strings.ReplaceAll(phrase.OneLine(string(l.kept)), InheritedFile, "the file")
}
