package counts_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
)

func deltaOptions(t testing.TB) *counts.Options {
	t.Helper()
	const text = `
format = 1
name = "c"
version = "1.0.0"
[event.n]
[event.m]
[event.narrow]
width = 16
[event.energy]
unit = "joule"
width = 16
[event.level]
gauge = "last"
[event.duration_time]
unit = "second"
`
	cat, err := catalog.Load(fstest.MapFS{"c.toml": {Data: []byte(text)}}, "c.toml")
	if err != nil {
		t.Fatal(err)
	}
	return &counts.Options{Catalog: cat, Delta: true}
}

func readDifferences(t *testing.T, table string) ([]*counts.Sample, error) {
	t.Helper()
	r, err := counts.NewReader(strings.NewReader(table), deltaOptions(t))
	if err != nil {
		return nil, err
	}
	var samples []*counts.Sample
	for {
		sample, err := r.Read()
		if errors.Is(err, io.EOF) {
			return samples, nil
		}
		if err != nil {
			return samples, err
		}
		samples = append(samples, sample.Clone())
	}
}

// showDifferences gives each sample's counts, and the codes of its notes.
func showDifferences(samples []*counts.Sample) string {
	var words []string
	for _, sample := range samples {
		words = append(words, fmt.Sprint(sample.Counts))
		for _, n := range sample.Notes {
			words = append(words, n.Code)
		}
	}
	return strings.Join(words, " ")
}

func FuzzCumulativeTables(f *testing.F) {
	f.Add("time,host,n,narrow (K),level\n1,a,10,65.5,3\n1,b,50,,2\n3,b,57,1,1\n4,a,11,0.4,0")
	f.Add("time;event;CPU0;CPU1\n2026-03-01T12:00:00Z;n;1,5;5\n2026-03-01T12:00:01Z;n;2;9")
	f.Add("date  time  n  m\nMon  1  5  1\nMon  2  6  2\n")
	opts := deltaOptions(f)
	f.Fuzz(func(t *testing.T, table string) {
		samples, _, err := readAll(strings.NewReader(table), *opts)
		_, isLocated := errors.AsType[*counts.Error](err)
		if err != nil && !isLocated {
			t.Errorf("%v is no *counts.Error", err)
		}
		for _, sample := range samples {
			if count(sample, "n") < 0 {
				t.Errorf("a counter fell by %v", count(sample, "n"))
			}
		}
	})
}

func TestDeltaOfTables(t *testing.T) {
	for name, c := range map[string]struct{ table, want string }{
		"each host":  {"time,host,n\n1,a,10\n1,b,50\n3,b,57\n4,a,11\n", "[7 2] [1 3]"},
		"no time":    {"host,n\na,10\nb,50\na,11\n", "[1]"},
		"near 2^64":  {"time,n\n1,18446744073709551612\n2,18446744073709551615\n", "[3 1]"},
		"past 2^64":  {"time,n\n1,1\n2,18446744073709551616\n", "[NaN 1] out-of-range"},
		"negative":   {"time,n\n1,-5\n2,5\n", "[NaN 1] out-of-range"},
		"grouped":    {"time,n\n1,\"18,014,398,509,481,985\"\n2,1.8014398509481988e16\n", "[3 1]"},
		"decimals":   {"Time,n\n1700000000.1,1000000.1\n1700000000.4,1000000.3\n", "[0.2 0.3]"},
		"commas":     {"time;n\n-0,5;1.000,1\n1,5;1.000,3\n", "[0.2 2]"},
		"aligned":    {"time  n  m\n1  18014398509481985  1\n2  18014398509481988  2\n", "[3 1 1]"},
		"unit":       {"time,n (K)\n1,18014398509481.985\n2,18014398509481.988\n", "[3 1]"},
		"wrap in K":  {"time,narrow (K)\n1,65.5\n2,0.464\n", "[500 1] assumed"},
		"wrap in mJ": {"time,energy (mJ)\n1,65500\n2,464\n", "[0.5 1] assumed"},
		"cut wrap":   {"time,narrow\n1,60000\n2,610", "[6146 1] assumed"},
		"cut long":   {"time,event,value\n1,narrow,60000\n2,narrow,610", "[6146 1] assumed"},
		"whole wrap": {"time,narrow,n\n1,60000,1\n2,610,2", "[6146 1 1]"},
		"ended wrap": {"time,narrow\n1,60000\n2,610\n", "[6146 1]"},
		"too wide":   {"time,narrow\n1,1\n2,65536\n3,2\n4,3\n", "[NaN 1] out-of-range [NaN 1] out-of-range [1 1]"},
		"gauge":      {"time,level,n\n1,5,9\n2,-1.5,8\n", "[-1.5 NaN 1] reset"},
		"hole":       {"time,n,m\n1,1,1\n2,,2\n3,5,3\n4,6,4\n", "[NaN 1 1] [NaN 1 1] missing-event [1 1 1]"},
		"own time":   {"time,n,duration_time (ms)\n1,1,500\n2,2,750\n", "[1 0.25]"},
		"zones":      {"time,n\n2026-03-01T12:00:00+01:00,1\n2026-03-01 11:00:00.25z,2\n", "[1 0.25]"},
		"no zone":    {"time,n\n2026-03-01 12:00:00,1\n2026-03-01 12:01:00,2\n", "[1 60] assumed"},
		"epoch ms":   {"time,n\n1700000000000,1\n1700000001000,2\n", "[1 NaN] missing-event"},
		"joined":     {"time,n\n1,1\ntime,n\n2,4\n", "[3 1]"},
		"cut off":    {"time,narrow\n1,60000\n2,61000\n3,6", "[1000 1] [NaN 1] partial partial"},
		"long": {
			"time,event,value\n3,n,18014398509481988\n1,n,18014398509481985\n1,m,5\n3,m,9\n",
			"[3 4 2]",
		},
		"long, a column for each CPU": {
			"time,event,CPU0,CPU1\n1,n,18014398509481985,5\n2,n,18014398509481988,9\n",
			"[3 1] [4 1]",
		},
	} {
		samples, err := readDifferences(t, c.table)
		got := showDifferences(samples)
		if err != nil || got != c.want {
			t.Errorf("%s: got %s and %v, want %s", name, got, err, c.want)
		}
	}
}

func TestDeltaRefuses(t *testing.T) {
	for input, want := range map[string]string{
		"time,n\n1,1\n\n3,2\n2,3\n":                        `input:5: the time "2" is before that of line 4`,
		"time,n\n1,1\n1.0,2\n":                             "input:3: the time \"1.0\" is also that of line 2",
		"time,n\n1,1\nnoon,2\n":                            "input:3: the time \"noon\" is neither",
		"time,n\n1,1\n2026-03-01T12:00:00Z,2\n":            "of another kind",
		"event,time,value\nn,1,1\nn,,2\n":                  "input:3: the time \"\" is neither",
		"events: Ir\nfl=a.c\nfn=f\n1 5\nsummary: 5\n":      "this is a profile",
		"     1.000123456,5,,cycles,1000000,100.00,,\n":    "differences already",
		"5,,cycles,1000000,100.00,,\n7,,cs,100,100.00,,\n": "counts each run from 0",
	} {
		_, err := readDifferences(t, input)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
}

func TestDeltaInASum(t *testing.T) {
	for name, c := range map[string]struct {
		table, want string
		isBound     bool
	}{
		"hosts that are read at different times": {
			table: "time,host,n\n0,a,0\n3,b,0\n10,a,1\n13,b,2\n20,a,4\n50,c,0\n55,c,1\n",
			want:  "[7 25]",
		},
		"a summary row over a reset": {
			table: "time,host,n\n1,a,100\n1,b,10\n1,Total,110\n2,a,300\n2,b,1\n2,Total,301\n",
			want:  "[200 1] partial reset", isBound: true,
		},
	} {
		samples, err := readDifferences(t, c.table)
		sum := counts.NewSum(nil)
		for _, sample := range samples {
			err = errors.Join(err, sum.Add(sample))
		}
		totals := slices.Collect(sum.Samples())
		got := showDifferences(totals)
		if err != nil || got != c.want || (totals[0].Gaps != nil) != c.isBound {
			t.Errorf("%s: got %s, gaps %v and %v, want %s", name, got, totals[0].Gaps, err, c.want)
		}
	}
}

func TestDeltaAcrossBatches(t *testing.T) {
	const rows = 20_000
	var table strings.Builder
	table.WriteString("time,cpu,narrow\n")
	for i := range rows {
		fmt.Fprintf(&table, "%d,%d,%d\n", i/2, i%2, i*500%65536)
	}
	table.WriteString("0,0,0\n")
	samples, err := readDifferences(t, table.String())
	fault, ok := errors.AsType[*counts.Error](err)
	if !ok || fault.Line != rows+2 || len(samples) != rows-2 {
		t.Fatalf("got %d samples and %v", len(samples), err)
	}
	for i, sample := range samples {
		if sample.Counts[0] != 1000 || sample.Counts[1] != 1 {
			t.Fatalf("sample %d is %v", i, sample.Counts)
		}
	}
}

func TestDeltaOfALivePipe(t *testing.T) {
	in, out := io.Pipe()
	defer func() { _ = out.Close() }()
	go func() { _, _ = io.WriteString(out, "time,n,m\n1,10,1\n2,15,2\n") }()
	r, err := counts.NewReader(in, deltaOptions(t))
	if err != nil {
		t.Fatal(err)
	}
	sample, err := r.Read() // the pipe is still open
	if err != nil || sample.Counts[0] != 5 {
		t.Errorf("got %v and %v", sample, err)
	}
}
