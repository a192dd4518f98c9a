package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// These tests try the limits of docs/limits.md at their value and one above it.
// Those that take seconds or gigabytes are in the part "limits" of the benchmark.

const (
	limitsPage    = "../../docs/limits.md"
	mebibyte      = 1 << 20
	catalogHeader = "format = 1\nname = \"c\"\nversion = \"1.0.0\"\n"
	perfLines     = "200,,cycles,1000,100.00,,\n300,,instructions,1000,100.00,,\n"
)

// numbered joins the format, filled in with each number from 1 to n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

// padded returns text of this size, with the filler between start and end.
func padded(start, filler, end string, size int) string {
	missing := size - len(start) - len(end)
	return start + strings.Repeat(filler, missing/len(filler)+1)[:missing] + end
}

// A limitInput is the files of a command. It runs on the one named main.
type limitInput map[string]string

// A limit is one figure on the page.
type limit struct {
	name    string
	page    string // its words there
	value   int
	command string
	input   func(n int) limitInput
	refusal string // a part of the message above the limit
	rejects bool   // the input is wrong in another way, even within the limit
}

func oneFile(text func(n int) string) func(n int) limitInput {
	return func(n int) limitInput { return limitInput{"main": text(n)} }
}

func oneCatalog(body func(n int) string) func(n int) limitInput {
	return oneFile(func(n int) string { return catalogHeader + body(n) })
}

func oneFormula(formula func(n int) string) func(n int) limitInput {
	return oneCatalog(func(n int) string { return "[event.a]\n[metric.m]\nexpr = \"" + formula(n) + "\"\n" })
}

func oneUnit(format string) func(n int) limitInput {
	return oneCatalog(func(n int) string { return fmt.Sprintf("[unit.own]\nequals = \""+format+"\"\n", n) })
}

func chainOfCatalogs(files int) limitInput {
	input := limitInput{}
	name := "main"
	for i := 1; i < files; i++ {
		parent := fmt.Sprintf("p%d.toml", i)
		input[name] = catalogHeader + fmt.Sprintf("extends = %q\n", parent)
		name = parent
	}
	input[name] = catalogHeader + "extends = \"generic\"\n"
	return input
}

func catalogWithParents(files int) limitInput {
	input := limitInput{"main": catalogHeader + "extends = [" + numbered(`"p%d.toml",`, files-1) + "]\n"}
	for i := 1; i < files; i++ {
		input[fmt.Sprintf("p%d.toml", i)] = catalogHeader
	}
	return input
}

var catalogLimits = []limit{
	{
		name: "size", page: "catalog file | 16 MiB", value: 16 * mebibyte, refusal: "limit of 16 MiB",
		input: oneFile(func(n int) string { return padded(catalogHeader+"#", " ", "\n", n) }),
	},
	{name: "chain", page: "16 files, besides the built-ins", value: 16, refusal: "limit of 16", input: chainOfCatalogs},
	{name: "files", page: "with the built-ins | 64", value: 64, refusal: "limit of 64", input: catalogWithParents},
	{
		name: "units", page: "defines | 256", value: 256, refusal: "limit of 256",
		input: oneCatalog(func(n int) string { return numbered("[unit.own%d]\n", n) }),
	},
	{name: "large unit", page: "to 1e100", value: 100, refusal: "1e+100", input: oneUnit("1e%d byte")},
	{name: "small unit", page: "from 1e-100", value: 100, refusal: "1e-100", input: oneUnit("1e-%d byte")},
	{
		name: "power", page: "powers up to 16", value: 16, refusal: "limit of 16",
		input: oneCatalog(func(n int) string {
			return "[unit.own]\nequals = \"byte" + strings.Repeat("*byte", n-1) + "\"\n"
		}),
	},
	{
		name: "dotted keys", page: "TOML | 16 levels", value: 16, refusal: "limit of 16 levels", rejects: true,
		input: oneCatalog(func(n int) string { return strings.Repeat("a.", n-1) + "a = 1\n" }),
	},
	{
		name: "inline tables", page: "TOML | 16 levels", value: 16, refusal: "limit of 16 levels", rejects: true,
		input: oneCatalog(func(n int) string {
			return strings.Repeat("a = {", n-1) + "a = 1" + strings.Repeat("}", n-1) + "\n"
		}),
	},
	{
		name: "arrays", page: "TOML | 16 levels", value: 16, refusal: "limit of 16 levels", rejects: true,
		input: oneCatalog(func(n int) string {
			return "a = " + strings.Repeat("[", n-1) + "1" + strings.Repeat("]", n-1) + "\n"
		}),
	},
	{
		name: "key", page: "1,024 bytes", value: 1024, refusal: "limit of 1024 bytes",
		input: oneCatalog(func(n int) string {
			return "[event." + strings.Repeat("a", n-len("event"+"unit")) + "]\nunit = \"byte\"\n"
		}),
	},
	{
		name: "formula size", page: "A formula | 256 KiB", value: 256 << 10, refusal: "limit of 256 KiB",
		input: oneFormula(func(n int) string { return padded("a +", " ", "a", n) }),
	},
	{
		name: "formula parts", page: "10,000 operands and operators", value: 10_000, refusal: "limit of 10,000",
		input: oneFormula(func(n int) string {
			operands := (n + 1) / 2
			signs := n - (2*operands - 1)
			return strings.Repeat("-", signs) + "a" + strings.Repeat("+a", operands-1)
		}),
	},
	{
		name: "formula nesting", page: "10,000 levels", value: 10_000, refusal: "limit of 10,000",
		input: oneFormula(func(n int) string { return strings.Repeat("(", n-1) + "a" + strings.Repeat(")", n-1) }),
	},
}

// csvWithRow returns a table with a row of this size, with its line break, after so many short rows.
func csvWithRow(rowsBefore int, filler string) func(n int) limitInput {
	return oneFile(func(n int) string {
		const short = "a,200,300\n"
		return "host,cycles,instructions\n" + strings.Repeat(short, rowsBefore) +
			padded(`"`, filler, "\",200,300\n", n) + short
	})
}

func wideTable(columns int) string {
	return "cycles,instructions" + numbered(",e%d", columns-2) + "\n" + "1" + strings.Repeat(",1", columns-1) + "\n"
}

var inputLimits = []limit{
	{
		name: "first row", page: "CSV row | 8 MiB", value: 8 * mebibyte, refusal: "limit of 8 MiB",
		input: csvWithRow(0, "x"),
	},
	{
		name: "late row", page: "CSV row | 8 MiB", value: 8 * mebibyte, refusal: "limit of 8 MiB",
		input: csvWithRow(20_000, "x"),
	},
	{
		name: "row of many lines", page: "CSV row | 8 MiB", value: 8 * mebibyte, refusal: "limit of 8 MiB",
		input: csvWithRow(20_000, strings.Repeat("x", 999)+"\n"),
	},
	{
		name: "line", page: "CSV row | 8 MiB", value: 8 * mebibyte, refusal: "limit of 8 MiB",
		input: oneFile(func(n int) string { return perfLines + padded("#", "x", "\n", n) }),
	},
	{
		name: "text before the counts", page: "counts begin | 16 MiB", value: 16*mebibyte + 64<<10,
		refusal: "limit of 16 MiB",
		input: oneFile(func(n int) string {
			const counts = "\n Performance counter stats for './prog':\n"
			return padded("", strings.Repeat("x", 999)+"\n", counts, n) + "200 cycles\n300 instructions\n"
		}),
	},
	{name: "columns", page: "sample | 50,000", value: 50_000, refusal: "limit of 50000", input: oneFile(wideTable)},
	{
		name: "events of a profile", page: "1,000", value: 1000, refusal: "limit of 1000", command: "eval -m Ir",
		input: oneFile(func(n int) string { return "events: Ir" + numbered(" e%d", n-1) + "\nfn=f\n1 1\n" }),
	},
	{
		name: "formulas of a profile", page: "200 `event:`", value: 200, refusal: "limit of 200", command: "eval -m Ir",
		input: oneFile(func(n int) string { return numbered("event: e%d = Ir\n", n) + "events: Ir\nfn=f\n1 1\n" }),
	},
}

const goResult = "BenchmarkA 10 5 ns/op"

var sampledAndBenchmarkLimits = []limit{
	{
		name: "events", page: "sampled profile | 1,000", value: 1000, refusal: "limit of 1000", command: "eval -m e1",
		input: oneFile(func(n int) string { return numbered("app 1 1.5: 3 e%d: 401000 f (/a)\n", n) }),
	},
	{
		name: "frames", page: "one stack | 100,000", value: 100_000, refusal: "limit of 100000",
		command: "eval --inclusive",
		input:   oneFile(func(n int) string { return strings.Repeat("f;", n-1) + "g 5\n" }),
	},
	{
		name: "values", page: "1,000 values and labels", value: 1000, refusal: "limit of 1000",
		command: "eval -m time_per_op",
		input:   oneFile(func(n int) string { return goResult + numbered(" 5 u%d", n-1) + "\nPASS\n" }),
	},
	{
		name: "saved counts", page: "(run.md#saved-counts) | 8 MiB", value: 8 * mebibyte, refusal: "limit of 8 MiB",
		input: oneFile(func(n int) string {
			const end = `"],"catalog":{"name":"generic"}}` + "\n"
			return padded(`# metricc counts 1 {"command":["`, "x", end, n) + perfLines
		}),
	},
}

func TestLimitsOfSampledProfilesAndBenchmarks(t *testing.T) {
	tryLimits(t, sampledAndBenchmarkLimits, "eval")
}

func TestLimitsOfCatalogs(t *testing.T) { tryLimits(t, catalogLimits, "list metrics -c") }

func TestLimitsOfInputs(t *testing.T) { tryLimits(t, inputLimits, "eval --total -m ipc") }

func tryLimits(t *testing.T, limits []limit, usualCommand string) {
	page := readFile(t, limitsPage)
	for _, l := range limits {
		if l.command == "" {
			l.command = usualCommand
		}
		t.Run(l.name, func(t *testing.T) {
			if !strings.Contains(page, l.page) {
				t.Errorf("docs/limits.md does not say %q", l.page)
			}
			said, code := runOnInput(t, l.command, l.input(l.value))
			if (code != 0) != l.rejects || strings.Contains(said, l.refusal) {
				t.Errorf("at the limit: exit %d, %.300s", code, said)
			}
			said, code = runOnInput(t, l.command, l.input(l.value+1))
			if code != 2 || !strings.Contains(said, l.refusal) {
				t.Errorf("above the limit: exit %d, %.300s", code, said)
			}
		})
	}
}

// runOnInput returns all that the command prints, and its exit code.
func runOnInput(t *testing.T, command string, input limitInput) (said string, code int) {
	dir := t.TempDir()
	for name, text := range input {
		writeFile(t, filepath.Join(dir, name), text)
	}
	args := append(strings.Fields(command), filepath.Join(dir, "main"))
	stdout, stderr, code := run("", args...)
	return stderr + stdout, code
}

// A cut is a figure on the page past which output changes, while the command still runs.
type cut struct {
	page    string
	value   int
	command string
	input   func(n int) limitInput
	sign    string // is in the output only above the value
}

func approximateMetrics(n int) string {
	return "[event.a]\n" + numbered("[metric.m%d]\nexpr = \"a\"\napprox = \"reason %[1]d\"\n", n)
}

func lackingEvents(n int) string {
	return numbered("[event.e%d]\n", n) + "[event.a]\n[metric.m]\nexpr = \"a" + numbered("+e%d", n) + "\"\n"
}

// repeatedCycles returns perf's counts of so many groups that each have cycles. The first has instructions too.
func repeatedCycles(groups, counts int) string {
	var text strings.Builder
	text.WriteString("300,,instructions,1000,10.00,,\n")
	share := 0
	for group := range groups {
		share = 10 + group%2 // neighbours that differ are in different groups
		fmt.Fprintf(&text, "200,,cycles,1000,%d.00,,\n", share)
	}
	for i := range counts - groups - 1 {
		fmt.Fprintf(&text, "1,,e%d,1000,%d.00,,\n", i, share)
	}
	return text.String()
}

var cuts = []cut{
	{
		page: "keys past the 100th", value: 100, sign: "taken for repeats", command: "eval",
		input: oneFile(func(n int) string { return numbered("key%d: a\n", n) + goResult + "\nPASS\n" }),
	},
	{
		page: "Errors in a catalog | 500", value: 500, sign: "the rest are not shown", command: "check",
		input: oneCatalog(func(n int) string { return numbered("bad%d = 1\n", n) }),
	},
	{
		page: "standard error | 200", value: 200, sign: "further caveats",
		command: "eval --counts a=1 --format csv -c", input: oneCatalog(approximateMetrics),
	},
	{
		page: "Footnotes | 60", value: 60, sign: "further caveats",
		command: "eval --counts a=1 -c", input: oneCatalog(approximateMetrics),
	},
	{
		page: "condition | 10", value: 10, sign: "more failure", command: "eval -m ipc --fail-if ipc>0",
		input: oneFile(func(n int) string { return "host,cycles,instructions\n" + numbered("h%d,1,1\n", n) }),
	},
	{
		page: "events that a result lacks | 24", value: 24, sign: "and more",
		command: "eval --counts a=1 -m m -c", input: oneCatalog(lackingEvents),
	},
	{
		page: "250 groups", value: 250, sign: "counted more than once", command: "eval -m ipc",
		input: oneFile(func(n int) string { return repeatedCycles(n, n+1) }),
	},
	{
		page: "up to 1,000 counts", value: 1000, sign: "counted more than once", command: "eval -m ipc",
		input: oneFile(func(n int) string { return repeatedCycles(2, n) }),
	},
}

func TestLimitsOfOutput(t *testing.T) {
	page := readFile(t, limitsPage)
	for _, c := range cuts {
		if !strings.Contains(page, c.page) {
			t.Errorf("docs/limits.md does not say %q", c.page)
		}
		for _, n := range []int{c.value, c.value + 1} {
			said, _ := runOnInput(t, c.command, c.input(n))
			hasSign := strings.Contains(said, c.sign)
			if hasSign != (n > c.value) {
				t.Errorf("%s: with %d, %q is said: %t", c.page, n, c.sign, hasSign)
			}
		}
	}
}
