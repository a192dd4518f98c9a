package main

import (
	"bytes"
	"errors"
	"os/exec"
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
	const pollInterval = time.Millisecond // some runs take only a few
	var stderr bytes.Buffer
	cmd := c.cmd()
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		return usage{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	var used usage
	for {
		select {
		case <-time.After(pollInterval):
			used.peakMB = max(used.peakMB, peakMBSoFar(cmd.Process.Pid))
		case err := <-done:
			_, hasExited := errors.AsType[*exec.ExitError](err)
			if err != nil && !hasExited {
				return usage{}, err
			}
			used.cpuSeconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			used.exitCode = cmd.ProcessState.ExitCode()
			used.remarks = strings.TrimSpace(stderr.String())
			return used, nil
		}
	}
}
