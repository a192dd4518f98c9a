package counts_test

import (
	"slices"
	"testing"

	"example.com/metricc.git/counts"
)

func summed(t testing.TB, samples []*counts.Sample, opts *counts.SumOptions) []*counts.Sample {
	sum := counts.NewSum(opts)
	for _, s := range samples {
		if err := sum.Add(s); err != nil {
			t.Fatal(err)
		}
	}
	return slices.Collect(sum.Samples())
}

func TestSum(t *testing.T) {
	const intervals = "1.000000000,CPU0,1,,cycles,9,100.00\n1.000000000,CPU1,2,,cycles,9,50.00\n1.500000000,CPU0,3,,cycles,9,100.00\n1.500000000,CPU1,4,,cycles,9,100.00\n"
	for _, c := range []struct {
		inputs []string
		opts   counts.SumOptions
		want   string
	}{
		{[]string{"cycles\n9007199254740992\n1\n1\n"}, counts.SumOptions{}, "cycles:9007199254740994"},
		{[]string{"h,cycles,instructions\na,1,2\nb,3,\na,5,6\n"}, counts.SumOptions{By: []string{"H"}}, "h=a cycles:6 instructions:8; h=b cycles:3 instructions:NaN"},
		{[]string{"cycles,instructions\n1,2\n3,\n"}, counts.SumOptions{}, "cycles:4 instructions:2!partial"},
		{[]string{intervals}, counts.SumOptions{}, "cycles:10@0.5 duration_time:1.5"},
		{[]string{intervals}, counts.SumOptions{By: []string{"cpu"}}, "cpu=CPU0 cycles:4 duration_time:1.5; cpu=CPU1 cycles:6@0.5 duration_time:1.5"},
		{[]string{intervals, intervals}, counts.SumOptions{}, "cycles:20@0.5 duration_time:3"},
		{[]string{"cpu,time,duration_time\n0,1,2\n0,2,3\n1,1,2\n1,2,3\n"}, counts.SumOptions{}, "duration_time:5"},
		{[]string{"cycles:u,cycles:k\n1,2\n3,4\n"}, counts.SumOptions{}, "scope=u cycles:4; scope=k cycles:6"},
		{[]string{"cycles,instructions\n1,2\n", "INST_RETIRED.ANY,cpu-cycles\n3,4\n"}, counts.SumOptions{Catalog: generic()}, "cycles:5 instructions:5"},
		{[]string{"f,cycles\nTotal,3\na,1\nb,2\n"}, counts.SumOptions{}, "cycles:3"},
		{[]string{"f,cycles\nsum,4\na,1\nb,2\n"}, counts.SumOptions{}, "cycles:7"},
		{[]string{"f,cycles\na,1\nb,2\nc,2\nAverage,1.67\nMax,2\nTotal,5\n"}, counts.SumOptions{}, "cycles:5"},
		{[]string{"f,cycles\na,10\nb,20\nmean,70\nmax,20\n"}, counts.SumOptions{}, "cycles:120"},
		{[]string{"events: Ir\nfn=main\n1 10\nfn=sum\n1 10\n"}, counts.SumOptions{}, "Ir:20"},
		{[]string{"event,CPU 0,CPU 1,Total\ncycles,1,2,3\nduration_time,4,4,4\n"}, counts.SumOptions{}, "cycles:3 duration_time:4"},
		{[]string{"30,,cycles,10.00%,9,100.00\n", "40,,cycles,10.00%,9,100.00\n"}, counts.SumOptions{}, "cycles:70±5"},
		{[]string{"cycles,branches\n10,1\n", "cycles,instructions\n20,7\n"}, counts.SumOptions{Mean: true}, "cycles:15 branches:1!approximate instructions:7!approximate"},
		{[]string{papiRegions}, counts.SumOptions{}, "PAPI_TOT_INS:100 real_time_cycles:9 duration_time:0.5"},
	} {
		var samples []*counts.Sample
		for _, input := range c.inputs {
			samples = append(samples, read(t, input, counts.Options{})...)
		}
		if got := describe(summed(t, samples, &c.opts)); got != c.want {
			t.Errorf("%q %v:\ngot  %s\nwant %s", c.inputs, c.opts.By, got, c.want)
		}
	}
}
