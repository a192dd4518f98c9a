package cli_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/metricc.git/internal/testenv"
	"example.com/metricc.git/internal/wrap"
)

// onTerminal runs a script with its output on a pseudo-terminal of that width, and returns what it shows.
func onTerminal(t *testing.T, dir string, width int, script string) string {
	t.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("there is no pseudo-terminal:", err)
	}
	defer func() { _ = master.Close() }()
	fd := int(master.Fd())
	if err := unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	if err := unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: uint16(width)}); err != nil {
		t.Fatal(err)
	}
	number := testenv.Must(unix.IoctlGetUint32(fd, unix.TIOCGPTN))(t)
	terminal := testenv.Must(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))(t)
	cmd := shell(dir, "unset COLUMNS; export NO_COLOR=1; "+script)
	cmd.Stdout = terminal
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = terminal.Close()
	shown, _ := io.ReadAll(master) // it ends with EIO, when the script has
	if err := cmd.Wait(); err != nil {
		t.Errorf("%s: %v", script, err)
	}
	return strings.ReplaceAll(string(shown), "\r", "")
}

func widestLine(text string) int {
	widest := 0
	for line := range strings.SplitSeq(text, "\n") {
		if !strings.HasPrefix(line, "https://") { // a link stays whole, so that it can be followed
			widest = max(widest, wrap.Width(line))
		}
	}
	return widest
}

func TestEachVerbFitsTheTerminal(t *testing.T) {
	testenv.Need(t, "sh")
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	name := "std::_Hashtable<" + strings.Repeat("std::basic_string<char, std::allocator<char> >, ", 16) + "int>::find"
	for file, cost := range map[string]int{"old.cg": 2_000_000_000, "new.cg": 3_000_000_000} {
		profile := fmt.Sprintf("cmd: x\nevents: Ir\nfl=/usr/include/c++/14/bits/hashtable.h\n"+
			"fn=%s(int)\n1 %d\nfn=%[1]s(long)\n2 7\nsummary: %[3]d\n", name, cost, cost+7)
		writeFile(t, filepath.Join(dir, file), profile)
	}
	for _, command := range []string{
		"eval old.cg", "eval -c ivybridge ivybridge.csv", "eval perf-stat.txt", "diff old.cg new.cg",
		"diff --total old.cg new.cg", "annotate old.cg", "list", "list events -c zen4", "events perf-stat.txt",
		"explain ipc perf-stat.txt",
	} {
		for _, width := range []int{40, 80, 200} {
			shown := onTerminal(t, dir, width, "metricc "+command)
			if widestLine(shown) > width {
				t.Errorf("%s is wider than %d:\n%s", command, width, shown)
			}
		}
	}
	shown := onTerminal(t, dir, 200, "COLUMNS=50 metricc eval old.cg")
	if widestLine(shown) > 50 {
		t.Errorf("COLUMNS=50 gives\n%s", shown)
	}
	for _, script := range []string{"COLUMNS=50 metricc eval old.cg | cat", "metricc eval old.cg -o out; cat out"} {
		shown := onTerminal(t, dir, 40, script)
		if !strings.Contains(shown, name+"(long)") {
			t.Errorf("%s lacks the whole name:\n%s", script, shown)
		}
	}
}
