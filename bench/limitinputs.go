package main

import (
	"compress/gzip"
	"io"
	"strings"
)

// This file has the synthetic inputs that only the part limits needs.

// pad writes n bytes of blank lines.
func pad(w io.Writer, n int) {
	const lineSize = 100
	for ; n > 0; n -= lineSize {
		printf(w, "%s\n", strings.Repeat(" ", min(n, lineSize)-1))
	}
}

// selfCosts is a Callgrind profile of n functions that make no calls.
func selfCosts(w io.Writer, n int) {
	printf(w, "events: Ir\n")
	for i := range n {
		printf(w, "fn=f%d\n1 1\n", i)
	}
}

// wideHostRows is a CSV of n hosts with the workload's events.
func (s *suite) wideHostRows(w io.Writer, n int) {
	printf(w, "host,%s", strings.Join(s.events, ","))
	counts := strings.Repeat(",1", len(s.events))
	for i := range n {
		printf(w, "\nh%d%s", i, counts)
	}
	printf(w, "\n")
}

// moments is a CSV with n distinct times.
func moments(w io.Writer, n int) {
	printf(w, "time,cpu,cycles,instructions,duration_time\n")
	for i := range n {
		printf(w, "%d,0,2,3,1\n", i)
	}
}

// perfEvents is the output of perf stat -x with n events.
func perfEvents(w io.Writer, n int) {
	printf(w, "200,,cycles,1000,100.00,,\n300,,instructions,1000,100.00,,\n")
	for i := range n - 2 {
		printf(w, "1,,e%d,1000,100.00,,\n", i)
	}
}

// gzippedRows is a CSV that unpacks to n bytes, which is far more than 200 times its size.
func gzippedRows(w io.Writer, n int) {
	const (
		header = "cycles,instructions\n"
		row    = "200000000000000,300000000000000\n"
	)
	packed := gzip.NewWriter(w)
	printf(packed, header)
	for n -= len(header); n >= len(row); n -= len(row) {
		printf(packed, row)
	}
	printf(packed, "%s", strings.Repeat("\n", n))
	_ = packed.Close() // it only writes to w
}

// papiOutput is n bytes of PAPI's output, nearly all of them spaces.
func papiOutput(w io.Writer, n int) {
	const text = `{"papi_version": "7.0", "threads": {"0": {"regions": {"0": ` +
		`{"name": "all", "parent_region_id": "-1", "PAPI_TOT_CYC": "200", "PAPI_TOT_INS": "300"}}}}}` + "\n"
	printf(w, text)
	pad(w, n-len(text))
}

// paddedMetrics is n bytes of the output of perf list -j, nearly all of them spaces.
func paddedMetrics(w io.Writer, n int) {
	var text strings.Builder
	perfMetrics(&text, 1)
	printf(w, "%s", text.String())
	pad(w, n-text.Len())
}
