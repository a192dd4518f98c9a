package series

import (
	"math"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

func TestClock(t *testing.T) {
	const secondDay = 86400 // 1970-01-02
	nan := math.NaN()
	for _, c := range []struct {
		times []string // a bar follows a date that has a label of its own
		scale Scale
		want  []float64
	}{
		{times: []string{"total", "0.25", "0,5", "1e3", ""}, scale: Number, want: []float64{nan, 0.25, 0.5, 1000, nan}},
		{times: []string{"23:59:59", "00:00:01.5"}, scale: TimeOfDay, want: []float64{86399, 86401.5}},
		{times: []string{"1:00:00 pm", "12:59:00", "7"}, scale: TimeOfDay, want: []float64{46800, 46740, nan}},
		{times: []string{"1970-01-02|00:00:03.250"}, scale: Date, want: []float64{secondDay + 3.25}},
		{
			times: []string{"1970-01-02T02:00:00+02:00", "1970-01-02t00:00:10z"},
			scale: Date,
			want:  []float64{secondDay + 7200, secondDay + 7210},
		},
	} {
		var clock Clock
		for i, text := range c.times {
			date, moment, hasDate := strings.Cut(text, "|")
			if !hasDate {
				date, moment = "", text
			}
			got := clock.Read(date, moment)
			if !testenv.Near(got, c.want[i], 0) {
				t.Errorf("%q in %q: got %v, want %v", text, c.times, got, c.want[i])
			}
		}
		if clock.Scale != c.scale {
			t.Errorf("%q: the scale is %q, want %q", c.times, clock.Scale, c.scale)
		}
	}
}

func FuzzClock(f *testing.F) {
	f.Add("2024-01-02", "10:00:00.5")
	f.Add("", "1e999")
	f.Fuzz(func(t *testing.T, date, moment string) {
		var clock Clock
		got := clock.Read(date, moment)
		if math.IsInf(got, 0) || math.IsNaN(got) != (clock.Scale == "") {
			t.Errorf("got %v on the scale %q", got, clock.Scale)
		}
	})
}
