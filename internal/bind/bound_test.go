package bind_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"testing/fstest"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/testenv"
)

// In this catalog n and k are exact counts. low, high and rough are inexact ones.
const operands = `format = 1
name = "t"
version = "1.0.0"
[event.n]
[event.k]
[event.l]
[event.h]
[event.r]
[metric.low]
expr = { expr = "l", approx = "omits some", bound = "lower" }
[metric.high]
expr = { expr = "h", approx = "includes others", bound = "upper" }
[metric.rough]
expr = { expr = "r", approx = "a guess" }
[metric.signed]
expr = "n - k"
[metric.ranged]
expr = "n - k"
range = [0, inf]
`

var columns = []string{"n", "k", "l", "h", "r"}

// lower binds a formula over the operands, with all their events present.
func lower(t *testing.T, formula string) (*bind.Binder, *bind.Binding) {
	t.Helper()
	text := operands + "[metric.m]\nexpr = " + strconv.Quote(formula)
	loader := model.Loader{Files: fstest.MapFS{"t.toml": {Data: []byte(text)}}}
	cat, faults := loader.Load(testenv.Must(loader.Read("t.toml"))(t), nil)
	if faults.Errors > 0 {
		t.Fatalf("%s: %v", formula, faults.Faults)
	}
	binder := bind.New(testenv.Must(bind.Match(cat, columns))(t), nil, 1)
	return binder, binder.Bind(cat.Lookup("m"))
}

func boundName(bound model.Bound) string {
	switch bound {
	case model.Exact:
		return "exact"
	case model.Lower:
		return "lower"
	case model.Upper:
		return "upper"
	}
	return "approximate"
}

type boundCase struct{ formula, want string }

func checkBounds(t *testing.T, cases []boundCase) {
	t.Helper()
	for _, c := range cases {
		_, binding := lower(t, c.formula)
		got := boundName(binding.Bound)
		if got != c.want {
			t.Errorf("%s is %s, want %s", c.formula, got, c.want)
		}
	}
}

func TestBoundOfEachOperator(t *testing.T) {
	checkBounds(t, []boundCase{
		{"n + k", "exact"},
		{"low + n", "lower"},
		{"n + high", "upper"},
		{"low + low", "lower"},
		{"low + high", "approximate"},
		{"rough + n", "approximate"},
		{"low + rough", "approximate"},

		{"-n", "exact"},
		{"-low", "upper"},
		{"-high", "lower"},
		{"-rough", "approximate"},

		// Taking away too little leaves too much.
		{"n - k", "exact"},
		{"low - n", "lower"},
		{"high - n", "upper"},
		{"n - low", "upper"},
		{"n - high", "lower"},
		{"low - high", "lower"},
		{"high - low", "upper"},
		{"low - low", "approximate"},
		{"n - rough", "approximate"},

		{"n * signed", "exact"},
		{"low * n", "lower"},
		{"n * high", "upper"},
		{"low * low", "lower"},
		{"low * high", "approximate"},
		{"low * -2", "upper"},
		{"-2 * high", "lower"},
		{"low * signed", "approximate"},
		{"signed * low", "approximate"},
		{"(low - n) * k", "lower"},
		{"10 low", "lower"},

		// Dividing by too little gives too much.
		{"n / signed", "exact"},
		{"low / n", "lower"},
		{"high / n", "upper"},
		{"n / low", "upper"},
		{"n / high", "lower"},
		{"low / high", "lower"},
		{"high / low", "upper"},
		{"low / low", "approximate"},
		{"n / rough", "approximate"},
		{"low / -2", "upper"},
		{"-2 / low", "lower"},
		{"n / -low", "lower"},
		{"low / signed", "approximate"},
		{"signed / low", "approximate"},
		{"n / (low - k)", "approximate"}, // the true divisor may have the other sign

		{"abs(signed)", "exact"},
		{"abs(low)", "lower"},
		{"abs(-low)", "lower"},
		{"abs(low - n)", "approximate"},

		{"min(n, k)", "exact"},
		{"min(low, n)", "lower"},
		{"min(n, k, high)", "upper"},
		{"min(low, high)", "approximate"},
		{"max(n, low)", "lower"},
		{"max(n, high, k)", "upper"},
		{"max(low, n, high)", "approximate"},

		{"n > k ? n : k", "exact"},
		{"n > k ? low : n", "lower"},
		{"n > k ? n : high", "upper"},
		{"n > k ? low : high", "approximate"},
		{"true ? low : high", "lower"},
		{"false ? low : high", "upper"},

		// An inexact condition may take the wrong branch.
		{"low < n ? n : k", "approximate"},
		{"n <= low ? n : k", "approximate"},
		{"low > n ? n : k", "approximate"},
		{"n >= high ? n : k", "approximate"},
		{"low == n ? n : k", "approximate"},
		{"low != n ? n : k", "approximate"},
		{"not (low > n) ? n : k", "approximate"},
		{"n > k and low > n ? n : k", "approximate"},
		{"low > n or n > k ? n : k", "approximate"},
		{"false and low > n ? n : k", "exact"},

		{"n - optional(low)", "upper"},
	})
}

// Multiplying a lower bound by a value shows what is known of that value's sign.
func TestSignOfEachOperator(t *testing.T) {
	const positive, negative, unknown = "lower", "upper", "approximate"
	cases := []boundCase{
		{"n", positive},
		{"1 - 3", negative},
		{"ranged", positive},
		{"-n", negative},
		{"-signed", unknown},
		{"n + k", positive},
		{"-n + -k", negative},
		{"n + -k", unknown},
		{"n - k", unknown},
		{"n - (-k)", positive},
		{"-n - k", negative},
		{"n * -k", negative},
		{"-n * -k", positive},
		{"n * signed", unknown},
		{"n / -k", negative},
		{"-n / -k", positive},
		{"signed / k", unknown},
		{"abs(signed)", positive},
		{"min(n, k)", positive},
		{"min(n, signed)", unknown},
		{"min(signed, -n, k)", negative},
		{"max(-n, -k)", negative},
		{"max(-n, signed)", unknown},
		{"max(signed, 0)", positive},
		{"n > k ? -n : -k", negative},
		{"n > k ? n : -k", unknown},
		{"n > k ? -n : k", unknown},
	}
	for i := range cases {
		cases[i].formula = fmt.Sprintf("low * (%s)", cases[i].formula)
	}
	checkBounds(t, cases)
}

// Whatever a formula is, the value from the true counts must lie on the side that its bound claims.
func TestBoundsHoldForTrueCounts(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	count := func() float64 { return float64(1 + random.IntN(20)) }
	bounded := 0
	for range 1000 {
		formula := testenv.Formula(random, []string{"n", "k", "signed", "low", "high"}, 1+random.IntN(3))
		binder, binding := lower(t, formula)
		if binding.Bound == model.Approximate {
			continue
		}
		if binding.Bound != model.Exact {
			bounded++
		}
		for range 20 {
			n, k, low, high := count(), count(), count(), count()
			measured := evaluate(binder, binding, []float64{n, k, low, high + count(), 0})
			truth := evaluate(binder, binding, []float64{n, k, low + count(), high, 0})
			tooHigh := measured > truth && binding.Bound != model.Upper
			tooLow := measured < truth && binding.Bound != model.Lower
			if tooHigh || tooLow {
				t.Fatalf("%s is called %s, but gives %v for a true %v",
					formula, boundName(binding.Bound), measured, truth)
			}
		}
	}
	if bounded < 200 {
		t.Errorf("only %d formulas had a bound", bounded)
	}
}

func evaluate(binder *bind.Binder, binding *bind.Binding, counts []float64) float64 {
	g := &binder.Graph
	values := make([]float64, len(g.Nodes))
	g.Values(values, g.Live([]graph.ID{binding.Node}), counts)
	return values[binding.Node]
}
