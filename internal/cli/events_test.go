package cli_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

// eventInList finds the events in the argument of perf's -e, whose terms may have commas between slashes.
var eventInList = regexp.MustCompile(`[^,{}/]+(?:/[^/]*/)?`)

// Synthetic counts, under the names that the commands give to perf, must yield every metric that was planned.
func TestPlannedCommandsReadBack(t *testing.T) {
	for _, name := range []string{"generic", "ivybridge", "skylakex", "icelakex", "sapphirerapids", "zen4", "neoverse-v2"} {
		for planFlag, evalFlag := range map[string]string{"--run-per-group=false": "--total", "--run-per-group": "--merge"} {
			var plan struct{ Metrics, Commands []string }
			if err := json.Unmarshal([]byte(output(t, "", "events", "-c", name, "--format", "json", planFlag)), &plan); err != nil {
				t.Fatal(err)
			}
			recorded := ""
			for _, command := range plan.Commands {
				_, list, _ := strings.Cut(command, " -e '")
				list, _, _ = strings.Cut(list, "'")
				recorded += "# started on Monday\n\n"
				for _, event := range eventInList.FindAllString(list, -1) {
					recorded += fmt.Sprintf("%d,,%s,9,100.00,,\n", 1000+len(recorded), event)
				}
			}
			// With -m, eval fails if one of them has no value.
			if _, stderr, code := run(recorded, "eval", "-c", name, "--format", "json", evalFlag, "-m", strings.Join(plan.Metrics, ",")); code != 0 || strings.Contains(stderr, "does not know") {
				t.Errorf("%s %s: exit %d\n%s", name, planFlag, code, stderr)
			}
		}
	}
}

func TestAPlannedCommandRunsInAShell(t *testing.T) {
	testenv.Need(t, "perf", "sh")
	if output, err := exec.Command("perf", "stat", "-e", "task-clock", "true").CombinedOutput(); err != nil {
		t.Skipf("needs perf to be allowed to count: %s", output)
	}
	const metrics, awkward = "cpus_utilized,page_faults_per_sec", `it's "$HOME" {a,b}`
	cmd := exec.Command("sh", "-c", output(t, "", "events", "-m", metrics, "--", "printf", "%s", awkward))
	if cmd.Dir = t.TempDir(); testenv.Output(t, cmd) != awkward {
		t.Errorf("the shell changed the program's argument: %s", cmd.Args[2])
	}
	output(t, "", "eval", "-m", metrics, filepath.Join(cmd.Dir, "counts.csv"))
}
