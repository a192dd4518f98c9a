package launch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const shell = "/bin/sh"

// keepAlive is the command of perf, which measures for as long as that runs. It prints a line, to show that the
// counters are on, and then waits for its input to end. It ignores the SIGTERM that perf record sends when the
// program has ended, since perf would take that signal for its own exit status.
const keepAlive = "trap '' TERM; echo; read line; exit 0"

// A perfProcess is perf stat or perf record.
type perfProcess struct {
	words     []string // its arguments, without the process to attach to
	output    *os.File // becomes its file descriptor 3
	isAllCPUs bool     // it attaches to no process

	cmd    *exec.Cmd // nil unless it is running
	input  io.Closer
	stderr bytes.Buffer
}

// underPerf runs the program with perf attached to it. It returns when both have ended.
func (p *Program) underPerf(perf *perfProcess) (Exit, error) {
	var start time.Time
	cmd, err := p.startHeld(func(pid int) error {
		err := perf.start(pid)
		start = time.Now()
		return err
	})
	if err != nil {
		_ = perf.stop() // the first fault is the one to report
		return Exit{}, err
	}
	exit, err := p.wait(cmd, start)
	return exit, errors.Join(err, perf.stop())
}

// start returns once the counters are on.
func (p *perfProcess) start(pid int) error {
	words := slices.Clone(p.words)
	if !p.isAllCPUs {
		words = append(words, "-p", strconv.Itoa(pid))
	}
	cmd := exec.Command("perf", append(words, "--", shell, "-c", keepAlive)...)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	cmd.SysProcAttr = apart()
	cmd.Stderr = &p.stderr
	cmd.ExtraFiles = []*os.File{p.output}
	ready, err := p.connect(cmd)
	if err != nil {
		return fmt.Errorf("cannot start perf: %w", err)
	}
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		_ = p.stop() // its own words say more than its exit status
		return &PerfError{Output: strings.TrimSpace(p.stderr.String())}
	}
	return nil
}

// connect starts perf with its pipes, and returns its standard output.
func (p *perfProcess) connect(cmd *exec.Cmd) (io.Reader, error) {
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.cmd = cmd
	p.input = input
	return output, nil
}

// stop ends the measuring, and returns when perf has written all its output.
func (p *perfProcess) stop() error {
	if p.cmd == nil {
		return nil
	}
	_ = p.input.Close() // perf may have ended already
	err := p.cmd.Wait()
	p.cmd = nil
	if err != nil {
		return &PerfError{Output: strings.TrimSpace(p.stderr.String() + "\n" + err.Error())}
	}
	return nil
}
