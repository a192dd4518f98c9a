package list_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/testenv"
)

func TestDistinctAndWithoutKeepTheOrderAndTheirInput(t *testing.T) {
	names := []string{"b", "a", "b", "c", "a"}
	distinct := list.Distinct(names)
	if !slices.Equal(distinct, []string{"b", "a", "c"}) {
		t.Errorf("Distinct gives %q", distinct)
	}
	rest := list.Without(names, []string{"b", "z"})
	if !slices.Equal(rest, []string{"a", "c", "a"}) {
		t.Errorf("Without gives %q", rest)
	}
	if strings.Join(names, "") != "babca" {
		t.Errorf("the input became %q", names)
	}
}

func TestFindFoldPrefersTheSameSpelling(t *testing.T) {
	for name, want := range map[string]string{"cpu": "cpu", "Cpu": "CPU", "host": "Host", "run": ""} {
		got, found := list.FindFold([]string{"CPU", "cpu", "Host"}, name)
		if got != want || found != (want != "") {
			t.Errorf("%s: got %q, %t; want %q", name, got, found, want)
		}
	}
}

func TestSameMeansOneListInMemory(t *testing.T) {
	names := []string{"a", "b"}
	if !list.Same(names, names) || !list.Same(nil, []string{}) {
		t.Error("a list is not the same as itself")
	}
	if list.Same(names, slices.Clone(names)) || list.Same(names, names[:1]) {
		t.Error("a list is the same as its copy or its start")
	}
}

func TestKeyKeepsNamesApart(t *testing.T) {
	if list.Key([]string{"a", "bc"}) == list.Key([]string{"ab", "c"}) {
		t.Error("two lists have one key")
	}
}

func TestOrEmptyIsNotNullInJSON(t *testing.T) {
	text := testenv.Must(json.Marshal(list.OrEmpty[int](nil)))(t)
	if string(text) != "[]" {
		t.Errorf("got %s", text)
	}
}

func TestPickTakesTheOrderOfTheIndexes(t *testing.T) {
	got := list.Pick([]string{"a", "b", "c"}, []int{2, 0})
	if !slices.Equal(got, []string{"c", "a"}) {
		t.Errorf("got %q", got)
	}
	if list.Pick[string](nil, []int{2}) != nil {
		t.Error("no list gives a list")
	}
}
