package counts_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

func TestDescribe(t *testing.T) {
	type roles = map[string]counts.Role
	for _, c := range []struct {
		input  string
		format counts.Format
		want   counts.Description
	}{
		{
			input:  "host,CPU,cycles\na,0,1\n",
			format: counts.CSV,
			want: counts.Description{
				Kind:  counts.Rows,
				Roles: roles{"host": "", "CPU": counts.Place},
			},
		},
		{
			input:  "run,Time,cycles\n1,1,1\n",
			format: counts.CSV,
			want: counts.Description{
				Kind:  counts.Series,
				Roles: roles{"run": counts.Repeat, "Time": counts.Moment},
			},
		},
		{
			input:  banner + " 1 cycles\n" + banner + " 2 cycles\n",
			format: counts.Perf,
			want:   counts.Description{Kind: counts.Repeats, Roles: roles{"run": counts.Repeat}},
		},
		{
			input:  "2214 ITLB_MISSES_FETCH\n",
			format: counts.Pfmon,
			want:   counts.Description{Kind: counts.Rows, Roles: roles{}},
		},
		{
			input:  "Function,Hardware Event Count:INST_RETIRED.ANY\nf,2\n",
			format: counts.VTune,
			want:   counts.Description{Kind: counts.Rows, Roles: roles{"Function": ""}},
		},
		{
			input:  "events: Ir\nfn=f\n1 1\n",
			format: counts.Callgrind,
			want: counts.Description{
				Kind:    counts.Profile,
				Roles:   roles{"function": "", "file": ""},
				Catalog: "kcachegrind",
				GroupBy: []string{"function", "file", "object", "line", "part", "thread"},
			},
		},
	} {
		for _, chosen := range []counts.Format{"", c.format} {
			opts := &counts.Options{Format: chosen, Catalog: generic()}
			r := testenv.Must(counts.NewReader(strings.NewReader(c.input), opts))(t)
			if r.Format() != c.format {
				t.Errorf("%q is %s, want %s", c.input, r.Format(), c.format)
			}
			diff := cmp.Diff(c.want, r.Describe())
			if diff != "" {
				t.Errorf("%q: %s", c.input, diff)
			}
		}
	}
}

func TestFormatsListsEveryConstant(t *testing.T) {
	want := []counts.Format{
		counts.CSV, counts.Perf, counts.Callgrind, counts.LIKWID, counts.VTune, counts.PAPI, counts.Pfmon,
		counts.PerfData, counts.PerfScript, counts.Pprof, counts.Folded,
		counts.GoBench, counts.GBench, counts.JMH, counts.Hyperfine,
	}
	diff := cmp.Diff(want, counts.Formats())
	if diff != "" {
		t.Error(diff)
	}
}
