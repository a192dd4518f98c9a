package counts_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
)

const perCPU = `CPU0,2000,,cycles,100,100.00,,
CPU1,6000,,cycles,100,100.00,,
CPU0,4000,,instructions,100,100.00,,
CPU1,3000,,instructions,100,100.00,,
`

func Example() {
	cat, err := catalog.Builtin("generic")
	if err != nil {
		log.Fatal(err)
	}
	r, err := counts.NewReader(strings.NewReader(perCPU), &counts.Options{Catalog: cat})
	if err != nil {
		log.Fatal(err)
	}
	for {
		sample, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			log.Fatal(err)
		}
		// For a long series, compile again only when sample.Events changes.
		prog, err := cat.Compile(sample.Events, &catalog.Options{Metrics: []string{"ipc"}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(sample.Label("cpu"), prog.Report(sample.Reading).Results[0].Value)
	}
	// Output:
	// CPU0 2
	// CPU1 0.5
}

func ExampleSum() {
	sum := counts.NewSum(nil)
	for _, values := range [][]float64{{2000, 4000}, {6000, 3000}} {
		sample := &counts.Sample{Events: []string{"cycles", "instructions"}, Reading: catalog.Reading{Counts: values}}
		if err := sum.Add(sample); err != nil {
			log.Fatal(err)
		}
	}
	for total := range sum.Samples() {
		fmt.Println(total.Events, total.Counts)
	}
	// Output: [cycles instructions] [8000 7000]
}

func ExampleReader_ReadBatch() {
	r, err := counts.NewReader(strings.NewReader("host,cycles\na,1\nb,2\n"), nil)
	if err != nil {
		log.Fatal(err)
	}
	var batch counts.Batch
	for r.ReadBatch(&batch) == nil {
		samples, err := batch.Decode() // on any goroutine
		fmt.Println(len(samples), err)
	}
	// Output: 2 <nil>
}

func ExampleReader_Describe() {
	r, err := counts.NewReader(strings.NewReader("time,cpu,host,cycles\n1,0,a,500\n"), nil)
	if err != nil {
		log.Fatal(err)
	}
	described := r.Describe()
	fmt.Printf("%s %q\n", described.Kind, described.Roles)
	// Output: series map["cpu":"place" "host":"" "time":"moment"]
}

// Only the end of a table tells whether a row sums up the others, so such a row is held back until then.
func ExampleSample_IsSummary() {
	r, err := counts.NewReader(strings.NewReader("host,cycles\nTotal,300\na,100\nb,200\n"), nil)
	if err != nil {
		log.Fatal(err)
	}
	var heldBack []*counts.Sample
	for {
		sample, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			log.Fatal(err)
		}
		isSummary, certain := sample.IsSummary()
		if certain {
			fmt.Println(sample.Label("host"), isSummary)
		} else {
			heldBack = append(heldBack, sample.Clone())
		}
	}
	for _, sample := range heldBack {
		isSummary, _ := sample.IsSummary()
		fmt.Println(sample.Label("host"), isSummary)
	}
	// Output:
	// a false
	// b false
	// Total true
}
