package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// A command is a program to time. Its output is discarded.
type command struct {
	name string
	args []string
	env  []string
}

func (c command) cmd() *exec.Cmd {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Env = append(os.Environ(), c.env...)
	return cmd
}

func timing(work func()) (seconds float64) {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func (c command) contender() contender {
	return contender{c.name, func() (seconds float64, err error) {
		seconds = timing(func() { err = c.cmd().Run() })
		return seconds, err
	}}
}

func raceCommands(rounds int, commands ...command) (map[string]float64, error) {
	var contenders []contender
	for _, c := range commands {
		contenders = append(contenders, c.contender())
	}
	return race(rounds, contenders)
}

func (c command) output() (string, error) {
	cmd := c.cmd()
	var out, remarks bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &remarks
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", c.name, err, &remarks)
	}
	return out.String(), nil
}

// peakMB returns the largest resident size that Linux reported while the command ran, or 0.
// The usage that wait returns would include this program's own, from before the exec.
func (c command) peakMB(stdin io.Reader) (float64, error) {
	cmd := c.cmd()
	cmd.Stdin = stdin
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	done, peak := make(chan error), 0.0
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return peak, err
		case <-time.After(5 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)) // it may have just ended
			if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
				kilobytes, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
				peak = max(peak, kilobytes/1024)
			}
		}
	}
}
