package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"example.com/metricc.git/internal/syntax"
)

const polarsSource = `import os, sys
import polars as pl
e = [pl.col(name) for name in EVENTS]
frame = pl.scan_csv(os.environ["IN"], schema={"label": pl.String} | {name: pl.Float64 for name in EVENTS})
if sys.argv[1] == "sum":
    frame = frame.group_by("label").sum()
BODY
frame.select("label", pl.col("^m[0-9]+$")).sink_csv(sys.stdout.buffer)
`

func (s *session) writePolars() error {
	l := language{"e[%d]", `pl.col("m%d")`, "pl.lit(%s)", map[syntax.Op]string{
		syntax.Min: "pl.min_horizontal(%s, %s)", syntax.Max: "pl.max_horizontal(%s, %s)", syntax.Cond: "pl.when(%s).then(%s).otherwise(%s)",
	}}
	var body strings.Builder
	for i, root := range s.roots {
		fmt.Fprintf(&body, "frame = frame.with_columns(m%d=%s)\n", i, s.translate(root, l))
	}
	source := strings.NewReplacer("EVENTS", `["`+strings.Join(s.events, `", "`)+`"]`, "BODY", body.String()).Replace(polarsSource)
	return os.WriteFile(s.path("metrics.py"), []byte(source), 0o600)
}

func (s *session) eval(name, input string, flags ...string) command {
	return command{name: name, args: slices.Concat([]string{s.metricc, "eval", "-c", catalogPath, "--format", "csv"}, flags, []string{input})}
}

// fileJob returns metricc and its peers for "rows" or "sum".
func (s *session) fileJob(job, input string, duckdb, polars bool) ([]command, error) {
	commands := []command{s.eval("metricc", input, map[string][]string{"sum": {"--by", "label"}}[job]...)}
	if duckdb {
		query, err := os.ReadFile("workload/" + job + ".sql")
		if err != nil {
			return nil, err
		}
		query = bytes.Replace(query, []byte("threads = 2"), fmt.Append(nil, "threads = ", runtime.NumCPU()), 1)
		commands = append(commands, command{"DuckDB", []string{"duckdb", "-c", "\n" + string(query)}, []string{"IN=" + input}})
	}
	if polars {
		commands = append(commands, command{"polars", []string{"python", s.path("metrics.py"), job}, []string{"IN=" + input}})
	}
	return commands, nil
}

func checkAgreement(commands []command) error {
	var ours []float64
	for _, c := range commands {
		text, err := c.output()
		if err != nil {
			return err
		}
		_, labels, rows, err := readTable(text)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		order := make([]int, len(rows))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(labels[a], labels[b]) })
		var values []float64
		for _, i := range order {
			values = append(values, rows[i]...)
		}
		if ours == nil {
			ours = values
		} else if err := agree(ours, values); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

func (s *session) files() error {
	fmt.Printf("\nCSV to CSV, %d rows, all CPUs\n", s.rows)
	duckdb, polars := has("duckdb", "--version"), has("python", "-c", "import polars")
	small, err := s.generate("small.csv", 20_000)
	if err = cmp.Or(err, s.writePolars()); err != nil {
		return err
	}
	large, err := s.generate("large.csv", s.rows)
	if err != nil {
		return err
	}
	for _, job := range []string{"rows", "sum"} {
		commands, err := s.fileJob(job, small, duckdb, polars)
		if err = cmp.Or(err, checkAgreement(commands)); err != nil {
			return err
		}
		commands, _ = s.fileJob(job, large, duckdb, polars) // as above
		times, err := raceCommands(s.rounds, commands...)
		if err != nil {
			return err
		}
		fmt.Printf("  %s\n", map[string]string{"rows": "every row", "sum": "--by label"}[job])
		for _, c := range commands {
			peak, err := c.peakMB(nil)
			if err != nil {
				return err
			}
			fmt.Printf("    %-8s %6.2f s  %5.1fx metricc's time  %5.0f MB\n", c.name, times[c.name], times[c.name]/times["metricc"], peak)
		}
		if err := tenTimes(commands[0], large); err != nil {
			return err
		}
	}
	return nil
}

// tenTimes pipes ten copies of the file through metricc.
func tenTimes(c command, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	copies := make([]io.Reader, 10)
	for i := range copies {
		copies[i] = io.NewSectionReader(file, 0, 1<<62)
	}
	c.args = c.args[:len(c.args)-1]
	peak, err := c.peakMB(io.MultiReader(copies...))
	fmt.Printf("    metricc at ten times the rows: %.0f MB\n", peak)
	return err
}

// rewrite copies a CSV with each line changed.
func (s *session) rewrite(from, name string, change func(line string, number int) string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close() //nolint:errcheck // it is only read
	target, err := os.Create(s.path(name))
	if err != nil {
		return err
	}
	lines, out := bufio.NewScanner(source), bufio.NewWriter(target)
	for number := 0; lines.Scan(); number++ {
		_, _ = out.WriteString(change(lines.Text(), number) + "\n") // Flush reports it
	}
	return cmp.Or(lines.Err(), out.Flush(), target.Close())
}

type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

func (s *session) variants() error {
	fmt.Printf("\nOther inputs and outputs, against plain CSV to CSV\n")
	large, err := s.generate("large.csv", s.rows)
	if err != nil {
		return err
	}
	err = cmp.Or(
		s.rewrite(large, "quoted.csv", func(line string, _ int) string { return `"` + strings.ReplaceAll(line, ",", `","`) + "\"\r" }),
		s.rewrite(large, "gaps.csv", func(line string, number int) string {
			if cells := strings.Split(line, ","); number > 0 {
				cells[1+number%(len(cells)-1)] = ""
				return strings.Join(cells, ",")
			}
			return line
		}))
	if err != nil {
		return err
	}
	commands := []command{
		s.eval("plain", large), s.eval("all quoted, CRLF", s.path("quoted.csv")), s.eval("a gap in each row", s.path("gaps.csv")),
		s.eval("--format json", large, "--format", "json"), s.eval("-c ivybridge", large, "-c", "ivybridge"),
	}
	times, err := raceCommands(s.rounds, commands...)
	if err != nil {
		return err
	}
	sizes := make([]byteCount, len(commands))
	for i, c := range commands {
		cmd := c.cmd()
		if cmd.Stdout = &sizes[i]; cmd.Run() != nil {
			return fmt.Errorf("%s failed", c.name)
		}
		ratio := times[c.name] / times["plain"]
		fmt.Printf("  %-18s %6.2f s  %.2fx  %.2fx for each byte written\n", c.name, times[c.name], ratio, ratio*float64(sizes[0])/float64(sizes[i]))
	}
	return nil
}

func (s *session) startup() error {
	fmt.Printf("\nFrom start to answer, on one small file\n")
	if err := os.WriteFile(s.path("empty.go"), []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		return err
	}
	empty, err := s.build("empty", "empty.go", s.dir)
	if err != nil {
		return err
	}
	commands := []command{
		{name: "an empty Go program", args: []string{empty}},
		{name: "perf stat, generic", args: []string{s.metricc, "eval", "../examples/perf-stat.txt"}},
		{name: "CSV, ivybridge", args: []string{s.metricc, "eval", "-c", "ivybridge", "../examples/ivybridge.csv"}},
		{name: "profile, kcachegrind", args: []string{s.metricc, "eval", "../examples/cycle-estimate.callgrind"}},
	}
	times, err := raceCommands(20*s.rounds, commands...)
	for _, c := range commands {
		fmt.Printf("  %-22s %5.1f ms  %+5.1f ms\n", c.name, 1e3*times[c.name], 1e3*(times[c.name]-times[commands[0].name]))
	}
	return err
}
