package counts_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

// callOnLine5 returns from its call to an instruction of line 6.
const callOnLine5 = `volatile long sum;
void spin(void) { for (long i = 0; i < 30000000; i++) sum += i; }
int main(void)
{
	spin();
	return 0;
}
`

func TestTheCostOfACallIsOnItsLine(t *testing.T) {
	testenv.Need(t, "perf", "gcc")
	source := testenv.WriteFile(t, "call.c", callOnLine5)
	program := filepath.Join(t.TempDir(), "call")
	path := program + ".data"
	testenv.Output(t, exec.Command("gcc", "-O0", "-g", "-fno-omit-frame-pointer", "-o", program, source))
	record := exec.Command("perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-F", "1000", "-g", "-o", path, program)
	output, err := record.CombinedOutput()
	if err != nil {
		t.Skipf("perf cannot record here: %v: %s", err, output)
	}
	recorded := fileText(t, path)
	samples, r, err := readAll(open(t, path), counts.Options{Inclusive: true, By: []string{"function", "line"}})
	warnings := strings.Join(testenv.Must(r, err)(t).Warnings(), "\n")
	var lines []string
	for _, s := range samples {
		if s.Label("function") == "main" {
			lines = append(lines, s.Label("line"))
		}
	}
	if strings.Join(lines, " ") != "5" || strings.Contains(warnings, "later line") {
		t.Errorf("main has a cost on the lines %v, with the warnings %q", lines, warnings)
	}
	if fileText(t, path) != recorded {
		t.Error("the recording was changed")
	}
}

func TestTextWithReturnAddressesSaysSo(t *testing.T) {
	stack := stackLines(3, "10 f (/a)\n  a.c:3", "20 main (/a)\n  a.c:9")
	const dwarf = "# event : name = cycles, , exclude_callchain_user = 1, mmap2 = 1\n"
	for _, c := range []struct {
		input, by string
		warns     bool
	}{
		{input: stack, by: "line", warns: true},
		{input: stack, by: "function"},
		{input: dwarf + stack, by: "line"},
		{input: stack + "# the address of each caller is inside its call\n", by: "line"},
	} {
		_, r, err := readAll(strings.NewReader(c.input), counts.Options{Inclusive: true, By: []string{c.by}})
		warnings := strings.Join(testenv.Must(r, err)(t).Warnings(), "\n")
		if strings.Contains(warnings, "later line") != c.warns {
			t.Errorf("%q by %s gives %q", c.input, c.by, warnings)
		}
	}
}

func TestFoldedCountsThatMayNotBeSamples(t *testing.T) {
	for _, c := range []struct{ input, want, warning string }{
		{input: "m;f 400\nm;f 0\n", want: "function=f samples:400±20"},
		{input: "m;f 900\n", want: "function=f samples:900±30", warning: "taken for numbers of samples"},
		{ // 4 + 3 + 9 samples of 20,000 each
			input:   "m;f 80000\nm;g;f 60000\nm;h;f 180000\n",
			want:    "function=f samples:320000±8e+04",
			warning: "multiple of 20000",
		},
		{input: "m;f 80001\nm;g;f 60000\nm;h;f 99999\n", want: "function=f samples:240000", warning: "too large"},
		{input: "m;f 800000\n", want: "function=f samples:800000", warning: "too large"},
		{input: " 9\nm;f 4\n", want: "function=[unknown] samples:9±3; function=f samples:4±2", warning: "unresolved"},
	} {
		samples, r, err := readAll(strings.NewReader(c.input), counts.Options{})
		warnings := strings.Join(testenv.Must(r, err)(t).Warnings(), "\n")
		hasWarning := strings.Contains(warnings, c.warning) && (c.warning != "" || warnings == "")
		if describe(samples) != c.want || !hasWarning {
			t.Errorf("%q gives %s and %q", c.input, describe(samples), warnings)
		}
	}
}
