package source_test

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/testenv"
)

func TestManyFilesAreReadLikeFew(t *testing.T) {
	var contents, want []string
	for i := range 30 {
		contents = append(contents, fmt.Sprintf("name,ticks\na,%d\nb,1\n", i))
		want = append(want, fmt.Sprintf("name=a[%d]", i), "name=b[1]")
	}
	contents = append(contents, "NAME;work;ticks\nc;2,5;3\n")
	want = append(want, "name=c[2.5 3]")
	got := testenv.Must(read(t, source.Spec{}, contents...))(t)
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestOpenFilesTakeLittleMemory(t *testing.T) {
	const files, allowedBytes = 100, 5 << 20
	content := "name,ticks\n" + strings.Repeat(strings.Repeat("n", 100)+",1\n", 1000)
	before := liveBytes()
	inputs := testenv.Must(open(t, source.Spec{}, new(string), slices.Repeat([]string{content}, files)...))(t)
	held := liveBytes() - before
	if held > allowedBytes || len(inputs.Names()) != files {
		t.Errorf("%d files of %d bytes hold %d bytes", len(inputs.Names()), len(content), held)
	}
}

func TestAFileThatChangesBeforeItsTurnIsRefused(t *testing.T) {
	contents := slices.Repeat([]string{"name,ticks\na,1\n"}, 20)
	inputs := testenv.Must(open(t, source.Spec{}, new(string), contents...))(t)
	last := inputs.Names()[len(contents)-1]
	if err := os.WriteFile(last, []byte("name,work\na,1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := inputs.Each(func(*counts.Sample) error { return nil })
	if err == nil || !strings.Contains(err.Error(), last+": the file changed") {
		t.Errorf("got %v", err)
	}
}
