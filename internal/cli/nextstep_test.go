package cli_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

// offered matches the command on the last line of a message, or in backquotes at its end.
var offered = regexp.MustCompile("(?:\n  [^:\n]+: (.+)|`(metricc .+)`\\.)\n$")

func TestTheCommandThatIsOfferedWorksWhenPasted(t *testing.T) {
	testenv.Need(t, "sh", "ls", "head", "sed", "mkdir")
	const awkward = `'it'\''s $a.csv'`
	for typed, want := range map[string]string{
		"evl F":                                 "metricc eval F",
		"F":                                     "metricc eval F",
		"eval --totl F":                         "metricc eval --total F",
		"eval -c ivybridge --decimal=. F":       "metricc events -c ivybridge --decimal . F",
		"eval --level 2 F":                      "metricc events F",
		"eval -c ivybridge < F":                 "metricc events -c ivybridge",
		"eval --catalog ivybrige F":             "metricc eval -c ivybridge F",
		"eval -m ipx,cpi F":                     "metricc eval -m ipc,cpi F",
		"eval --fail-if 'ipx > 9' F":            "metricc eval --fail-if 'ipc > 9' F",
		"eval -m qqqq p.cg":                     "metricc list metrics -c kcachegrind",
		"eval -g topdown F":                     "metricc list",
		"eval -c zen4 -g topdown F":             "metricc events -c zen4 -g topdown F",
		"events -m l2_load_mpki":                "metricc list",
		"eval --by hots F":                      "metricc eval --by host F",
		"eval --by host --total F":              "metricc eval --by host F",
		"eval --where host=z F":                 "metricc eval --by host --top 0 F",
		"eval --format jsn F":                   "metricc eval --format json F",
		"eval --inclusive F":                    "metricc eval F",
		"eval ipc F":                            "metricc eval -m ipc F",
		"eval p.gc":                             "metricc eval p.cg",
		"eval absent/x":                         "ls -- .",
		"eval dir":                              "metricc eval dir/*",
		"eval -o p.cg p.cg":                     "metricc eval -o p-out.cg p.cg",
		"eval -o new/x.csv F":                   "mkdir -p -- new",
		"eval dot.csv":                          "metricc eval --decimal , dot.csv",
		"eval bad.csv":                          "sed -n -- 3p bad.csv",
		"eval --callers qqqq p.cg":              "metricc eval --top 0 p.cg",
		"eval --where host F":                   "metricc eval F",
		"diff dir dir --where host":             "metricc diff dir dir",
		"eval -e '' F":                          "metricc eval --help",
		"explain ipc --where host F":            "metricc eval F",
		"explain Ir --where functon=f p.cg":     "metricc explain Ir --where function=f p.cg",
		"eval -c ivybridge -p smt F":            "metricc list params -c ivybridge",
		"eval -e cycles/2 -e x=cycles F":        "metricc eval -e formula1=cycles/2 -e x=cycles F",
		"eval -e 'cycles>=2' F":                 "metricc eval -e 'formula1=cycles>=2 ? 1 : 0' F",
		"eval -m l2_load_mpki F":                "metricc list",
		"eval -m branch_miss_pct F":             "metricc events -m branch_miss_pct F",
		"explain l2_load_mpki F":                "metricc list",
		"eval -m ipc -g topdown F":              "metricc list",
		"eval -m ipc -g branch F":               "metricc events -g branch F",
		"eval -c zen4 -m ipc --level 1 F":       "metricc events -c zen4 --level 1 F",
		"diff F p.cg":                           "metricc eval F; metricc eval p.cg",
		"diff F F --fail-if 'ipc < old.ipc'":    "metricc diff --fail-if 'new.ipc < old.ipc' F F",
		"explain F ipc":                         "metricc explain ipc F",
		"explain branch_miss_pct F":             "metricc events -m branch_miss_pct F",
		"annotate p.cg qqqq":                    "metricc eval --top 0 p.cg",
		"list params qqqq -c zen4":              "metricc list params -c zen4",
		"events -m ipx -c zen4 -- ./prog 'a b'": "metricc events -m ipc -c zen4 -- ./prog 'a b'",
		"export":                                "metricc export --to sql",
	} {
		t.Run(typed, func(t *testing.T) {
			t.Parallel()
			dir := folderOfInputs(t)
			printed, _ := shell(dir, "metricc "+strings.ReplaceAll(typed, "F", awkward)).CombinedOutput()
			match := offered.FindSubmatch(printed)
			if match == nil {
				t.Fatalf("no command in\n%s", printed)
			}
			command := string(match[1]) + string(match[2])
			if command != strings.ReplaceAll(want, "F", awkward) {
				t.Errorf("want %s in\n%s", want, printed)
			}
			testenv.Output(t, shell(dir, command))
		})
	}
}

func TestALevelThatShowsNoTreeSaysSo(t *testing.T) {
	testenv.Need(t, "sh", "mkdir")
	dir := folderOfInputs(t)
	for typed, isSaid := range map[string]bool{
		"eval --level 2 dir/a.csv": true,
		"eval dir/a.csv":           false,
		"eval -c ivybridge --level 1 --counts cycles=10,UOPS_RETIRED.RETIRE_SLOTS=8": false,
	} {
		printed, err := shell(dir, "metricc "+typed).CombinedOutput()
		if err != nil || strings.Contains(string(printed), "shows no tree") != isSaid {
			t.Errorf("%s: %v\n%s", typed, err, printed)
		}
	}
}

func folderOfInputs(t *testing.T) string {
	const table = "host,cycles,instructions\na,100,200\nb,300,400\n"
	dir := t.TempDir()
	testenv.Output(t, shell(dir, "mkdir dir"))
	for name, text := range map[string]string{
		"it's $a.csv": table,
		"dir/a.csv":   table,
		"dot.csv":     "cycles;instructions\n1.234;2.345\n",
		"bad.csv":     "cycles,instructions\n1,2\n3,4,5\n",
		"p.cg": "version: 1\ncreator: callgrind\nevents: Ir\nfl=p.c\n" +
			"fn=main\n1 5\ncfn=f\ncalls=1 2\n1 7\nfn=f\n2 7\ntotals: 12\n",
	} {
		writeFile(t, filepath.Join(dir, name), text)
	}
	return dir
}

func TestAnOlderCatalogThatDoesNotLoadIsTheOneToCheck(t *testing.T) {
	broken := testenv.WriteFile(t, "broken.toml", "x=")
	_, stderr, _ := run("", "check", "--against", broken, "../testenv/testdata/small.toml")
	if !strings.Contains(stderr, "once it is mended: metricc check ") || strings.Contains(stderr, "list counters") {
		t.Errorf("got %s", stderr)
	}
}

func TestAProgramOfTheWorkingFolderIsOffered(t *testing.T) {
	testenv.Need(t, "sh", "valgrind")
	dir := filepath.Dir(testenv.WriteFile(t, "my-prog", ""))
	printed, _ := shell(dir, "metricc run --tool callgrind -- my-prog 7").CombinedOutput()
	if !strings.HasSuffix(string(printed), ": metricc run --tool callgrind -- ./my-prog 7\n") {
		t.Errorf("got %s", printed)
	}
}
