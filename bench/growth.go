package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

const (
	growthFactor = 10
	// steepRatio is above the ratio of a sort, and far below that of quadratic work.
	steepRatio = 2 * growthFactor
	// inputWord stands for the input's files in the words of a command.
	inputWord = "INPUT"
)

// A growingInput is an input that can be made at any size.
type growingInput struct {
	what   string // the things that its size counts
	usual  int    // its size with the default of -rows
	file   string // the name of its file
	write  content
	isMany bool // the size is the number of files, each of rowsPerFile rows
}

const rowsPerFile = 100

// A growthJob is some commands over one input.
type growthJob struct {
	input    growingInput
	commands []string
}

var growthJobs = []growthJob{
	{
		input: growingInput{what: "rows", usual: 20_000, file: "hosts.csv", write: hostRows},
		commands: []string{
			"eval --format text INPUT",
			"eval --format csv INPUT",
			"eval --format json INPUT",
			"eval --format markdown INPUT",
			"eval --format html INPUT",
			"eval --format csv --by host INPUT",
			"eval --format csv --sort ipc INPUT",
			"eval --format csv --fail-if ipc>9 INPUT",
			"diff --format text -m ipc INPUT INPUT",
			"diff --format json -m ipc INPUT INPUT",
			"explain ipc INPUT",
			"events INPUT",
		},
	},
	{
		input:    growingInput{what: "files", usual: 100, file: "hosts.csv", write: hostRows, isMany: true},
		commands: []string{"eval --format csv INPUT", "eval --total INPUT"},
	},
	{
		input:    growingInput{what: "hosts in a long CSV", usual: 20_000, file: "long.csv", write: eventRows},
		commands: []string{"eval --format csv INPUT"},
	},
	{
		input:    growingInput{what: "series of readings", usual: 20_000, file: "readings.csv", write: readings},
		commands: []string{"eval --format csv --delta INPUT"},
	},
	{
		input:    growingInput{what: "label columns", usual: 1000, file: "wide.csv", write: wideRow},
		commands: []string{"eval INPUT", "eval --format csv INPUT INPUT", "diff INPUT INPUT"},
	},
	{
		input:    growingInput{what: "intervals", usual: 10_000, file: "perf.csv", write: intervals},
		commands: []string{"eval INPUT", "eval --total INPUT"},
	},
	{
		input:    growingInput{what: "functions", usual: 10_000, file: "callgrind.out", write: functions},
		commands: []string{"eval INPUT", "eval --inclusive INPUT", "diff INPUT INPUT"},
	},
	{
		input: growingInput{what: "metrics", usual: 500, file: "random.toml", write: randomCatalog},
		commands: []string{
			"eval -c INPUT --counts e0=1 -e twice=2*e0",
			"explain all -c INPUT",
			"check INPUT",
			"check --against INPUT INPUT",
			"list metrics -c INPUT",
			"list events -c INPUT --format json",
			"events -c INPUT",
			"export -c INPUT --to sql --dialect duckdb",
			"export -c INPUT --to prometheus",
			"export -c INPUT --to go",
			"export -c INPUT --to c",
		},
	},
	{
		// PostgreSQL allows only 1,664 columns.
		input:    growingInput{what: "metrics", usual: 70, file: "random.toml", write: randomCatalog},
		commands: []string{"export -c INPUT --to sql --dialect postgres"},
	},
	{
		input:    growingInput{what: "of Arm's metrics", usual: 500, file: "arm.json", write: armMetrics},
		commands: []string{"import arm INPUT"},
	},
	{
		input:    growingInput{what: "of perf's metrics", usual: 500, file: "list.json", write: perfMetrics},
		commands: []string{"import perf INPUT"},
	},
}

// growth runs each verb at a usual size and at ten times that.
func (s *suite) growth() error {
	fmt.Printf("\nCPU time and peak memory at a usual size, and their ratios at %d times that size\n", growthFactor)
	var failures []error
	for _, job := range growthJobs {
		failures = append(failures, s.grow(job))
	}
	return errors.Join(failures...)
}

func (s *suite) grow(job growthJob) error {
	const leastSize = 5
	size := max(leastSize, job.input.usual*s.rows/defaultRows)
	fmt.Printf("  %d %s\n", size, job.input.what)
	dir := s.path("growth")
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	small, err := job.input.create(dir+"/small", size)
	if err != nil {
		return err
	}
	large, err := job.input.create(dir+"/large", growthFactor*size)
	if err != nil {
		return err
	}
	var failures []error
	for _, words := range job.commands {
		failures = append(failures, s.compareSizes(words, small, large))
	}
	return errors.Join(failures...)
}

// compareSizes runs a command on the small and on the large files, and prints the ratios.
func (s *suite) compareSizes(words string, small, large []string) error {
	before, err := s.onFiles(words, small).leastUsage(s.rounds)
	if err != nil {
		return err
	}
	after, err := s.onFiles(words, large).leastUsage(s.rounds)
	if err != nil {
		return err
	}
	timeRatio := after.cpuSeconds / before.cpuSeconds
	memoryRatio := after.peakMB / before.peakMB
	verdict := ""
	if timeRatio > steepRatio || memoryRatio > steepRatio {
		verdict = "  grows more than linearly"
	}
	fmt.Printf("    %-44s %6.3f s %5.1fx  %4.0f MB %4.1fx%s\n",
		words, before.cpuSeconds, timeRatio, before.peakMB, memoryRatio, verdict)
	return nil
}

// create writes the input at this size, and returns its files.
func (in growingInput) create(dir string, size int) ([]string, error) {
	if !in.isMany {
		path := dir + "/" + in.file
		return []string{path}, in.write.create(path, size)
	}
	var paths []string
	for i := range size {
		path := fmt.Sprintf("%s/%d-%s", dir, i, in.file)
		if err := in.write.create(path, rowsPerFile); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// onFiles returns the command of metricc with these words, where inputWord stands for the files.
func (s *suite) onFiles(words string, files []string) command {
	args := []string{s.metricc}
	for word := range strings.FieldsSeq(words) {
		if word == inputWord {
			args = slices.Concat(args, files)
		} else {
			args = append(args, word)
		}
	}
	return command{name: words, args: args}
}

// leastUsage runs a command that must succeed several times. It returns the least time, which
// other load disturbs least, and the largest peak, since polling can only miss some of it.
func (c command) leastUsage(rounds int) (usage, error) {
	least := usage{cpuSeconds: math.Inf(1)}
	for range rounds {
		used, err := c.usage()
		if err != nil {
			return usage{}, err
		}
		if used.exitCode != 0 {
			return usage{}, fmt.Errorf("%s exits with %d: %.500s", c.name, used.exitCode, used.remarks)
		}
		least.cpuSeconds = min(least.cpuSeconds, used.cpuSeconds)
		least.peakMB = max(least.peakMB, used.peakMB)
	}
	return least, nil
}
