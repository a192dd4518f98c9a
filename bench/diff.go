package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// The limits of diff, as docs/limits.md states them.
const (
	diffMaxSamples = 500_000
	diffMaxValues  = 2_000_000
)

// The exit codes of metricc.
const (
	exitGateFailed = 1
	exitRefused    = 2
)

// A diffCase is one size of comparison, and the exit code that it must end with.
type diffCase struct {
	rows, metrics int
	formats       []string
	exitCode      int
}

// diff prints the time and the memory of a comparison with a gate: at a usual size, at
// the limits, and just above them. The rows have the workload's 50 counters, and all of them change.
func (s *suite) diff() error {
	const usualRows = 100_000
	every := []string{"text", "markdown", "html", "csv", "json"}
	anyOne := []string{"text"}
	fmt.Println("diff with a gate (at most 300 MB for 100,000 rows, and 2 GB at the limit)")
	for _, c := range []diffCase{
		{rows: usualRows, metrics: diffMaxValues / usualRows, formats: every, exitCode: exitGateFailed},
		{rows: usualRows, metrics: diffMaxValues/usualRows + 1, formats: anyOne, exitCode: exitRefused},
		{rows: diffMaxSamples, metrics: diffMaxValues / diffMaxSamples, formats: every, exitCode: exitGateFailed},
		{rows: diffMaxSamples + 1, metrics: 1, formats: anyOne, exitCode: exitRefused},
	} {
		if err := s.runDiffCase(c); err != nil {
			return err
		}
	}
	return nil
}

func (s *suite) runDiffCase(c diffCase) error {
	before, after, err := s.diffInputs(c.rows)
	if err != nil {
		return err
	}
	metrics := s.metrics[:c.metrics]
	gate := fmt.Sprintf("new.%[1]s > 1.02 * old.%[1]s", metrics[0])
	args := []string{s.metricc, "diff", before, after, "-c", catalogPath}
	args = append(args, "-m", strings.Join(metrics, ","), "--fail-if", gate)
	for _, format := range c.formats {
		start := time.Now()
		diff := command{name: metriccName, args: slices.Concat(args, []string{"--format", format})}
		used, err := diff.usage()
		if err != nil {
			return err
		}
		if used.exitCode != c.exitCode {
			return fmt.Errorf("%d rows as %s: it exits with %d, not %d: %.500s",
				c.rows, format, used.exitCode, c.exitCode, used.remarks)
		}
		outcome := format
		if c.exitCode == exitRefused {
			outcome = "refused"
		}
		seconds := time.Since(start).Seconds()
		fmt.Printf("  %7d rows of %2d metrics  %-8s %6.2f s  %5.0f MB\n",
			c.rows, c.metrics, outcome, seconds, used.peakMB)
	}
	return nil
}

// diffInputs writes two tables with the same distinct labels. Each new row has the counts of the next old one.
func (s *suite) diffInputs(rows int) (before, after string, err error) {
	source, err := s.generate(fmt.Sprintf("diff-%d.csv", rows), rows+1)
	if err != nil {
		return "", "", err
	}
	before = s.path("diff-old.csv")
	after = s.path("diff-new.csv")
	err = errors.Join(relabel(before, source, 0, rows), relabel(after, source, 1, rows))
	return before, after, err
}

// relabel copies the header and some rows of a generated table, and numbers those rows from 0.
func relabel(path, source string, skipped, rows int) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // it is only read
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(in)
	out := bufio.NewWriter(file)
	lines.Scan()
	printf(out, "%s\n", lines.Text()) // the header
	for range skipped {
		lines.Scan()
	}
	for row := 0; row < rows && lines.Scan(); row++ {
		_, counts, _ := strings.Cut(lines.Text(), ",")
		printf(out, "row_%d,%s\n", row, counts)
	}
	return errors.Join(lines.Err(), out.Flush(), file.Close())
}
