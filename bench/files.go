package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"example.com/metricc.git/internal/syntax"
)

// checkedRows is the size of the file on which the peers' values are compared with ours.
const checkedRows = 20_000

const polarsSource = `import os, sys
import polars as pl
e = [pl.col(name) for name in EVENTS]
frame = pl.scan_csv(os.environ["IN"], schema={"label": pl.String} | {name: pl.Float64 for name in EVENTS})
if sys.argv[1] == "sum":
    frame = frame.group_by("label").sum()
BODY
frame.select("label", pl.col("^m[0-9]+$")).sink_csv(sys.stdout.buffer)
`

const polarsScript = "metrics.py"

var polarsLanguage = language{
	statement: "frame = frame.with_columns(m%d=%s)\n",
	event:     "e[%d]",
	metric:    `pl.col("m%d")`,
	number:    "pl.lit(%s)",
	forms: map[syntax.Op]string{
		syntax.Min:  "pl.min_horizontal(%s, %s)",
		syntax.Max:  "pl.max_horizontal(%s, %s)",
		syntax.Cond: "pl.when(%s).then(%s).otherwise(%s)",
	},
}

// A fileJob turns a CSV of counts into a CSV of metrics.
type fileJob struct {
	name  string // of DuckDB's query file, and the argument of the polars script
	title string
	flags []string // of metricc eval
}

var (
	everyRow = fileJob{name: "rows", title: "every row"}
	byLabel  = fileJob{name: "sum", title: "--by label", flags: []string{"--by", "label"}}
)

// filePeers says which peers are installed.
type filePeers struct{ duckdb, polars bool }

// files times each job on a large file, after checking on a small one that all peers give the same values.
func (s *suite) files() error {
	fmt.Printf("\nCSV to CSV, %d rows, all CPUs\n", s.rows)
	peers := filePeers{
		duckdb: available("duckdb", "--version"),
		polars: available("python", "-c", "import polars"),
	}
	if err := s.writePolarsScript(); err != nil {
		return err
	}
	small, err := s.generate("small.csv", checkedRows)
	if err != nil {
		return err
	}
	large, err := s.largeCSV()
	if err != nil {
		return err
	}
	for _, job := range []fileJob{everyRow, byLabel} {
		if err := s.checkJob(job, small, peers); err != nil {
			return err
		}
		if err := s.timeJob(job, large, peers); err != nil {
			return err
		}
	}
	return s.manyFiles(large, peers)
}

func (s *suite) writePolarsScript() error {
	eventList := `["` + strings.Join(s.events, `", "`) + `"]`
	fill := strings.NewReplacer("EVENTS", eventList, "BODY", s.statements(polarsLanguage))
	return s.writeFile(polarsScript, []byte(fill.Replace(polarsSource)))
}

// eval returns a metricc eval of the workload, to CSV. The arguments may override both.
func (s *suite) eval(name string, args ...string) command {
	common := []string{s.metricc, "eval", "-c", catalogPath, "--format", "csv"}
	return command{name: name, args: slices.Concat(common, args)}
}

// jobCommands returns the commands that do a job: metricc first, and then its peers.
func (s *suite) jobCommands(job fileJob, input string, peers filePeers) ([]command, error) {
	ours := s.eval(metriccName, job.flags...)
	ours.args = append(ours.args, input)
	commands, err := s.peerCommands(job, input, peers)
	return slices.Insert(commands, 0, ours), err
}

// peerCommands returns the commands of the peers for a job. input may be a pattern that matches many files.
func (s *suite) peerCommands(job fileJob, input string, peers filePeers) ([]command, error) {
	var commands []command
	env := []string{"IN=" + input}
	if peers.duckdb {
		query, err := os.ReadFile("workload/" + job.name + ".sql")
		if err != nil {
			return nil, err
		}
		query = bytes.Replace(query, []byte("threads = 2"), fmt.Append(nil, "threads = ", runtime.NumCPU()), 1)
		// The line break keeps a query that starts with "--" from being read as a flag.
		args := []string{"duckdb", "-c", "\n" + string(query)}
		commands = append(commands, command{name: "DuckDB", args: args, env: env})
	}
	if peers.polars {
		args := []string{"python", s.path(polarsScript), job.name}
		commands = append(commands, command{name: "polars", args: args, env: env})
	}
	return commands, nil
}

// checkJob fails unless every peer gives the values that metricc gives.
func (s *suite) checkJob(job fileJob, input string, peers filePeers) error {
	commands, err := s.jobCommands(job, input, peers)
	if err != nil {
		return err
	}
	ours, err := valuesByLabel(commands[0])
	if err != nil {
		return err
	}
	for _, peer := range commands[1:] {
		theirs, err := valuesByLabel(peer)
		if err != nil {
			return err
		}
		if err := agree(ours, theirs); err != nil {
			return fmt.Errorf("%s: %w", peer.name, err)
		}
	}
	return nil
}

// valuesByLabel runs a command and returns its values, row after row. It sorts the rows, as peers order groups freely.
func valuesByLabel(c command) ([]float64, error) {
	text, err := c.output()
	if err != nil {
		return nil, err
	}
	_, rows, err := readTable(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	slices.SortStableFunc(rows, func(a, b tableRow) int { return strings.Compare(a.label, b.label) })
	var values []float64
	for _, row := range rows {
		values = append(values, row.values...)
	}
	return values, nil
}

// timeJob races metricc and its peers on one file.
func (s *suite) timeJob(job fileJob, input string, peers filePeers) error {
	commands, err := s.jobCommands(job, input, peers)
	if err != nil {
		return err
	}
	if err := s.printRace(job.title, commands); err != nil {
		return err
	}
	return s.printPeakAtTenTimes(job, input)
}

// printRace prints the time and the peak memory of each command.
func (s *suite) printRace(title string, commands []command) error {
	times, err := raceCommands(s.rounds, commands)
	if err != nil {
		return err
	}
	fmt.Printf("  %s\n", title)
	for _, c := range commands {
		peak, err := c.peakMB(nil)
		if err != nil {
			return err
		}
		seconds := times[c.name]
		ratio := seconds / times[metriccName]
		fmt.Printf("    %-8s %6.2f s  %5.1fx metricc's time  %5.0f MB\n", c.name, seconds, ratio, peak)
	}
	return nil
}

// printPeakAtTenTimes pipes ten copies of a file through metricc, to show whether its memory grows with the input.
func (s *suite) printPeakAtTenTimes(job fileJob, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	copies := make([]io.Reader, 10)
	for i := range copies {
		copies[i] = io.NewSectionReader(file, 0, info.Size())
	}
	peak, err := s.eval(metriccName, job.flags...).peakMB(io.MultiReader(copies...))
	if err != nil {
		return err
	}
	fmt.Printf("    metricc at ten times the rows: %.0f MB\n", peak)
	return nil
}
