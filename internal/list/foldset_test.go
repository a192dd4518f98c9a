package list_test

import (
	"strings"
	"testing"

	"example.com/metricc.git/internal/list"
)

func TestFoldSetAgreesWithEqualFold(t *testing.T) {
	names := []string{"", "cpu", "CPU", "cpus", "sıra", "sira", "İl", "il", "ΟΔΟΣ", "οδος", "\u212a", "k", "l1"}
	for _, held := range names {
		set := list.NewFoldSet([]string{held})
		for _, sought := range names {
			want := strings.EqualFold(held, sought)
			if set.Has(sought) != want {
				t.Errorf("the set of %q has %q: want %t", held, sought, want)
			}
		}
	}
}
