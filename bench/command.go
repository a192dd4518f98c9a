package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// metriccName names metricc among its peers in a race.
const metriccName = "metricc"

// A command is a program to time.
type command struct {
	name string
	args []string // the program first
	env  []string // added to our own
}

// available reports whether a peer's probe runs. If not, it prints that the peer is skipped.
func available(program string, args ...string) bool {
	if err := exec.Command(program, args...).Run(); err != nil {
		fmt.Printf("  skipped: %s %s does not run\n", program, strings.Join(args, " "))
		return false
	}
	return true
}

func (c command) cmd() *exec.Cmd {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Env = append(os.Environ(), c.env...)
	return cmd
}

// seconds runs the command, discards its output, and returns its wall time.
func (c command) seconds() (float64, error) {
	start := time.Now()
	err := c.cmd().Run()
	return time.Since(start).Seconds(), err
}

// raceCommands returns the median seconds of each command, by name.
func raceCommands(rounds int, commands []command) (map[string]float64, error) {
	var contenders []contender
	for _, c := range commands {
		contenders = append(contenders, contender{name: c.name, measure: c.seconds})
	}
	return race(rounds, contenders)
}

// output runs the command and returns its standard output.
func (c command) output() (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.cmd()
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", c.name, err, &stderr)
	}
	return stdout.String(), nil
}

// A byteCounter is a writer that keeps only the number of bytes.
type byteCounter int

func (n *byteCounter) Write(p []byte) (int, error) {
	*n += byteCounter(len(p))
	return len(p), nil
}

// outputSize runs the command and returns the size of its standard output, in bytes.
func (c command) outputSize() (float64, error) {
	var size byteCounter
	cmd := c.cmd()
	cmd.Stdout = &size
	if err := cmd.Run(); err != nil {
		return 0, fmt.Errorf("%s: %w", c.name, err)
	}
	return float64(size), nil
}
