package source

import (
	"encoding/csv"
	"strings"
	"testing"
	"unicode"

	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/testenv"
)

func TestCountsTable(t *testing.T) {
	const header = "event,value\n"
	for list, want := range map[string]string{
		"Ir=2,L1m=1e3":               "Ir,2\nL1m,1e3\n",
		",Ir=2, ,":                   "Ir,2\n",
		"cpu/event=1,umask=2/=7,a=1": "\"cpu/event=1,umask=2/\",7\na,1\n",
	} {
		got, err := CountsTable([]string{list})
		if got != header+want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", list, got, err, want)
		}
	}
	for _, list := range []string{"Ir", "7", "=2", "Ir=", "Ir=two", "Ir=1,000", "cpu/event=1,umask=2"} {
		got, err := CountsTable([]string{list})
		if err == nil {
			t.Errorf("%s: got %q, want an error", list, got)
		}
	}
}

// Whatever is accepted must come out as rows of an event and a number, each as it was typed.
func FuzzCountsTable(f *testing.F) {
	for _, seed := range []string{"Ir=2,L1m=2", "cpu/event=1,umask=2/u=7", `a"b= 1e3 ,,`, "a\nb=1", "a/=1", "=", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		table, err := CountsTable([]string{list})
		if err != nil {
			return
		}
		rows := testenv.Must(csv.NewReader(strings.NewReader(table)).ReadAll())(t)
		var settings []string
		for _, row := range rows[1:] {
			event, count := row[0], row[1]
			if event == "" || !number.Is(strings.TrimSpace(count)) {
				t.Errorf("%q gives the row %q", list, row)
			}
			settings = append(settings, event+"="+count)
		}
		if withoutSeparators(strings.Join(settings, "")) != withoutSeparators(list) {
			t.Errorf("%q gives the settings %q", list, settings)
		}
	})
}

func withoutSeparators(text string) string {
	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), isSeparator)
	return strings.Join(words, "")
}
