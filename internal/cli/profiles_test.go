//go:build linux

package cli_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"example.com/metricc.git/internal/testenv"
)

func TestADifferenceFromPprofIsLabelled(t *testing.T) {
	difference := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "space", Unit: "bytes"}}}
	add := func(name string, value int64, labels map[string][]string) {
		id := uint64(len(difference.Function) + 1)
		function := &pprof.Function{ID: id, Name: name}
		location := &pprof.Location{ID: id, Line: []pprof.Line{{Function: function}}}
		sample := &pprof.Sample{Location: []*pprof.Location{location}, Value: []int64{value}, Label: labels}
		difference.Function = append(difference.Function, function)
		difference.Location = append(difference.Location, location)
		difference.Sample = append(difference.Sample, sample)
	}
	add("grew", 100, nil)
	add("shrank", -300, map[string][]string{"pprof::base": {"true"}})
	var file bytes.Buffer
	if err := difference.Write(&file); err != nil {
		t.Fatal(err)
	}
	stdout, stderr, code := run(file.String(), "eval", "--where", "function=grew")
	if code != 0 || !strings.Contains(stdout, "net change") || !strings.Contains(stderr, "-diff_base") {
		t.Errorf("exit %d\n%s%s", code, stdout, stderr)
	}
}

func TestARecordingThatIsAFolderLeadsToACommandThatReadsIt(t *testing.T) {
	t.Parallel()
	program := buildToucher(t)
	folder := filepath.Join(t.TempDir(), "perf.data")
	record := exec.Command("perf", "record", "--threads", "-B", "-N", "--no-bpf-event",
		"-e", "cpu-clock", "-o", folder, program)
	if printed, err := record.CombinedOutput(); err != nil {
		t.Skipf("perf cannot record with --threads here: %s", printed)
	}
	_, stderr, code := run("", "eval", filepath.Join(folder, "data"))
	if code != 2 || !strings.Contains(stderr, "perf record --threads") {
		t.Errorf("its head gives exit %d: %s", code, stderr)
	}
	for verb, want := range map[string]string{"eval": "burn", "annotate": "void burn(void)"} {
		_, stderr, _ := run("", verb, folder)
		_, command, _ := strings.Cut(stderr, "let perf read it: ")
		got := testenv.Output(t, shell(t.TempDir(), command))
		if !strings.Contains(got, want) {
			t.Errorf("%sgives %s", stderr, got)
		}
	}
}
