package cli_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

const (
	tutorialPage   = "../../docs/tutorial.md"
	tutorialFolder = "../../examples/tutorial"
	tutorialPixels = 2048 * 2048
)

// tutorialSteps has a pattern for the output of each command. The numbers depend on the
// compiler and on the processor's caches, so the page cannot be compared with a run as others are.
var tutorialSteps = []string{
	`^$`,
	`^row 1057, column 1057\n.*share_pct.*\n.*\n.* sum_columns `,
	` 4,194,304 +[\d.]+ +24 +columns\[x\] \+= pixels\[y\]\[x\];\n`,
	`^$`,
	`^row 1057, column 1057\n`,
	`(?s)In total: CEst -[\d.]+%, better\n.* better +sum_columns\n`,
	`(?s)is true.*\nexit 1\n$`,
}

// A tutorialCommand is one that the page shows, with what it shows it to print.
type tutorialCommand struct{ line, shown string }

func tutorialCommands(page string) []tutorialCommand {
	var commands []tutorialCommand
	for _, block := range regexp.MustCompile("(?s)```text\n(.*?)```\n").FindAllStringSubmatch(page, -1) {
		for _, text := range regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)[1:] {
			line, shown, _ := strings.Cut(text, "\n")
			commands = append(commands, tutorialCommand{line: line, shown: shown})
		}
	}
	return commands
}

func TestTheTutorialsFixOnlySwapsTwoLoops(t *testing.T) {
	const (
		byColumns = "  for (int x = 0; x < SIZE; x++)\n    for (int y = 0; y < SIZE; y++)\n      columns[x] +="
		byRows    = "  for (int y = 0; y < SIZE; y++)\n    for (int x = 0; x < SIZE; x++)\n      columns[x] +="
	)
	slow := readFile(t, filepath.Join(tutorialFolder, "slow.c"))
	fast := readFile(t, filepath.Join(tutorialFolder, "fast.c"))
	if slow == fast || strings.Replace(slow, byColumns, byRows, 1) != fast {
		t.Error("fast.c is not slow.c with the loops of sum_columns swapped")
	}
	if !strings.Contains(readFile(t, tutorialPage), byRows) {
		t.Error("the page does not show the fix")
	}
}

func TestTheTutorialLeadsToTheFix(t *testing.T) {
	testenv.Need(t, "sh", "gcc", "valgrind")
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(tutorialFolder)); err != nil {
		t.Fatal(err)
	}
	commands := tutorialCommands(readFile(t, tutorialPage))
	if len(commands) != len(tutorialSteps) {
		t.Fatalf("the page has %d commands, and the test knows %d", len(commands), len(tutorialSteps))
	}
	for i, command := range commands {
		printed, err := shell(dir, command.line).CombinedOutput()
		want := regexp.MustCompile(tutorialSteps[i])
		if err != nil || !want.Match(printed) {
			t.Fatalf("%s: %v\n%s\nwant %s", command.line, err, printed, want)
		}
		if !want.MatchString(command.shown) {
			t.Errorf("the page shows for %s:\n%s\nwant %s", command.line, command.shown, want)
		}
	}
	checkTutorialClaims(t, dir)
}

func checkTutorialClaims(t *testing.T, dir string) {
	before := func(metric, rows string) float64 { return sumOf(t, filepath.Join(dir, "before.counts"), metric, rows) }
	after := func(metric, rows string) float64 { return sumOf(t, filepath.Join(dir, "after.counts"), metric, rows) }
	const (
		columns = "function=sum_columns"
		rows    = "function=sum_rows"
		all     = "function~"
	)
	report := readFile(t, filepath.Join(dir, "report.html"))
	for claim, holds := range map[string]bool{
		"both sums take as many instructions": testenv.Near(before("Ir", columns), before("Ir", rows), 0.25),
		"sum_columns has 64 times the misses": testenv.Near(before("L1m", columns)/before("L1m", rows), 64, 0.05),
		"the fix misses once for 64 pixels":   testenv.Near(after("L1m", columns), tutorialPixels/64, 0.05),
		"the fix halves its function's cost":  after("CEst", columns) < before("CEst", columns)/2,
		"the fix saves a fifth of the whole":  after("CEst", all) < 0.8*before("CEst", all),
		"the report names the function":       strings.Contains(report, "sum_columns"),
	} {
		if !holds {
			t.Errorf("it is not true that %s", claim)
		}
	}
}

// sumOf returns a metric of the rows of a profile that meet a condition.
func sumOf(t *testing.T, path, metric, condition string) float64 {
	t.Helper()
	text := output(t, "", "eval", path, "-m", metric, "--where", condition, "--total", "--format", "csv")
	records := testenv.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
	return testenv.Must(strconv.ParseFloat(records[1][len(records[1])-1], 64))(t)
}
