//go:build unix

package cli_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/testenv"
)

// An exportCase is a catalog with synthetic counts that have zeros and gaps.
type exportCase struct {
	catalog string
	events  []string
	rows    [][]string // a host, a CPU, and the counts
	sample  string
}

func exportCases(t *testing.T, rows int) []*exportCase {
	random := rand.New(rand.NewPCG(9, 10))
	names := append(slices.DeleteFunc(catalog.BuiltinNames(), func(name string) bool { return name == "common" }), "../../bench/workload/bench.toml")
	for range 3 {
		text, _ := testenv.RandomCatalog(random, 15)
		names = append(names, testenv.WriteFile(t, "random.toml", text+"threshold = 'm14 > 1 and m0 < 9'\nadvice = \"it's {{ odd }}\"\n[metric.'a \"b\"; c']\nexpr = '3 / 2'\n"))
	}
	var cases []*exportCase
	for _, name := range names {
		cat, err := catalog.Builtin(name)
		if err != nil {
			cat = testenv.Must(catalog.LoadFile(name))(t)
		}
		c := &exportCase{catalog: name, events: testenv.Must(cat.Plan(nil))(t).Events}
		text := "host,cpu," + strings.Join(c.events, ",") + "\n"
		for r := range rows {
			row := []string{fmt.Sprint("h", r/2), fmt.Sprint(r % 2)}
			for _, event := range c.events {
				count := []string{"", "0", strconv.Itoa(random.IntN(3)), fmt.Sprint(random.Int64N(4e15))}[min(3, random.IntN(8+len(c.events)))]
				if event == "duration_time" {
					count = "60"
				}
				row = append(row, count)
			}
			c.rows, text = append(c.rows, row), text+strings.Join(row, ",")+"\n"
		}
		c.sample, cases = testenv.WriteFile(t, "counts.csv", text), append(cases, c)
	}
	return cases
}

func parseCSV(t *testing.T, text string) [][]string {
	return testenv.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
}

func cellValue(cell string) float64 {
	v, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

// checkSQL compares an engine with eval. query runs statements, and returns the CSV that the last one gives.
func checkSQL(t *testing.T, dialect string, query func(statements string) string) {
	const table = `my "odd"; table`
	for _, c := range exportCases(t, 12) {
		var values []string
		for _, row := range c.rows {
			values = append(values, "('"+row[0]+"',"+strings.Join(nulls(row[1:]), ",")+")")
		}
		setup := fmt.Sprintf("CREATE TEMP TABLE \"my \"\"odd\"\"; table\" (host TEXT, cpu INTEGER, \"%s\" BIGINT);\nINSERT INTO \"my \"\"odd\"\"; table\" VALUES %s;\n",
			strings.Join(c.events, `" BIGINT, "`), strings.Join(values, ","))
		for _, sums := range [][]string{nil, {"--by", "host"}, {"--total"}} {
			flags := append([]string{"-c", c.catalog, c.sample}, sums...)
			want := parseCSV(t, output(t, "", append([]string{"eval", "--format", "csv"}, flags...)...))
			got := parseCSV(t, query(setup+output(t, "", append([]string{"export", "--to", "sql", "--dialect", dialect, "--table", table}, flags...)...)))
			if len(got) != len(want) || !slices.Equal(got[0], want[0]) {
				t.Fatalf("%s %s: got %d rows of %q, want %d of %q", c.catalog, sums, len(got), got[0], len(want), want[0])
			}
			for r := range want {
				for i, cell := range want[r] {
					if got[r][i] != cell && (cell == "" || !testenv.Near(cellValue(got[r][i]), cellValue(cell), 1e-9)) {
						t.Errorf("%s %s: row %d: %s = %q; eval gives %q", c.catalog, sums, r, want[0][i], got[r][i], cell)
					}
				}
			}
		}
	}
}

func nulls(cells []string) []string {
	cells = slices.Clone(cells)
	for i, cell := range cells {
		if cell == "" {
			cells[i] = "NULL"
		}
	}
	return cells
}

func piped(t *testing.T, input string, args ...string) string {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = strings.NewReader(input)
	return testenv.Output(t, cmd)
}

func TestDuckDBGivesWhatEvalGives(t *testing.T) {
	testenv.Need(t, "duckdb")
	t.Parallel()
	checkSQL(t, "duckdb", func(statements string) string {
		return piped(t, statements, "duckdb", "-bail", "-csv", "-nullvalue", "")
	})
}

// startPostgres starts a server that listens only on a socket in a folder of its own.
func startPostgres(t *testing.T) (dir string) {
	dir = testenv.Must(os.MkdirTemp("", "pg"))(t) // t.TempDir is too long for a socket, and closed to other users
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	server := func(args ...string) {
		cmd := exec.Command(args[0], args[1:]...)
		if cmd.Dir = dir; os.Geteuid() == 0 { // it refuses to run as root
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
			if err := os.Chown(dir, nobody, nobody); err != nil {
				t.Fatal(err)
			}
		}
		testenv.Output(t, cmd)
	}
	server("initdb", "-D", "data", "-U", "test", "-A", "trust", "--no-sync", "--no-locale")
	server("pg_ctl", "-D", "data", "-w", "-l", "log", "-o", "-c listen_addresses='' -k "+dir, "start")
	t.Cleanup(func() { server("pg_ctl", "-D", "data", "-m", "immediate", "stop") })
	return dir
}

func TestPostgresGivesWhatEvalGives(t *testing.T) {
	testenv.Need(t, "initdb", "pg_ctl", "psql")
	t.Parallel()
	dir := startPostgres(t)
	query := func(statements string) string {
		return piped(t, statements, "psql", "-X", "-q", "--csv", "-v", "ON_ERROR_STOP=1", "-h", dir, "-U", "test", "postgres")
	}
	checkSQL(t, "postgres", query)

	// Copying each shared value into its users would take 2^60 steps.
	chain := "format = 1\nname = 'chain'\nversion = '1.0.0'\n[event.m0]\n"
	for i := 1; i <= 60; i++ {
		chain += fmt.Sprintf("[metric.m%d]\nexpr = '(m%d + m%[2]d) / 2'\n", i, i-1)
	}
	statement := output(t, "", "export", "--to", "sql", "--dialect", "postgres", "-m", "m60", "-c", testenv.WriteFile(t, "chain.toml", chain))
	if got := query("CREATE TEMP TABLE counts AS SELECT 7 AS m0;\n" + statement); got != "m60\n7\n" {
		t.Errorf("the chain gives %q", got)
	}
}

// Each counter grows by its count in a minute, which is the window. promtool
// compares floats exactly, so the queries do the comparing.
func TestPrometheusGivesWhatEvalGives(t *testing.T) {
	testenv.Need(t, "promtool")
	t.Parallel()
	for _, c := range exportCases(t, 6) {
		dir := filepath.Dir(c.sample)
		output(t, "", "export", "--to", "prometheus", "-c", c.catalog, "--by", "host", "--window", "1m", "--alerts", "-o", filepath.Join(dir, "rules.yml"), c.sample)
		test := "rule_files: [rules.yml]\nevaluation_interval: 1m\ntests:\n- interval: 30s\n  input_series:\n"
		for _, row := range c.rows {
			for i, event := range c.events {
				if count := cellValue(row[2+i]); !math.IsNaN(count) {
					test += fmt.Sprintf("  - {series: 'perf_events_total{event=%q,host=%q,cpu=%q}', values: '0+%.1fx2'}\n", event, row[0], row[1], count/2)
				}
			}
		}
		test += "  promql_expr_test:\n"
		want := parseCSV(t, output(t, "", "eval", "-c", c.catalog, "--by", "host", "--format", "csv", c.sample))
		for _, row := range want[1:] {
			for i, cell := range row[1:] {
				series := fmt.Sprintf("host:%s:increase1m{host=%q}", regexp.MustCompile(`\W+`).ReplaceAllString(want[0][1+i], "_"), row[0])
				check := "absent(" + series + ")"
				if cell != "" {
					check = fmt.Sprintf("abs(%s - (%s)) <= bool %g", series, cell, 1e-9*max(1, math.Abs(cellValue(cell))))
				}
				test += fmt.Sprintf("  - {expr: '%s', eval_time: 1m, exp_samples: [{labels: '{host=%q}', value: 1}]}\n", check, row[0])
			}
		}
		if err := os.WriteFile(filepath.Join(dir, "test.yml"), []byte(test), 0o600); err != nil {
			t.Fatal(err)
		}
		testenv.Output(t, exec.Command("promtool", "check", "rules", filepath.Join(dir, "rules.yml")))
		testenv.Output(t, exec.Command("promtool", "test", "rules", filepath.Join(dir, "test.yml")))
	}
}

func TestPrometheusAlertsFollowThresholds(t *testing.T) {
	testenv.Need(t, "promtool")
	rules := testenv.WriteFile(t, "rules.yml", output(t, "", "export", "--to", "prometheus", "-c", "neoverse-v2", "-m", "tma_backend_bound", "--window", "1m", "--alerts"))
	test := "rule_files: ['" + rules + "']\ntests:\n- interval: 30s\n  input_series:\n"
	// 400 and 8 of 800 slots.
	for instance, stalls := range map[string]int{"busy": 400, "fine": 8} {
		for event, count := range map[string]int{"CPU_CYCLES": 100, "STALL_SLOT_BACKEND": stalls, "BR_MIS_PRED": 0} {
			test += fmt.Sprintf("  - {series: 'perf_events_total{event=%q,instance=%q}', values: '0+%dx2'}\n", event, instance, count)
		}
	}
	test += "  promql_expr_test:\n  - {expr: 'count by (instance) (ALERTS)', eval_time: 1m, exp_samples: [{labels: '{instance=\"busy\"}', value: 1}]}\n"
	testenv.Output(t, exec.Command("promtool", "test", "rules", testenv.WriteFile(t, "test.yml", test)))
}
