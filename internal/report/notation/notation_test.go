package notation

import (
	"math"
	"testing"

	"example.com/metricc.git/catalog"
)

func TestUnscaledDigits(t *testing.T) {
	for _, c := range []struct {
		unit string
		v    float64
		want string
	}{
		{"", 1234567.8, "1,234,568"},
		{"", -123456, "-123,456"},
		{"", 123.45, "123.5"},
		{"", 1.684, "1.68"},
		{"", 0.012345, "0.0123"},
		{"", 1e-9, "1.00e-09"},
		{"%", 61.24, "61.2"},
		{"%", 0.456, "0.46"},
		{"%", 0.004, "0.004"},
		{"", math.NaN(), "–"},
	} {
		got := notationOf(&catalog.Metric{Unit: c.unit}, 0).Write(c.v, 0).Digits
		if got != c.want {
			t.Errorf("%v%s is %q, want %q", c.v, c.unit, got, c.want)
		}
	}
}
