// Command embed shows metricc in a program that has counts of its own: those of the Go runtime.
package main

import (
	"embed"
	"fmt"
	"log"
	"runtime/metrics"

	"example.com/metricc.git/catalog"
)

//go:embed runtime.toml
var files embed.FS

var garbage []byte

func main() {
	cat, err := catalog.Load(files, "runtime.toml")
	if err != nil {
		log.Fatal(err)
	}
	var columns []string
	var samples []metrics.Sample
	for _, event := range cat.Events() {
		columns, samples = append(columns, event.Name), append(samples, metrics.Sample{Name: event.Name})
	}
	prog, err := cat.Compile(columns, nil) // once
	if err != nil {
		log.Fatal(err)
	}

	described := prog.Metrics()
	counts, before := make([]float64, len(columns)), make([]uint64, len(columns))
	var report catalog.Report
	for _, objects := range []int{10, 100_000} {
		for range objects {
			garbage = make([]byte, 4096)
		}
		metrics.Read(samples)
		for i, sample := range samples {
			counts[i], before[i] = float64(sample.Value.Uint64()-before[i]), sample.Value.Uint64()
		}
		prog.ReportInto(&report, catalog.Reading{Counts: counts}) // for each interval
		fmt.Printf("after %d objects of %d bytes\n", objects, len(garbage))
		for i, result := range report.Results {
			if result.Status == catalog.OK {
				fmt.Printf("  %s: %.4g %s\n", described[i].Title, result.Value, described[i].Unit)
			} else {
				fmt.Printf("  %s: %s\n", described[i].Title, result.Notes[0].Message)
			}
		}
	}
}
