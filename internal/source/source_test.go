package source_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/testenv"
)

// open opens a file for each of the contents, and adds the remarks to said.
func open(t *testing.T, spec source.Spec, said *string, contents ...string) (*source.Inputs, error) {
	for _, content := range contents {
		spec.Paths = append(spec.Paths, testenv.WriteFile(t, "in.csv", content))
	}
	spec.Catalog.Name = "../testenv/testdata/small.toml"
	spec.Remark = func(text string) { *said += text + "\n" }
	inputs, err := source.Open(spec)
	if err == nil {
		t.Cleanup(inputs.Close)
	}
	return inputs, err
}

// read gives the labels, apart from input, and the counts of each sample, up to the first error.
func read(t *testing.T, spec source.Spec, contents ...string) ([]string, error) {
	inputs, err := open(t, spec, new(string), contents...)
	if err != nil {
		return nil, err
	}
	stream, _, err := inputs.Samples()
	if err != nil {
		return nil, err
	}
	var samples []string
	err = stream.Each(func(sample *counts.Sample) error {
		isInput := func(l counts.Label) bool { return l.Name == label.Input }
		labels := slices.DeleteFunc(slices.Clone(sample.Labels), isInput)
		samples = append(samples, fmt.Sprint(label.Describe(labels), sample.Counts))
		return nil
	})
	return samples, err
}

func TestSamples(t *testing.T) {
	const first = "name,ticks\na,1\nb,2\n"
	const second = "NAME,clocks\na,5\n"
	for _, c := range []struct {
		spec source.Spec
		want string
	}{
		{source.Spec{}, "name=a[1] name=b[2] name=a[5]"},
		{source.Spec{By: []string{"Name"}}, "name=a[6] name=b[2]"},
		{source.Spec{By: []string{"input"}}, "[3] [5]"},
		{source.Spec{Total: true}, "[8]"},
		{source.Spec{Merge: true}, "name=a[3] name=b[2]"},
	} {
		got := testenv.Must(read(t, c.spec, first, second))(t)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q, want %s", c.spec, got, c.want)
		}
	}
}

func TestATotalKeepsScopesApart(t *testing.T) {
	got := testenv.Must(read(t, source.Spec{Total: true}, "ticks:u,ticks:k\n1,10\n2,20\n"))(t)
	if strings.Join(got, " ") != "scope=u[3] scope=k[30]" {
		t.Errorf("got %q", got)
	}
}

func TestSamplesComeInOrderUpToABadRow(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var rows strings.Builder
	var want []string
	for i := range 30_000 {
		fmt.Fprintf(&rows, "a long name that makes many batches,%d\n", i)
		want = append(want, fmt.Sprintf("name=a long name that makes many batches[%d]", i))
	}
	got, err := read(t, source.Spec{}, "name,ticks\n"+rows.String()+"b,bad\n"+rows.String())
	fault, ok := errors.AsType[*counts.Error](err)
	if !ok || fault.Line != 30_002 || !slices.Equal(got, want) {
		t.Errorf("got %d samples and %v, want the first 30,000 in order", len(got), err)
	}
}

func TestStreamOfLosesNoSample(t *testing.T) {
	for _, want := range []int{0, 1, 512, 1025} {
		samples := slices.Repeat([]*counts.Sample{{}}, want)
		got := 0
		err := source.StreamOf(slices.Values(samples)).Each(func(*counts.Sample) error {
			got++
			return nil
		})
		if got != want || err != nil {
			t.Errorf("got %d samples and %v, want %d", got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const table = "name,ticks\na,1\n"
	for _, c := range []struct {
		spec     source.Spec
		contents []string
		want     string
	}{
		{source.Spec{}, nil, "no input"},
		{source.Spec{}, []string{"", ""}, "all the inputs are empty"},
		{source.Spec{By: []string{"host"}}, []string{table}, `no label "host"`},
		{source.Spec{Counts: []string{"ticks=1"}}, []string{table}, "not both"},
		{source.Spec{Inclusive: true, Total: true}, []string{table}, "cannot be summed"},
	} {
		_, err := read(t, c.spec, c.contents...)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAMisspeltEventIsRemarked(t *testing.T) {
	said := ""
	testenv.Must(open(t, source.Spec{}, &said, "ticks,mises\n1,2\n"))(t)
	if !strings.Contains(said, `does not know mises (did you mean "misses"?)`) {
		t.Errorf("got %q", said)
	}
}

func TestTheTotalOfProfilesAddsThem(t *testing.T) {
	const profile = "events: ticks\nfn=f\n1 3\nfn=g\n1 4\n"
	inputs := testenv.Must(open(t, source.Spec{}, new(string), profile, profile))(t)
	total := testenv.Must(inputs.ProfileTotals())(t)[0]
	if !inputs.IsProfile() || !slices.Equal(total.Counts, []float64{14}) {
		t.Errorf("got %v", total.Counts)
	}
}
