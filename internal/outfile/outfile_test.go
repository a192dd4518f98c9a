package outfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/testenv"
)

// start writes "new" to the output for path, and does not commit it.
func start(t *testing.T, path string) *outfile.File {
	t.Helper()
	file := testenv.Must(outfile.Create(path))(t)
	t.Cleanup(file.Discard)
	if !file.IsEmpty() {
		t.Error("it is not empty at first")
	}
	testenv.Must(file.Write([]byte("new")))(t)
	if file.IsEmpty() {
		t.Error("it is empty after a write")
	}
	return file
}

func commit(t *testing.T, file *outfile.File) {
	t.Helper()
	if err := file.Commit(); err != nil {
		t.Fatal(err)
	}
}

// wantAlone requires that the file has the text, and that nothing else is in its folder.
func wantAlone(t *testing.T, path, want string) {
	t.Helper()
	got := testenv.Must(os.ReadFile(path))(t)
	entries := testenv.Must(os.ReadDir(filepath.Dir(path)))(t)
	if string(got) != want || len(entries) != 1 {
		t.Errorf("got %q in a folder of %v, want only %q", got, entries, want)
	}
}

func TestDiscardKeepsTheOldFile(t *testing.T) {
	path := testenv.WriteFile(t, "out.csv", "old")
	start(t, path).Discard()
	wantAlone(t, path, "old")
}

func TestCommitReplacesTheFileAndKeepsItsMode(t *testing.T) {
	path := testenv.WriteFile(t, "out.csv", "old")
	before := testenv.Must(os.Stat(path))(t).Mode()
	file := start(t, path)
	commit(t, file)
	file.Discard()
	wantAlone(t, path, "new")
	after := testenv.Must(os.Stat(path))(t).Mode()
	if after != before {
		t.Errorf("the mode %v became %v", before, after)
	}
}

func isRefused(output, input string) bool {
	inputs := outfile.Inputs{Paths: []string{input}}
	return inputs.ProtectFrom("-o", output) != nil
}

func TestALinkLeadsToTheFileThatIsReplaced(t *testing.T) {
	target := testenv.WriteFile(t, "out.csv", "old")
	link := filepath.Join(t.TempDir(), "link.csv")
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("needs symbolic links: %v", err)
	}
	if !isRefused(link, target) {
		t.Error("ProtectFrom does not see through the link")
	}
	commit(t, start(t, link))
	wantAlone(t, target, "new")
}

func TestOnlyTheSameFileIsRefused(t *testing.T) {
	path := testenv.WriteFile(t, "in.csv", "same")
	twin := testenv.WriteFile(t, "in.csv", "same")
	for output, want := range map[string]bool{path: true, twin: false, path + ".new": false} {
		if isRefused(output, path) != want {
			t.Errorf("%s: want %t", output, want)
		}
	}
}

func TestAnErrorNamesTheUsersFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "out.csv")
	_, err := outfile.Create(path)
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
		t.Errorf("got %v", err)
	}
}
