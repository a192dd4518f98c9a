package catalogs_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/testenv"
)

func TestLoad(t *testing.T) {
	for choice, want := range map[catalogs.Choice]string{
		{}:                                       "generic",
		{Name: "zen4"}:                           "zen4",
		{Name: "../testenv/testdata/small.toml"}: "small",
	} {
		got := testenv.Must(choice.Load())(t).Name()
		if got != want {
			t.Errorf("%+v: got %s, want %s", choice, got, want)
		}
	}
	for _, name := range []string{"zen4.TOML", "./zen4"} {
		_, err := catalogs.Load(name)
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is not taken for a file: %v", name, err)
		}
	}
}

func TestVerify(t *testing.T) {
	const head = "format = 1\nname = 'a'\nversion = '1.0.0'\n[metric.m]\n"
	if err := catalogs.Verify(head + "expr = '1'\n"); err != nil {
		t.Error(err)
	}
	if err := catalogs.Verify(head + "expr = 'nothing'\n"); err == nil {
		t.Error("an unknown name passes")
	}
}

func TestParseParams(t *testing.T) {
	got := testenv.Must(catalogs.ParseParams([]string{"a=TRUE", "b=off", " c = 2.5e1 ", "d=1", "d=-2"}))(t)
	diff := cmp.Diff(map[string]float64{"a": 1, "b": 0, "c": 25, "d": -2}, got)
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, setting := range []string{"a", "a=", "a=maybe", "a=2,5"} {
		if _, err := catalogs.ParseParams([]string{setting}); err == nil {
			t.Errorf("%s is accepted", setting)
		}
	}
}

func TestParseFormulas(t *testing.T) {
	got := testenv.Must(catalogs.ParseFormulas([]string{" m =a == b"}))(t)
	diff := cmp.Diff([]catalog.Formula{{Name: "m", Expr: "a == b"}}, got)
	if diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, definition := range []string{"a / b", "a == b"} {
		if _, err := catalogs.ParseFormulas([]string{definition}); err == nil {
			t.Errorf("%s is accepted", definition)
		}
	}
}

func TestNamesUsed(t *testing.T) {
	opts := &catalog.Options{Metrics: []string{"a"}, Formulas: []catalog.Formula{{Name: "m", Expr: "max(b, c)"}}}
	got := catalogs.NamesUsed(opts, "d > 1")
	slices.Sort(got)
	if strings.Join(got, " ") != "a b c d" {
		t.Errorf("got %q", got)
	}
}

func TestSuggestNamesOnlyACatalogThatKnowsMore(t *testing.T) {
	events := []string{"L1I_FILLS", "IA64_INST_RETIRED", "no_such_event"}
	got := catalogs.Suggest(testenv.Must(catalog.Builtin("generic"))(t), events, hint.Command{})
	if !strings.Contains(got, "-c itanium2: it knows 2 of the input's 3 events") {
		t.Errorf("generic: got %q", got)
	}
	got = catalogs.Suggest(testenv.Must(catalog.Builtin("itanium2"))(t), events, hint.Command{})
	if got != "" {
		t.Errorf("itanium2: got %q", got)
	}
}

func TestAHintIsForAUserWhoChoseNoCatalog(t *testing.T) {
	opts := &catalog.Options{Metrics: []string{"L1I_FILLS"}}
	_, unknown := testenv.Must(catalog.Builtin("generic"))(t).Compile(nil, opts)
	for choice, want := range map[catalogs.Choice]bool{{}: true, {Name: "generic"}: false} {
		got := choice.WithHint(unknown, opts)
		if !errors.Is(got, unknown) || strings.Contains(got.Error(), "try -c itanium2") != want {
			t.Errorf("%+v: got %v", choice, got)
		}
	}
}
