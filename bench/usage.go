package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// A usage is what one run of a command took, and how it ended.
type usage struct {
	cpuSeconds float64 // in user and system mode
	peakMB     float64 // 0 unless this is Linux
	exitCode   int
	remarks    string // its standard error
}

// usage runs the command and discards its output. An exit code other than 0 is no error.
func (c command) usage() (usage, error) {
	var stderr bytes.Buffer
	cmd := c.cmd()
	cmd.Stderr = &stderr
	peak, err := runWatchingMemory(cmd)
	_, hasExited := errors.AsType[*exec.ExitError](err)
	if err != nil && !hasExited {
		return usage{}, err
	}
	state := cmd.ProcessState
	return usage{
		cpuSeconds: (state.UserTime() + state.SystemTime()).Seconds(),
		peakMB:     peak,
		exitCode:   state.ExitCode(),
		remarks:    strings.TrimSpace(stderr.String()),
	}, nil
}

// peakMB runs the command on this standard input, which may be nil, and returns its peak memory.
func (c command) peakMB(stdin io.Reader) (float64, error) {
	cmd := c.cmd()
	cmd.Stdin = stdin
	return runWatchingMemory(cmd)
}

// runWatchingMemory runs cmd, and returns the largest resident size that Linux reported meanwhile, or 0.
// It polls, because the usage that wait returns would include this program's own, from before the exec.
func runWatchingMemory(cmd *exec.Cmd) (peakMB float64, err error) {
	const pollInterval = time.Millisecond // some runs take only a few
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return peakMB, err
		case <-time.After(pollInterval):
			peakMB = max(peakMB, peakMBSoFar(cmd.Process.Pid))
		}
	}
}

// peakMBSoFar returns the high-water mark of a process's resident size, or 0 if it has ended or this is not Linux.
func peakMBSoFar(pid int) float64 {
	const kilobytesPerMB = 1024
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0
	}
	_, rest, found := strings.Cut(string(status), "VmHWM:")
	if !found {
		return 0
	}
	kilobytes, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64) // Linux prints a number
	return kilobytes / kilobytesPerMB
}
