package launch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"example.com/metricc.git/internal/input/perfdata"
	"example.com/metricc.git/internal/profile"
)

// frequency is how many samples each event takes in a second. perf lowers it to what the kernel allows.
const frequency = "4000"

// ErrInterrupted means that the user asked to stop while the samples were being read.
var ErrInterrupted = errors.New("interrupted while the samples were being read")

// A PerfRecord says what perf is to sample.
type PerfRecord struct {
	Args    []string        // the -e arguments
	Request profile.Request // what will be asked of the profile, which decides on stacks and source lines
}

// A Recording is the samples of one run, in a file that has no name and so cannot be left behind.
type Recording struct {
	file    *os.File
	request profile.Request
}

// Record runs the program under perf record. Unless it fails, the caller must close the recording.
func Record(p *Program, record PerfRecord) (*Recording, Exit, error) {
	file, err := perfdata.CreateUnnamed()
	if err != nil {
		return nil, Exit{}, fmt.Errorf("cannot make a file for the samples: %w", err)
	}
	recording := &Recording{file: file, request: record.Request}
	words := append(record.words(), "--output", perfdata.InheritedFile)
	exit, err := p.underPerf(&perfProcess{words: words, output: file})
	if err != nil {
		recording.Close()
		return nil, exit, err
	}
	return recording, exit, nil
}

// words returns the arguments of perf, up to those that name the output and the program.
func (r PerfRecord) words() []string {
	words := []string{
		"record",
		"--freq", frequency, // without it, an event that perf knows by name takes a fixed period from perf's tables
		"--no-buildid", "--no-buildid-cache", // the samples are read at once, so no copy of the program is needed
		"--no-bpf-event", // perf would take up to a second to end its thread for those
	}
	if r.Request.KeepsCalls() {
		words = append(words, "--call-graph", "fp")
	}
	return append(words, r.Args...)
}

// Close frees the space of the samples.
func (r *Recording) Close() {
	_ = r.file.Close() // only perf wrote to it
}

// WriteText writes the samples as the text of perf script. That may take long, so
// it ends with [ErrInterrupted] if one of the signals, which may be nil, asks to stop.
func (r *Recording) WriteText(out io.Writer, signals <-chan os.Signal) error {
	text, err := perfdata.TextOf(r.file, &r.request)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := text.Command
	cmd.Stdout = out
	cmd.Stderr = &stderr
	cmd.SysProcAttr = apart() // after a Ctrl-C of its own, perf would stop early and still exit with 0
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start perf: %w", err)
	}
	err = waitUnlessStopped(cmd, signals)
	if _, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("perf script could not read the samples (%w): %s", err, strings.TrimSpace(stderr.String()))
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, text.End)
	return err
}

func waitUnlessStopped(cmd *exec.Cmd, signals <-chan os.Signal) error {
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			return err
		case signal := <-signals:
			if asksToStop(signal) {
				_ = cmd.Process.Kill() // it may have ended already
				<-ended                //nolint:errcheck // this only reports the kill
				return ErrInterrupted
			}
		}
	}
}
