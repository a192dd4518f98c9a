package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// A content writes a synthetic input of size n: so many rows, metrics or bytes.
// It ignores errors of writing, which the caller gets when it flushes.
type content func(w io.Writer, n int)

// printf is fmt.Fprintf for a content.
func printf(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

// create writes a file of size n, and the folders above it.
func (write content) create(path string, n int) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	write(out, n)
	writeErr := out.Flush()
	return errors.Join(writeErr, file.Close())
}

// hostRows is a CSV with a row for each of n hosts.
func hostRows(w io.Writer, n int) {
	printf(w, "host,cycles,instructions,branches,branch-misses\n")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		cycles := 1e6 + random.IntN(1e6)
		printf(w, "h%d,%d,%d,%d,%d\n", i, cycles, random.IntN(4*cycles), cycles/5, random.IntN(cycles/100))
	}
}

// eventRows is a CSV with a row for each of two events of n hosts.
func eventRows(w io.Writer, n int) {
	printf(w, "host,event,value\n")
	for i := range n {
		printf(w, "h%d,cycles,200\nh%[1]d,instructions,%d\n", i, 300+i)
	}
}

// readings is a CSV with two cumulative readings of each of n hosts.
func readings(w io.Writer, n int) {
	printf(w, "time,host,cycles,instructions\n")
	for second := 1; second <= 2; second++ {
		for i := range n {
			printf(w, "%d,h%d,%d,%d\n", second, i, 200*second, 300*second)
		}
	}
}

// wideRow is a CSV with one row of n columns. The catalog knows two of them, so the others are labels.
func wideRow(w io.Writer, n int) {
	printf(w, "cycles,instructions")
	for i := range n - 2 {
		printf(w, ",e%d", i)
	}
	printf(w, "\n200,300")
	for range n - 2 {
		printf(w, ",1")
	}
	printf(w, "\n")
}

// intervals is n intervals of perf stat -I.
func intervals(w io.Writer, n int) {
	for i := range n {
		printf(w, "%d.000000000,200,,cycles,1000,100.00,,\n", i+1)
		printf(w, "%d.000000000,%d,,instructions,1000,100.00,,\n", i+1, 300+i)
	}
}

// functions is a Callgrind profile of n functions, each of which calls the next.
func functions(w io.Writer, n int) {
	printf(w, "events: Ir\n")
	for i := range n {
		printf(w, "fn=f%d\n1 1\n", i)
		if i+1 < n {
			printf(w, "cfn=f%d\ncalls=1 1\n1 %d\n", i+1, n-i-1)
		}
	}
}

// randomCatalog is a catalog of n events and n metrics, each of three random events.
// The metric "all" uses all the others, through a chain of sums.
func randomCatalog(w io.Writer, n int) {
	printf(w, "format = 1\nname = \"random\"\nversion = \"1.0.0\"\n[pmu]\ntool = \"perf\"\ncounters = \"0-7\"\n")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		printf(w, "[event.e%d]\ndescription = \"An event.\"\n", i)
		printf(w, "[metric.m%d]\ndescription = \"A metric.\"\n", i)
		printf(w, "expr = \"(e%d + e%d) / e%d\"\n", random.IntN(n), random.IntN(n), random.IntN(n))
	}
	const termsPerSum = 10
	last := "0"
	for first := 0; first < n; first += termsPerSum {
		printf(w, "[metric.sum%d]\ndescription = \"A sum.\"\nexpr = \"%s", first, last)
		for i := first; i < min(first+termsPerSum, n); i++ {
			printf(w, " + m%d", i)
		}
		printf(w, "\"\n")
		last = fmt.Sprintf("sum%d", first)
	}
	printf(w, "[metric.all]\ndescription = \"The sum of all.\"\nexpr = %q\n", last)
}

// armMetrics is a file of Arm's telemetry specification with n events and n metrics.
func armMetrics(w io.Writer, n int) {
	printf(w, `{"document": {}, "product_configuration": {}, "events": {"CPU_CYCLES": {"code": "0x11"}`)
	for i := range n {
		printf(w, `, "E%d": {"code": "0x%x"}`, i, 0x100+i)
	}
	printf(w, `}, "metrics": {"cycles_twice": {"formula": "2 * CPU_CYCLES"}`)
	for i := range n {
		printf(w, `, "m%d": {"formula": "E%[1]d / CPU_CYCLES", "units": "per cycle"}`, i)
	}
	printf(w, "}}\n")
}

// perfMetrics is the output of perf list -j with n events and n metrics.
func perfMetrics(w io.Writer, n int) {
	printf(w, `[{"EventName": "cycles", "EventType": "Hardware event"}`)
	for i := range n {
		printf(w, `, {"Unit": "cpu", "EventName": "e%d", "Encoding": "cpu/event=%d,umask=%d/"}`, i, i%256, i/256%256)
		printf(w, `, {"MetricName": "m%d", "MetricExpr": "e%[1]d / cycles"}`, i)
	}
	printf(w, "]\n")
}
