package metricc_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	metricc "example.com/metricc.git"
	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

func table(text string) metricc.Input {
	return metricc.Input{Name: "table", Reader: strings.NewReader(text)}
}

func TestTheZeroOptionsWorkAndBadOnesAreRefused(t *testing.T) {
	const counts = "cycles,instructions\n2,3\n"
	var out strings.Builder
	ok, err := metricc.Eval(&out, []metricc.Input{table(counts)}, nil)
	if !ok || err != nil || !strings.Contains(out.String(), "1.50") {
		t.Errorf("got %t, %v and\n%s", ok, err, &out)
	}
	for _, opts := range []*metricc.Options{
		{Output: metricc.Output{Format: "xml"}}, {Top: -2}, {Level: -1}, {Total: true, By: []string{"input"}},
	} {
		if _, err := metricc.Eval(io.Discard, []metricc.Input{table(counts)}, opts); err == nil {
			t.Errorf("took %+v", opts)
		}
	}
	_, err = metricc.Eval(io.Discard, []metricc.Input{{Name: "no-such-file"}}, nil)
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("for a missing file, got %v", err)
	}
}

func TestChangesEndWithTheTotalOfAProfile(t *testing.T) {
	const before, after = "events: Ir\nfn=f\n1 100\nfn=g\n1 100\n", "events: Ir\nfn=f\n1 150\nfn=g\n1 100\n"
	opts := &metricc.Options{Select: catalog.Options{Metrics: []string{"Ir"}}, Top: metricc.AllRows}
	var percents []float64
	for change := range testenv.Must(metricc.Diff(table(before), table(after), opts))(t).Changes() {
		percents = append(percents, change.Percent)
	}
	if !slices.Equal(percents, []float64{50, 0, 25}) {
		t.Errorf("got %v", percents)
	}
}

func TestAWriterGivesWhatEvalGives(t *testing.T) {
	cat := testenv.Must(catalog.Builtin("generic"))(t)
	chosen := catalog.Options{Metrics: []string{"ipc", "cpi"}}
	program := testenv.Must(cat.Compile([]string{"cycles", "instructions"}, &chosen))(t)
	for _, format := range []metricc.Format{metricc.Text, metricc.CSV, metricc.JSON, metricc.Markdown} {
		var want, got strings.Builder
		opts := &metricc.Options{Catalog: cat, Select: chosen, Output: metricc.Output{Format: format}}
		testenv.Must(metricc.Eval(&want, []metricc.Input{table("host,cycles,instructions\na,2,3\nb,0,1\n")}, opts))(t)

		writer := testenv.Must(metricc.NewWriter(&got, cat, program, opts.Output))(t)
		var report catalog.Report
		program.ReportInto(&report, catalog.Reading{Counts: []float64{2, 3}})
		first := writer.Write([]counts.Label{{Name: "host", Value: "a"}}, &report)
		program.ReportInto(&report, catalog.Reading{Counts: []float64{0, 1}})
		second := writer.Write([]counts.Label{{Name: "host", Value: "b"}}, &report)
		err := errors.Join(first, second, writer.Close())
		if err != nil || got.String() != want.String() || writer.Write(nil, &report) == nil {
			t.Errorf("%s: got %v and\n%s\nwant\n%s", format, err, &got, &want)
		}
	}
}

func TestAGateNeedsTheMetricsOfItsProgram(t *testing.T) {
	cat := testenv.Must(catalog.Builtin("generic"))(t)
	program := testenv.Must(cat.Compile(nil, &catalog.Options{Metrics: []string{"ipc"}}))(t)
	for condition, want := range map[string]string{"icp < 1": `did you mean "ipc"`, "ipc": "must be a condition"} {
		_, err := metricc.NewGate(condition, program)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", condition, err)
		}
	}
}

func TestAGateRefusesWhatIsNotOfItsProgram(t *testing.T) {
	_, program := ipcProgram()
	_, err := metricc.NewGate("nope > 5", program)
	if !errors.Is(err, catalog.ErrUnknownName) {
		t.Errorf("an unknown metric gives %v", err)
	}
	gate, err := metricc.NewGate("ipc < 1", program)
	if err != nil {
		t.Fatal(err)
	}
	passes, reason := gate.Judge(&catalog.Report{})
	if passes || reason == "" {
		t.Errorf("a report without results gives %t, %q", passes, reason)
	}
}

func TestAWriterRefusesALabelThatHasNoColumn(t *testing.T) {
	cat, program := ipcProgram()
	report := program.Report(catalog.Reading{Counts: []float64{2, 3}})
	host := counts.Label{Name: "host", Value: "a"}
	cpu := counts.Label{Name: "cpu", Value: "1"}
	zone := counts.Label{Name: "zone", Value: "eu"}
	var out strings.Builder
	writer := testenv.Must(metricc.NewWriter(&out, cat, program, metricc.Output{Format: metricc.CSV}))(t)
	for _, labels := range [][]counts.Label{{host, cpu}, {cpu, host}, {cpu}} {
		if err := writer.Write(labels, report); err != nil {
			t.Errorf("%v: %v", labels, err)
		}
	}
	if writer.Write([]counts.Label{host, zone}, report) == nil {
		t.Error("the label zone was dropped in silence")
	}
	err := writer.Close()
	if err != nil || out.String() != "host,cpu,ipc\na,1,1.5\na,1,1.5\n,1,1.5\n" {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestAWriterKeepsNoPartOfItsArguments(t *testing.T) {
	cat, program := ipcProgram()
	for _, format := range []metricc.Format{metricc.Text, metricc.Markdown, metricc.HTML} {
		var out strings.Builder
		writer := testenv.Must(metricc.NewWriter(&out, cat, program, metricc.Output{Format: format}))(t)
		labels := []counts.Label{{Name: "host"}}
		var report catalog.Report
		for _, host := range []string{"alpha", "beta"} {
			labels[0].Value = host
			notes := []catalog.ColumnNote{{Code: catalog.NoteErratum, Message: "fault-of-" + host}}
			program.ReportInto(&report, catalog.Reading{Counts: []float64{2, 3}, Notes: notes})
			if err := writer.Write(labels, &report); err != nil {
				t.Fatal(err)
			}
		}
		err := writer.Close()
		withoutNote := strings.ReplaceAll(out.String(), "fault-of-alpha", "")
		hasNote := strings.Contains(out.String(), "fault-of-alpha")
		hasLabel := strings.Contains(withoutNote, "alpha")
		if err != nil || !hasNote || !hasLabel {
			t.Errorf("%s lost the first row's label or note; the error is %v", format, err)
		}
	}
}

func TestTheAbsentSideOfAChangeHasAReason(t *testing.T) {
	const before, after = "host,cycles,instructions\na,2,3\n", "host,cycles,instructions\nb,2,4\n"
	opts := &metricc.Options{Select: catalog.Options{Metrics: []string{"ipc"}}}
	var got []string
	for change := range testenv.Must(metricc.Diff(table(before), table(after), opts))(t).Changes() {
		got = append(got, fmt.Sprint(change.Labels[0].Value, change.Old.Notes, change.New.Notes))
	}
	slices.Sort(got)
	want := []string{
		"a[] [{missing-event the new input lacks this row}]",
		"b[{missing-event the old input lacks this row}] []",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAGateJudgesTheRowsThatTopLeavesOut(t *testing.T) {
	const before, after = "host,cycles,instructions\na,2,8\nb,2,1\n", "host,cycles,instructions\na,2,80\nb,2,1\n"
	opts := &metricc.Options{Sort: "ipc", Top: 1, FailIf: []string{"ipc < 1"}}
	if testenv.Must(metricc.Eval(io.Discard, []metricc.Input{table(before)}, opts))(t) {
		t.Error("Eval passed over b")
	}
	opts.FailIf = []string{"new.ipc < 1"}
	if testenv.Must(metricc.Diff(table(before), table(after), opts))(t).OK {
		t.Error("Diff passed over b")
	}
}
