package flaglist_test

import (
	"slices"
	"testing"

	"example.com/metricc.git/internal/phrase/flaglist"
)

func TestZeroValuesAreLeftOutAndOthersAreQuoted(t *testing.T) {
	var got flaglist.List
	got.Add("--sort", "")
	got.Add("--fail-if", "ipc < 1", "slow")
	got.AddJoined("--group", nil)
	got.AddJoined("--by", []string{"cpu", "run"})
	got.AddNumber("--level", 0)
	got.AddNumber("--top", 5)
	got.AddIf("--merge", false)
	got.AddIf("--total", true)
	want := flaglist.List{"--fail-if 'ipc < 1'", "--fail-if slow", "--by cpu,run", "--top 5", "--total"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
