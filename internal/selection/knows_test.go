package selection_test

import (
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/testenv"
)

func TestKnowsAgreesWithDescribe(t *testing.T) {
	cat := testenv.Must(catalog.LoadFile("../testenv/testdata/small.toml"))(t)
	opts := &catalog.Options{Formulas: []catalog.Formula{{Name: "twice", Expr: "2 * work"}}}
	lists := [][]string{{"clocks", "work", "Calls"}, {"clocks", "Bytes"}}
	s := testenv.Must(selection.New(cat, opts, lists))(t)
	for want, names := range map[bool]string{
		true:  "rate RATE ticks clocks CLOCKS loads twice Twice Calls calls Bytes",
		false: "share_pct rat thrice bytes",
	} {
		for name := range strings.FieldsSeq(names) {
			_, err := s.Describe(name)
			got := s.Knows(name)
			if got != want || got != (err == nil) {
				t.Errorf("%s: Knows gives %t, want %t; Describe gives the error %v", name, got, want, err)
			}
		}
	}
}
