package counts_test

import (
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

func TestASumThatOverflowsSaysSo(t *testing.T) {
	for _, c := range []struct {
		table  string
		status catalog.Status
		code   string
	}{
		{table: "cycles,instructions 1e308,1 1e308,2", status: catalog.Undefined, code: catalog.NoteOverflow},
		{table: "cycles,instructions -1e308,1 -1e308,2 5,3", status: catalog.Undefined, code: catalog.NoteOverflow},
		{table: "cycles,instructions NA,1 NA,2", status: catalog.Missing, code: catalog.NoteMissingEvent},
	} {
		total := sumOf(t, counts.SumOptions{}, rows(c.table))[0]
		program := testenv.Must(generic().Compile(total.Events, &catalog.Options{Metrics: []string{"ipc"}}))(t)
		result := program.Report(total.Reading).Results[0]
		if result.Status != c.status || len(result.Notes) != 1 || result.Notes[0].Code != c.code {
			t.Errorf("%s: got %v, %v; want %v, %s", c.table, result.Status, result.Notes, c.status, c.code)
		}
	}
}
