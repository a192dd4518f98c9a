package job_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/job"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/order"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/testenv"
)

// A recorder is a sink that keeps all that a job gives.
type recorder struct {
	header  *analysis.Header
	rows    []string
	footer  analysis.Footer
	remarks string
	ok      bool
}

func (r *recorder) Begin(header *analysis.Header) error {
	r.header = header
	return nil
}

func (r *recorder) NewBuffer() analysis.Buffer { return &buffer{sink: r} }

func (r *recorder) End(footer analysis.Footer) error {
	r.footer = footer
	return nil
}

type buffer struct {
	sink *recorder
	rows []string
}

func (b *buffer) Add(row *analysis.Row) { b.rows = append(b.rows, rowText(row)) }

func (b *buffer) Flush() error {
	b.sink.rows = append(b.sink.rows, b.rows...)
	b.rows = nil
	return nil
}

// rowText gives the value of the label name or function, and then those of the results.
func rowText(row *analysis.Row) string {
	text := label.Value(row.Labels, "name") + label.Value(row.Labels, label.Function)
	for _, result := range row.Results {
		text += fmt.Sprint(" ", result.Value)
	}
	return strings.TrimSpace(text)
}

func tryToRun(spec job.Spec, input string) (*recorder, error) {
	r := &recorder{}
	spec.Source.Stdin = strings.NewReader(input)
	spec.Source.Catalog.Name = "../testenv/testdata/small.toml"
	spec.Source.Remark = func(text string) { r.remarks += text + "\n" }
	var err error
	r.ok, err = job.Run(spec, r)
	return r, err
}

func run(t *testing.T, spec job.Spec, input string) *recorder {
	t.Helper()
	return testenv.Must(tryToRun(spec, input))(t)
}

func metrics(names ...string) selection.Request {
	return selection.Request{Options: catalog.Options{Metrics: names}}
}

// The rates are 2, none, 0.5 and 6. Over all rows, the rate is 1,200 / 1,000.
const table = "name,ticks,work\na,100,200\nb,0,0\nc,800,400\nd,100,600\n"

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		order   order.Spec
		want    string
		leftOut int
	}{
		{want: "a 2, b NaN, c 0.5, d 6"},
		{order: order.Spec{Top: 2}, want: "a 2, b NaN", leftOut: 2},
		{order: order.Spec{Sort: "rate"}, want: "d 6, a 2, c 0.5, b NaN"},
		{order: order.Spec{Sort: "rate", Ascending: true}, want: "c 0.5, a 2, d 6, b NaN"},
		{order: order.Spec{Sort: "rate", Top: 1}, want: "d 6", leftOut: 3},
		{order: order.Spec{Sort: "ticks", Top: 2}, want: "c 0.5, a 2", leftOut: 2}, // a ties with d, and is earlier
	} {
		r := run(t, job.Spec{Select: metrics("rate"), Order: c.order, WithTotals: true}, table)
		if strings.Join(r.rows, ", ") != c.want || r.footer.LeftOut != c.leftOut || r.header.SortedBy != c.order.Sort {
			t.Errorf("%+v: got %q by %q, with %d left out", c, r.rows, r.header.SortedBy, r.footer.LeftOut)
		}
		if len(r.footer.Totals) != 1 || rowText(r.footer.Totals[0]) != "1.2" {
			t.Errorf("%+v: the totals are %+v, want the ratio of the sums of all rows", c.order, r.footer.Totals)
		}
	}
}

// The ranking drops rows on its way through a long input, and must not drop those that it should keep.
func TestTopOfManyRows(t *testing.T) {
	const rows = 5000
	rising := make([]int, rows)
	for i := range rising {
		rising[i] = i
	}
	falling := slices.Clone(rising)
	slices.Reverse(falling)
	shuffled := rand.New(rand.NewPCG(1, 2)).Perm(rows)
	largestFirst := slices.Concat([]int{rows - 1}, rising[:rows-1])
	for _, works := range [][]int{rising, falling, shuffled, largestFirst} {
		var input strings.Builder
		input.WriteString("name,ticks,work\n")
		for _, work := range works {
			fmt.Fprintf(&input, "r%d,1,%[1]d\n", work)
		}
		for ascending, want := range map[bool][]string{
			false: {"r4999 4999", "r4998 4998", "r4997 4997"},
			true:  {"r0 0", "r1 1", "r2 2"},
		} {
			top := order.Spec{Sort: "rate", Top: 3, Ascending: ascending}
			r := run(t, job.Spec{Select: metrics("rate"), Order: top}, input.String())
			if !slices.Equal(r.rows, want) || r.footer.LeftOut != rows-3 {
				t.Errorf("from %d…: got %q with %d left out, want %q", works[:3], r.rows, r.footer.LeftOut, want)
			}
		}
	}
}

func TestSumsComeBeforeRatios(t *testing.T) {
	spec := job.Spec{Select: metrics("rate"), Source: source.Spec{By: []string{"name"}}}
	r := run(t, spec, "name,cpu,ticks,work\na,0,100,300\nb,0,10,5\na,1,300,100\n")
	if !slices.Equal(r.rows, []string{"a 1", "b 0.5"}) || !slices.Equal(r.header.Labels, []string{"name"}) {
		t.Errorf("got %q with the labels %q", r.rows, r.header.Labels)
	}
}

func TestWhatFailsAJob(t *testing.T) {
	rate := metrics("rate")
	for _, c := range []struct {
		spec   job.Spec
		remark string // "" if it passes
	}{
		{spec: job.Spec{Select: rate, FailIf: []string{"gain > 500"}}},
		{job.Spec{Select: rate, FailIf: []string{"gain > 500", "gain >= 500"}}, "is true for name=d: gain = 500"},
		{job.Spec{Select: rate, FailIf: []string{"gain < 0"}, Order: order.Spec{Top: 1}}, "is true for name=c"},
		{job.Spec{Select: rate, FailIf: []string{"rate > 9"}}, "cannot be decided for name=b"},
		{job.Spec{Select: metrics("rate", "cost")}, "no sample has a value for cost (lacks misses)"},
		{job.Spec{Select: selection.Request{Options: catalog.Options{Groups: []string{"cache"}}}},
			"none of these metrics"},
	} {
		r := run(t, c.spec, table)
		if r.ok != (c.remark == "") || !strings.Contains(r.remarks, c.remark) {
			t.Errorf("ok is %t with the remarks %q, want %q", r.ok, r.remarks, c.remark)
		}
	}
}

func TestAnUnknownNameIsAnError(t *testing.T) {
	for flag, spec := range map[string]job.Spec{
		"--sort":    {Order: order.Spec{Sort: "rat"}},
		"--fail-if": {FailIf: []string{"rat > 1"}},
	} {
		_, err := tryToRun(spec, table)
		if err == nil || !strings.HasPrefix(err.Error(), flag) {
			t.Errorf("%s: got %v", flag, err)
		}
	}
}

func TestAProfileIsRankedAndHasShares(t *testing.T) {
	// The costs are 50 and 150. The misses are 4 and 1.
	const profile = "events: ticks work misses\nfn=f\n1 10 30 4\nfn=g\n1 140 70 1\n"
	for _, c := range []struct {
		spec job.Spec
		want []string
	}{
		{job.Spec{Select: metrics("cost")}, []string{"g 150", "f 50"}},
		{job.Spec{Select: metrics("cost"), AlwaysShare: true}, []string{"g 150 75", "f 50 25"}},
		{job.Spec{Select: metrics("rate", "share_pct")}, []string{"g 0.5 75", "f 3 25"}},
		{job.Spec{Select: metrics("cost", "share_pct"), Order: order.Spec{ProfileTop: 1}}, []string{"g 150 75"}},
		// The share is of the count that the rows are sorted by. A ratio has no shares.
		{job.Spec{Select: metrics("cost", "share_pct"), Order: order.Spec{Sort: "misses"}},
			[]string{"f 50 80", "g 150 20"}},
		{job.Spec{Select: metrics("cost", "share_pct"), Order: order.Spec{Sort: "rate"}},
			[]string{"f 50 25", "g 150 75"}},
	} {
		diff := cmp.Diff(c.want, run(t, c.spec, profile).rows)
		if diff != "" {
			t.Errorf("%q, %+v (-want +got):\n%s", c.spec.Select.Metrics, c.spec.Order, diff)
		}
	}
}

func TestAReasonDoesNotFollowAMetricThatHasAnother(t *testing.T) {
	r := run(t, job.Spec{Select: metrics("rate", "cost")}, "ticks,work\n0,1\n")
	const want = "no sample has a value for cost (lacks misses) and rate"
	if !strings.Contains(r.remarks, want) {
		t.Errorf("got %q, want %q", r.remarks, want)
	}
}
