package page

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
)

func TestTextFromAnInputIsNeverMarkup(t *testing.T) {
	const hostile = "</script></pre></title><img src=x>{{script}}"
	header := &analysis.Header{
		Catalog: hostile,
		Inputs:  []string{hostile},
		Labels:  []string{hostile},
		Metrics: []catalog.Metric{{Name: hostile, Title: hostile, Unit: hostile}},
	}
	journal := &Journal{Flags: []string{hostile}}
	journal.Remark(hostile)
	row := &analysis.Row{
		Labels:  []label.Label{{Name: hostile, Value: hostile}},
		Results: []catalog.Result{{Status: catalog.OK, Notes: []catalog.Note{{Message: hostile}}}},
		Unbound: []bool{false},
	}
	var out strings.Builder
	w := NewWriter(&out, header, journal)
	if err := errors.Join(w.Write([]*analysis.Row{row}), w.Close(analysis.Footer{})); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{"<img": 0, "</script": 2, "</pre": 1, "</title": 1, "function main(": 1} {
		got := strings.Count(out.String(), text)
		if got != want {
			t.Errorf("the page has %q %d times, want %d", text, got, want)
		}
	}
}

func TestTheSourcesReferToNothingElseAndMakeNoMarkup(t *testing.T) {
	forbidden := regexp.MustCompile(`url\(|@import|<!--|</(script|style)|innerHTML|\bfetch\(|\beval\(|\nimport `)
	found := forbidden.FindString(joinModules(concatenate("script/*.js")) + concatenate("style/*.css"))
	if found != "" {
		t.Errorf("they have %q", found)
	}
}

func TestNoTwoModulesDeclareOneName(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^(?:function|const|let|class) (\w+)`)
	declared := map[string]bool{}
	for _, match := range declaration.FindAllStringSubmatch(joinModules(concatenate("script/*.js")), -1) {
		if declared[match[1]] {
			t.Errorf("%s is declared twice", match[1])
		}
		declared[match[1]] = true
	}
}
