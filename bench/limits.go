package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
)

const mebibyte = 1 << 20

// A limit is a figure of docs/limits.md that takes seconds or gigabytes to reach.
// The tests of internal/cli try the others.
type limit struct {
	name    string
	value   int
	write   content
	perFile int // the most of the value that goes in one file; 0 for all
	command string
	refusal string // a part of the message above the limit
}

func (s *suite) costlyLimits() []limit {
	return []limit{
		{name: "labels in a sum", value: 2_000_000, write: hostRows, command: "eval --by host", refusal: "2000000"},
		{name: "labels in a sort", value: 2_000_000, write: hostRows, command: "eval --sort ipc", refusal: "2000000"},
		{name: "labels, a row an event", value: 2_000_000, write: eventRows, command: "eval", refusal: "2000000"},
		{name: "series of --delta", value: 2_000_000, write: readings, command: "eval --delta", refusal: "2000000"},
		{name: "functions of a profile", value: 2_000_000, write: selfCosts, command: "eval", refusal: "2000000"},
		{
			name: "counts in a sum", value: 50_000_000 / len(s.events), write: s.wideHostRows,
			command: "eval -c workload/bench.toml -m ipc --by host", refusal: "50000000",
		},
		{
			name: "counts in a sort", value: 50_000_000 / len(s.events), write: s.wideHostRows,
			command: "eval -c workload/bench.toml -m ipc --sort ipc", refusal: "50000000",
		},
		{name: "times in a sum", value: 30_000_000, write: moments, command: "eval --total", refusal: "30000000"},
		{name: "events of perf stat", value: 50_000, write: perfEvents, command: "eval", refusal: "50000"},
		{
			name: "unpacked size", value: 256 * mebibyte, write: gzippedRows,
			command: "eval --total", refusal: "256 MiB",
		},
		{name: "PAPI's output", value: 256 * mebibyte, write: papiOutput, command: "eval", refusal: "256 MiB"},
		{
			name: "a file to import", value: 32 * mebibyte, write: paddedMetrics,
			command: "import perf", refusal: "32 MiB",
		},
		{
			name: "all files to import", value: 256 * mebibyte, write: paddedMetrics, perFile: 30 * mebibyte,
			command: "import perf", refusal: "256 MiB",
		},
	}
}

// limits tries each limit at its value and one above, with one input at a time.
func (s *suite) limits() error {
	fmt.Printf("\nCPU time and peak memory at each limit, and CPU time to refuse one more\n")
	var failures []error
	for _, l := range s.costlyLimits() {
		if !strings.Contains(l.name, s.limitWord) {
			continue
		}
		if err := s.tryLimit(l); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", l.name, err))
		}
	}
	return errors.Join(failures...)
}

func (s *suite) tryLimit(l limit) error {
	at, err := s.runAtSize(l, l.value)
	if err != nil {
		return err
	}
	above, err := s.runAtSize(l, l.value+1)
	if err != nil {
		return err
	}
	fmt.Printf("  %-26s %10d  %5.1f s %5.0f MB  %5.1f s\n",
		l.name, l.value, at.cpuSeconds, at.peakMB, above.cpuSeconds)
	if at.exitCode != 0 {
		return fmt.Errorf("at the limit, it exits with %d: %.500s", at.exitCode, at.remarks)
	}
	if above.exitCode == 0 || !strings.Contains(above.remarks, "limit of "+l.refusal) {
		return fmt.Errorf("above the limit, it exits with %d: %.500s", above.exitCode, above.remarks)
	}
	return nil
}

func (s *suite) runAtSize(l limit, size int) (usage, error) {
	dir := s.path("limits")
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	var paths []string
	for size > 0 {
		part := min(size, cmp.Or(l.perFile, size))
		path := fmt.Sprintf("%s/%d.json", dir, len(paths)) // import wants this extension; eval goes by the content
		if err := l.write.create(path, part); err != nil {
			return usage{}, err
		}
		paths = append(paths, path)
		size -= part
	}
	words := l.command + " " + inputWord
	if strings.HasPrefix(words, "eval") {
		words += " --format csv"
	}
	return s.onFiles(words, paths).usage()
}
