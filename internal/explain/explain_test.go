package explain_test

import (
	"strings"
	"testing"

	"example.com/metricc.git/internal/explain"
)

func specFor(metric, input string, where ...string) explain.Spec {
	spec := explain.Spec{Width: 100}
	spec.Source.Where = where
	spec.Select.Metrics = []string{metric}
	spec.Source.Catalog.Name = "../testenv/testdata/small.toml"
	spec.Source.Remark = func(string) {}
	if input != "" {
		spec.Source.Paths = []string{"-"}
		spec.Source.Stdin = strings.NewReader(input)
	}
	return spec
}

const table = "name,clocks,work,misses\na,100,300,3\nb,400,100,27\n"

func TestExplain(t *testing.T) {
	for _, c := range []struct {
		spec  explain.Spec
		want  []string
		fails bool
	}{
		{spec: specFor("rate", ""), want: []string{"rate: Work in a tick\n", "rate = work / ticks\n"}},
		{spec: specFor("rate", table), want: []string{" 0.8 = 400 / 500\n", "ticks = 500 (from clocks)\n"}},
		{spec: specFor("rate", table, "NAME=a"), want: []string{"name=a\n", " 3 = 300 / 100\n"}},
		{spec: specFor("miss_pct", table, "name=a"), want: []string{"Flagged if miss_pct > 5. Miss less."}},
		{spec: specFor("miss_pct", table, "name=b"), want: []string{" 27 = ", "Flagged, as miss_pct > 5."}},
		{spec: specFor("stall", table), want: []string{"penalty is not set", "Ticks that one miss"}, fails: true},
		{spec: specFor("accesses", table), want: []string{"loads is absent"}, fails: true},
	} {
		text, next, err := explain.Explain(c.spec)
		ok := next == nil
		if err != nil || ok == c.fails {
			t.Errorf("%s: ok is %t, with the error %v", c.spec.Select.Metrics, ok, err)
		}
		for _, want := range c.want {
			if !strings.Contains(text, want) {
				t.Errorf("want %q in\n%s", want, text)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, spec := range map[string]explain.Spec{
		"want LABEL=VALUE":      specFor("rate", table, "name"),
		"no sample with name=c": specFor("rate", table, "name=c"),
		"See ticks: ":           specFor("clk", ""),
	} {
		_, _, err := explain.Explain(spec)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
