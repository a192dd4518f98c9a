package measure_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/measure"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/testenv"
)

const smallCatalog = `format = 1
name = "small"
version = "1.0.0"
[pmu]
counters = "0-1"
privileged_terms = ["any"]
spell = "terms"
[param.ghz]
[event.core]
encoding = "event=0x3c"
[event.both]
encoding = "event=0x3c,any=1"
[event.traffic]
encoding = "event=4"
pmu = "uncore_imc"
[event.clock]
counters = "none"
[metric.rate]
expr = "core / ghz"
`

func TestObstacles(t *testing.T) {
	cat := testenv.Must(catalog.LoadFile(testenv.WriteFile(t, "small.toml", smallCatalog)))(t)
	paranoid := 2
	cores := []string{"cpu"}
	boxes := []string{"uncore_imc_0"}
	type obstacles = map[string]measure.Obstacle
	for name, c := range map[string]struct {
		host    *host.Host
		allCPUs bool
		want    obstacles
		args    string
	}{
		"a virtual machine": {
			host: &host.Host{},
			want: obstacles{"core": measure.NoCounters, "both": measure.NoCounters, "traffic": measure.NoPMU},
			args: "-e clock",
		},
		"no privilege": {
			host: &host.Host{CorePMUs: cores, UncorePMUs: boxes, Paranoid: &paranoid},
			want: obstacles{"both": measure.NeedsPrivilege, "traffic": measure.NeedsPrivilege},
			args: "-e {cpu/event=0x3c,name=core/} -e clock",
		},
		"any host, where the watchdog leaves one counter": {
			want: obstacles{"traffic": measure.NeedsAllCPUs},
			args: "-e {cpu/event=0x3c,any=0x1,name=both/} -e {cpu/event=0x3c,name=core/} -e clock",
		},
		"all CPUs": {
			host:    &host.Host{CorePMUs: cores, UncorePMUs: boxes, Paranoid: &paranoid, Privileged: true},
			allCPUs: true,
			want:    obstacles{},
			args: "-a -e {cpu/event=0x3c,name=core/,cpu/event=0x3c,any=0x1,name=both/} " +
				"-e uncore_imc/event=0x4,name=traffic/,clock",
		},
	} {
		opts := catalog.Options{Metrics: []string{"core", "both", "traffic", "clock", "rate"}}
		request := measure.Request{Catalog: cat, Options: opts, Host: c.host, AllCPUs: c.allCPUs}
		counting := testenv.Must(measure.Count(request))(t)
		got := obstacles{}
		for _, absence := range counting.Absent {
			got[absence.Metric.Name] = absence.Obstacle
			namesSetting := strings.Contains(absence.Reason, "kernel.perf_event_paranoid=0")
			if namesSetting != (absence.Obstacle == measure.NeedsPrivilege) {
				t.Errorf("%s: %s needs %s", name, absence.Metric.Name, absence.Reason)
			}
		}
		c.want["rate"] = measure.NoEvents
		diff := cmp.Diff(c.want, got) + cmp.Diff(c.args, strings.Join(counting.Args, " "))
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	_, err := measure.Count(measure.Request{Catalog: cat, Host: &host.Host{Paranoid: &paranoid}, AllCPUs: true})
	if err == nil {
		t.Error("all CPUs are planned without privilege")
	}
}

// An encoding would count some other event on another processor, where a name is refused.
func TestAnotherProcessorGetsNames(t *testing.T) {
	counting := testenv.Must(measure.Count(measure.Request{
		Catalog: testenv.Must(catalog.Builtin("zen4"))(t),
		Options: catalog.Options{Metrics: []string{"ipc"}},
		Host:    &host.Host{CorePMUs: []string{"cpu"}},
	}))(t)
	if !slices.Equal(counting.Args, []string{"-e", "{ls_not_halted_cyc,ex_ret_instr}"}) || len(counting.Remarks) != 1 {
		t.Errorf("got %q with the remarks %q", counting.Args, counting.Remarks)
	}
}

func FuzzShellLine(f *testing.F) {
	words := []string{"", "a\tb", "it's\n\n", "\x1b[31m\r\x01\x7f", "\xff\u202e%s\\", "$(x) `y` *", "\t\n"}
	for _, word := range words {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		testenv.Need(t, "sh")
		word = strings.ReplaceAll(word, "\x00", "") // no argument can hold one
		line := phrase.ShellLine([]string{"printf", "[%s]", word})
		if !utf8.ValidString(line) || strings.ContainsFunc(strings.ReplaceAll(line, "\n", ""), phrase.IsHidden) {
			t.Errorf("%q would reach the terminal", line)
		}
		got := testenv.Output(t, exec.Command("sh", "-c", line))
		if got != "["+word+"]" {
			t.Errorf("%s gives %q, want %q", line, got, word)
		}
	})
}
