package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sampled times the readers of sampled profiles against the tools that come with them.
func (s *suite) sampled() error {
	if err := s.pprof(); err != nil {
		return err
	}
	return s.perfData()
}

// goOutput returns the one line that a go command prints in metricc's module.
func goOutput(args ...string) (string, error) {
	output, err := command{name: "go", args: slices.Concat([]string{"go", "-C", ".."}, args)}.output()
	return strings.TrimSpace(output), err
}

// pprof reads two real profiles: that of the Go compiler, and the largest that pprof tests itself with.
func (s *suite) pprof() error {
	tool, err := goOutput("tool", "-n", "pprof") // the path of the program, so that the go command is not timed
	if err != nil {
		return err
	}
	root, err := goOutput("env", "GOROOT")
	if err != nil {
		return err
	}
	module, err := goOutput("list", "-m", "-f", "{{.Dir}}", "github.com/google/pprof")
	if err != nil {
		return err
	}
	for _, path := range []string{
		filepath.Join(root, "src/cmd/compile/default.pgo"),
		filepath.Join(module, "internal/proftest/testdata/large.cpu"),
	} {
		fmt.Printf("\nCost by function, in the pprof profile %s\n", filepath.Base(path))
		err := s.printAgainstFirst(
			command{name: "pprof -top", args: []string{tool, "-symbolize=none", "-top", path}},
			command{name: "metricc", args: []string{s.metricc, "eval", path}},
			command{name: "metricc --inclusive", args: []string{s.metricc, "eval", "--inclusive", path}},
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// perfData records the Go compiler with stacks, and reads that recording.
func (s *suite) perfData() error {
	fmt.Println("\nCost by function, in a perf.data with stacks")
	path := s.path("perf.data")
	record := strings.Fields("record -q -N -e cpu-clock -F 10000 -g")
	record = append(record, "-o", path, "go", "build", "-a", "encoding/json")
	isRecorded := available("perf", record...) // the probe is the recording itself
	if !isRecorded {
		return nil
	}
	const fields = "comm,pid,tid,period,event,ip,sym,symoff,dso" // those that metricc asks for
	script := command{
		name: "perf script",
		args: []string{"perf", "script", "-i", path, "--no-inline", "-F", fields},
	}
	err := s.printAgainstFirst(
		script,
		command{name: "metricc", args: []string{s.metricc, "eval", path}},
		command{name: "metricc --inclusive", args: []string{s.metricc, "eval", "--inclusive", path}},
	)
	if err != nil {
		return err
	}
	return s.printStackPeaks(script)
}

// printAgainstFirst prints the time of each command, and its ratio to that of the first.
func (s *suite) printAgainstFirst(commands ...command) error {
	times, err := raceCommands(s.rounds, commands)
	if err != nil {
		return err
	}
	peer := commands[0].name
	for _, c := range commands {
		fmt.Printf("  %-20s %6.3f s  %5.2fx the time of %s\n", c.name, times[c.name], times[c.name]/times[peer], peer)
	}
	return nil
}

// printStackPeaks shows whether memory follows the distinct stacks, by reading the same text once and four times over.
func (s *suite) printStackPeaks(script command) error {
	text, err := os.Create(s.path("perf.txt"))
	if err != nil {
		return err
	}
	defer text.Close() //nolint:errcheck // it is temporary
	cmd := script.cmd()
	cmd.Stdout = text
	if err := cmd.Run(); err != nil {
		return err
	}
	info, err := text.Stat()
	if err != nil {
		return err
	}
	ours := command{name: metriccName, args: []string{s.metricc, "eval", "--inclusive"}}
	for _, times := range []int64{1, 4} {
		var copies []io.Reader
		for range times {
			copies = append(copies, io.NewSectionReader(text, 0, info.Size()))
		}
		peak, err := ours.peakMB(io.MultiReader(copies...))
		if err != nil {
			return err
		}
		fmt.Printf("  metricc --inclusive takes %.0f MB for %d MB of its text\n", peak, times*info.Size()/bytesPerMB)
	}
	return nil
}
