package annotate_test

import (
	"strings"
	"syscall"
	"testing"

	"example.com/metricc.git/internal/annotate"
)

func TestAPipeIsNotOpened(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := syscall.Mkfifo("p.c", 0o600); err != nil {
		t.Fatal(err)
	}
	_, remarks := listing(t, annotate.Spec{}, "fl=p.c\nfn=f\n2 7\ntotals: 7\n")
	if !strings.Contains(remarks, "not a regular file") {
		t.Error(remarks)
	}
}
