package host_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/testenv"
)

type files = map[string]string

func tree(texts files) fs.FS {
	mapped := fstest.MapFS{}
	for name, text := range texts {
		mapped[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return mapped
}

func x86(vendor string, family, model int) string {
	const block = "processor\t: 0\nvendor_id\t: %s\ncpu family\t: %d\nmodel\t\t: %d\n" +
		"model name\t: A: b\nstepping\t: 10\n\n"
	return fmt.Sprintf(block, vendor, family, model)
}

func arm(part, revision int) string {
	const block = "processor\t: 0\nCPU implementer\t: 0x41\nCPU variant\t: 0x0\nCPU part\t: %#x\nCPU revision\t: %d\n\n"
	return fmt.Sprintf(block, part, revision)
}

func withCPU(t *testing.T, cpuinfo string) *host.Host {
	t.Helper()
	return testenv.Must(host.ReadFS(tree(files{"cpuinfo": cpuinfo}), tree(nil)))(t)
}

// twoSockets has 8 CPUs on 4 cores.
func twoSockets(t *testing.T) *host.Host {
	t.Helper()
	proc := files{
		"cpuinfo":                        strings.Repeat(x86("GenuineIntel", 6, 143), 8),
		"sys/kernel/nmi_watchdog":        "1\n",
		"sys/kernel/perf_event_paranoid": "2\n",
	}
	const pmus = "bus/event_source/devices/"
	sys := files{pmus + "cpu_atom/cpus": "0", pmus + "uncore_imc_0/cpumask": "0", pmus + "msr/type": "9"}
	for cpu := range 8 {
		folder := fmt.Sprintf("devices/system/cpu/cpu%d/topology/", cpu)
		sys[folder+"thread_siblings_list"] = fmt.Sprintf("%d,%d\n", cpu%4, cpu%4+4)
		sys[folder+"core_siblings_list"] = fmt.Sprintf("socket %d\n", cpu%2)
	}
	return testenv.Must(host.ReadFS(tree(proc), tree(sys)))(t)
}

func TestRead(t *testing.T) {
	want := &host.Host{
		CPU: "GenuineIntel-6-8F-A", ModelName: "A: b",
		CPUs: 8, Cores: 4, Dies: 2, Sockets: 2,
		SMT: true, Watchdog: true, Paranoid: new(2),
		CorePMUs: []string{"cpu_atom"}, UncorePMUs: []string{"uncore_imc_0"}, OtherPMUs: []string{"msr"},
	}
	got := twoSockets(t)
	diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(host.Host{}))
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for name, want := range map[string]bool{"imc": true, "uncore_imc": true, "msr": true, "im": false, "imc_1": false} {
		if got.HasPMU(name) != want {
			t.Errorf("HasPMU(%s) is not %t", name, want)
		}
	}
	midr := withCPU(t, arm(0xd4f, 1)).CPU
	if midr != "0x410fd4f1" {
		t.Errorf("the MIDR is %s", midr)
	}
	_, err := host.ReadFS(tree(files{"cpuinfo": "", "sys/kernel/nmi_watchdog": "yes"}), tree(nil))
	if err == nil {
		t.Error("a setting that is no number is accepted")
	}
}

func TestPrivilege(t *testing.T) {
	for _, c := range []struct {
		capabilities, uidMap string
		want                 bool
	}{
		{capabilities: "0000004000000000", want: true},                                      // CAP_PERFMON
		{capabilities: "0000000000200000", uidMap: "   0   0 4294967295\n", want: true},     // CAP_SYS_ADMIN
		{capabilities: "00000000a80425fb"},                                                  // Docker's root
		{capabilities: "000001ffffffffff", uidMap: "   0   1000   1\n  1  100000  65536\n"}, // a rootless container
	} {
		proc := files{
			"cpuinfo":                        "",
			"self/status":                    "CapPrm:\t000001ffffffffff\nCapEff:\t" + c.capabilities + "\n",
			"self/uid_map":                   c.uidMap,
			"sys/kernel/perf_event_paranoid": "1",
		}
		h := testenv.Must(host.ReadFS(tree(proc), tree(nil)))(t)
		if h.Allows(host.ParanoidForAllCPUs) != c.want || !h.Allows(host.ParanoidForKernel) {
			t.Errorf("%+v: got %+v", c, h)
		}
	}
}

// The identities are those of perf's mapfile.csv.
func TestEachCPUFindsItsCatalog(t *testing.T) {
	for cpuinfo, want := range map[string]string{
		x86("GenuineIntel", 6, 0x3a):  "ivybridge",
		x86("GenuineIntel", 6, 0x55):  "skylakex",
		x86("GenuineIntel", 6, 0x6c):  "icelakex",
		x86("GenuineIntel", 6, 0xcf):  "sapphirerapids",
		x86("AuthenticAMD", 25, 0x61): "zen4",
		x86("AuthenticAMD", 6, 0x3a):  "generic",
		x86("AuthenticAMD", 23, 0x31): "generic",
		arm(0xd4f, 0):                 "neoverse-v2",
		arm(0xd4f, 0) + arm(0xd05, 0): "generic",
		"processor : 0\ncpu : POWER9": "generic",
	} {
		got := testenv.Must(catalogs.ForHost(withCPU(t, cpuinfo)))(t).Catalog.Name()
		if got != want {
			t.Errorf("got %s, want %s for\n%s", got, want, cpuinfo)
		}
	}
}

func load(t *testing.T, body string) (*catalog.Catalog, error) {
	t.Helper()
	return catalog.Load(tree(files{"a.toml": "format = 1\nname = 'a'\nversion = '1.0.0'\n" + body}), "a.toml")
}

func TestAChildDoesNotInheritItsParentsCPUs(t *testing.T) {
	child := testenv.Must(load(t, "extends = 'zen4'"))(t)
	zen4 := withCPU(t, x86("AuthenticAMD", 25, 0x11))
	if zen4.IsIn(model.Of(child).CPUs) || zen4.Contradicts(child) || !twoSockets(t).Contradicts(child) {
		t.Error("the child must list no CPU, and keep its parent's encodings for its parent's CPUs")
	}
}

func TestParams(t *testing.T) {
	cat := testenv.Must(load(t, `
[param.ht]
assume = false
host = "smt"
[param.n]
host = "cores_per_socket"
[param.sockets]
host = "sockets"
[param.whole]
type = "bool"
host = "whole_cores"
[param.early]
assume = true
cpus = { implementer = 0x41, part = 0xd49, variant = 0, revision = "0-2" }
`))(t)
	type values = map[string]float64
	overridden := twoSockets(t).Params(cat, values{"sockets": 7})
	diff := cmp.Diff(values{"ht": 1, "n": 2, "sockets": 7, "early": 0}, overridden) +
		cmp.Diff(values{"ht": 0, "early": 1}, withCPU(t, arm(0xd49, 2)).Params(cat, nil)) +
		cmp.Diff(values{"ht": 0, "early": 0}, withCPU(t, arm(0xd49, 3)).Params(cat, nil))
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBadHostKeys(t *testing.T) {
	for _, body := range []string{
		"cpus = ['GenuineIntel']",
		"cpus = [{ model = 1 }]",
		"cpus = [{ vendor = 'x', part = 1 }]",
		"cpus = [{ vendor = 'x', model = '3a' }]",
		"cpus = [{ vendor = 'x', model = '9-1' }]",
		"cpus = [{ vendor = 'x', model = true }]",
		"[param.p]\nhost = 'smt'",
		"[param.p]\nhost = 'cores'\nassume = true",
		"[param.p]\nhost = 'weather'",
		"[param.p]\ncpus = { vendor = 'x' }",
		"[event.e]\nextra_counters = 1e9",
		"[erratum.e]\nmax_counters = 0",
	} {
		if _, err := load(t, body); err == nil {
			t.Errorf("%q is accepted", body)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(x86("GenuineIntel", 6, 85), "CapEff:\t000001ffffffffff", "0 0 4294967295", "2")
	f.Add(arm(0xd49, 3)+"processor", "CapEff: x", "", "-1\n")
	f.Fuzz(func(t *testing.T, cpuinfo, status, uidMap, setting string) {
		proc := files{
			"cpuinfo":                        cpuinfo,
			"self/status":                    status,
			"self/uid_map":                   uidMap,
			"sys/kernel/perf_event_paranoid": setting,
		}
		h, err := host.ReadFS(tree(proc), tree(files{"devices/system/cpu/smt/active": setting}))
		if err != nil {
			return
		}
		if h.CPUs > strings.Count(cpuinfo, "processor") || h.Privileged && !strings.Contains(status, "CapEff") {
			t.Errorf("%+v is not in the files", h)
		}
		if h.Allows(host.ParanoidForAllCPUs) != (h.HowToAllow(host.ParanoidForAllCPUs) == "") {
			t.Errorf("%+v: the remedy does not go with the refusal", h)
		}
	})
}
