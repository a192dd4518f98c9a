package metricc_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	metricc "example.com/metricc.git"
	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
)

// The counts in these examples are synthetic.

func ExampleEval() {
	fleet := metricc.Input{Name: "fleet", Reader: strings.NewReader(`host,zone,cycles,instructions
web1,eu,100,200
web2,eu,100,400
web3,us,200,100
db1,us,100,900
`)}
	ok, err := metricc.Eval(os.Stdout, []metricc.Input{fleet}, &metricc.Options{
		Select: catalog.Options{Metrics: []string{"ipc"}},
		Where:  []string{"host~^web"},
		By:     []string{"zone"},
		FailIf: []string{"ipc < 1"},
		Output: metricc.Output{Format: metricc.CSV, Remark: func(message string) { fmt.Println(message) }},
	})
	fmt.Println(ok, err)
	// Output:
	// zone,ipc
	// eu,3
	// us,0.5
	// --fail-if 'ipc < 1' is true for zone=us: ipc = 0.5
	// false <nil>
}

// This does what `metricc diff -m cpi --fail-if … --format markdown` does.
func ExampleDiff() {
	before := metricc.Input{Name: "old", Reader: strings.NewReader("cycles,instructions\n100,100\n")}
	after := metricc.Input{Name: "new", Reader: strings.NewReader("cycles,instructions\n125,100\n")}
	comparison, err := metricc.Diff(before, after, &metricc.Options{
		Select: catalog.Options{Metrics: []string{"cpi"}},
		FailIf: []string{"new.cpi > 1.02 * old.cpi"},
		Output: metricc.Output{Format: metricc.Markdown},
	})
	if err != nil {
		log.Fatal(err)
	}
	var summary strings.Builder
	if err := comparison.Write(&summary); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(summary.String(), "**+25.0%**"), comparison.OK, comparison.Failures)
	for change := range comparison.Changes() {
		fmt.Println(change.Metric, change.Percent, change.Verdict)
	}
	// Output:
	// true false [--fail-if 'new.cpi > 1.02 * old.cpi' is true: new.cpi = 1.25, old.cpi = 1]
	// cpi 25 worse
}

func ipcProgram() (*catalog.Catalog, *catalog.Program) {
	cat, err := catalog.Builtin("generic")
	if err != nil {
		log.Fatal(err)
	}
	program, err := cat.Compile([]string{"cycles", "instructions"}, &catalog.Options{Metrics: []string{"ipc"}})
	if err != nil {
		log.Fatal(err)
	}
	return cat, program
}

func ExampleGate() {
	_, program := ipcProgram()
	gate, err := metricc.NewGate("ipc < 1", program)
	if err != nil {
		log.Fatal(err)
	}
	for _, sample := range [][]float64{{100, 50}, {0, 50}, {100, 150}} {
		passes, reason := gate.Judge(program.Report(catalog.Reading{Counts: sample}))
		fmt.Printf("%t %q\n", passes, reason)
	}
	// Output:
	// false "'ipc < 1' is true: ipc = 0.5"
	// false "'ipc < 1' cannot be decided: ipc has no value (the divisor cycles is zero)"
	// true ""
}

func ExampleWriter() {
	cat, program := ipcProgram()
	writer, err := metricc.NewWriter(os.Stdout, cat, program, metricc.Output{Format: metricc.CSV})
	if err != nil {
		log.Fatal(err)
	}
	report := program.Report(catalog.Reading{Counts: []float64{2000, 3000}})
	if err := writer.Write([]counts.Label{{Name: "host", Value: "web1"}}, report); err != nil {
		log.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// host,ipc
	// web1,1.5
}

func ExampleComparison_Changes() {
	before := metricc.Input{Name: "old", Reader: strings.NewReader("main;parse 100\nmain;emit 900\n")}
	after := metricc.Input{Name: "new", Reader: strings.NewReader("main;parse 300\nmain;emit 900\n")}
	comparison, err := metricc.Diff(before, after, &metricc.Options{Top: metricc.AllRows})
	if err != nil {
		log.Fatal(err)
	}
	for change := range comparison.Changes() {
		if change.Verdict == metricc.Worse {
			fmt.Println(change.Labels, change.Metric, change.Old.Value, change.New.Value, change.Percent)
		}
	}
	// Output:
	// [{function parse}] samples 100 300 200
	// [] samples 1000 1200 20
}
