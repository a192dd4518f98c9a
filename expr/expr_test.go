package expr_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	peer "github.com/expr-lang/expr"

	"example.com/metricc.git/expr"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/testenv"
)

func Example() {
	program, err := expr.Compile("Ir + 10 L1m + 100 LLm", []string{"Ir", "L1m", "LLm"})
	if err != nil {
		panic(err)
	}
	fmt.Println(program.Eval([]float64{2, 2, 2}))
	// Output: 222
}

func ExampleNames() {
	fmt.Println(expr.Names("`cache-misses` / INST_RETIRED.ANY"))
	// Output: [cache-misses INST_RETIRED.ANY] <nil>
}

func ExampleError() {
	_, err := expr.Compile("1 / cylces", []string{"cycles"})
	fmt.Println(err)
	// Output:
	// 1:5: unknown name "cylces" (did you mean "cycles"?)
	// 1 / cylces
	//     ^
}

var (
	nan    = math.NaN()
	names  = []string{"a", "b", "zero", "gap", "FP.128B_PACKED", "cache-misses", "in"}
	values = []float64{6, 4, 0, nan, 5, 7, 3}
)

func TestValues(t *testing.T) {
	cases := map[string]float64{
		"a + b * 2":                      14,
		"(a + b) * 2":                    20,
		"a - b - 1":                      1,
		"a / b / 3":                      0.5,
		"-a + 1":                         -5,
		"1 / 2":                          0.5,
		"1e3 + .5":                       1000.5,
		"FP.128B_PACKED * 2":             10,
		"`cache-misses` + `in`":          10,
		"a + 10 b + 100 a":               646,
		"1000000000 * 1000000000 * 1000": 1e21,
		"min(a, b, 5)":                   4,
		"max(a, b)":                      6,
		"abs(b - a)":                     2,
		"optional(a) + optional(absent)": 6,
		"a > b ? 1 : 2":                  1,
		"a>0?.5:1":                       0.5,
		"a / zero":                       nan,
		"zero / zero":                    nan,
		"1 / (a / zero)":                 nan,
		"min(a / zero, 1)":               nan,
		"max(1, gap)":                    nan,
		"0 * gap":                        nan,
		"optional(gap)":                  nan,
		"gap > 1 ? 1 : 2":                nan,
		"a > b ? 1 : gap":                1,
		"1e308 * a":                      nan,
		"1 / (1e308 * a)":                nan,
		"a < b and gap > 0":              0,
		"gap > 0 and a < b":              0,
		"a > b and gap > 0":              nan,
		"gap > 0 or a > b":               1,
		"gap > 0 or a < b":               nan,
		"not (gap > 0)":                  nan,
	}
	for formula, want := range cases {
		program, err := expr.Compile(formula, names)
		if err != nil {
			t.Errorf("%s: %v", formula, err)
			continue
		}
		got := program.Eval(values)
		if !testenv.Near(got, want, 0) {
			t.Errorf("%s = %v, want %v", formula, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	cases := []struct{ formula, place, message string }{
		{"", "1:1", "empty"},
		{"a +\n  bb", "2:3", `did you mean "b"`}, {"cache-misses", "1:1", "`cache-misses`"},
		{"a if a > b else b", "1:3", "?"},
		{"a // b", "1:3", "/"},
		{"a /* b", "1:3", "comment"},
		{"a / b ?? 0", "1:7", "optional"},
		{"0 < a < 9", "1:", "and"},
		{"a ?: b", "1:3", "?"},
		{"(a > b) + 1", "1:", "condition"},
		{"a ? 1 : 2", "1:", "number"},
		{"a / 10 b", "1:", "sum"},
		{"a % b", "1:3", "%"},
		{"sin(a)", "1:1", "sqrt"},
		{"ln(a)", "1:1", "natural logarithm is log"},
		{"pow(a)", "1:1", "two arguments"},
		{"log(a, 2)", "1:1", "one argument"},
		{"sqrt(a > b)", "1:", "condition"},
		{"2 log(a)", "1:1", "2 * log"},
		{"max()", "1:1", "max"},
		{"1e999", "1:1", "large"},
		{`"a"`, "1:1", "backquotes"},
		{"old.`a-b`", "1:4", "the whole name in the backquotes"},
		{"(a", "1:1", "("},
		{strings.Repeat("(", 20000) + "a" + strings.Repeat(")", 20000), "1:1", "limit"},
	}
	for _, c := range cases {
		_, err := expr.Compile(c.formula, names)
		fault, ok := errors.AsType[*expr.Error](err)
		matches := ok && strings.HasPrefix(err.Error(), c.place) && strings.Contains(fault.Message, c.message)
		if !matches || len(err.Error()) > 400 {
			t.Errorf("%.30q: got %.300v; want an error at %s with %q", c.formula, err, c.place, c.message)
		}
	}
}

func TestAgreesWithExprLangOnFiniteValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for range 2000 {
		formula := testenv.Formula(random, names[:3], 4)
		row := []float64{random.NormFloat64(), float64(random.IntN(4)), 1e6 * random.Float64()}
		got := testenv.Must(expr.Compile(formula, names[:3]))(t).Eval(row)
		if math.IsNaN(got) {
			continue
		}
		env := map[string]any{
			"a": row[0], "b": row[1], "zero": row[2],
			"sqrt": math.Sqrt, "pow": math.Pow, "exp": math.Exp,
			"log": math.Log, "log2": math.Log2, "log10": math.Log10,
		}
		want, _ := testenv.Must(peer.Eval(formula, env))(t).(float64)
		compared++
		tolerance := 0.0
		if strings.Contains(formula, "log") {
			tolerance = 1e-12 // ours differ from those of package math in their last bits
		}
		if !testenv.Near(got, want, tolerance) {
			t.Fatalf("%s at %v = %v; expr-lang gives %v", formula, row, got, want)
		}
	}
	if compared < 1000 {
		t.Errorf("only %d formulas had a value", compared)
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("a + 10 b")
	f.Add("min(a, `in`) > 1 and not (b == 2) ? FP.128B_PACKED : -optional(x)")
	f.Add("((a ?: b) ?: a)")
	f.Add("1_000.5e-3")
	f.Fuzz(func(t *testing.T, formula string) {
		program, err := expr.Compile(formula, names)
		if err != nil {
			return
		}
		got := program.Eval(values)
		if math.IsInf(got, 0) {
			t.Errorf("%q = %v, but no result may be infinite", formula, got)
		}
		root, _ := syntax.Parse(formula)
		printed, err := expr.Compile(root.String(), names)
		if err != nil {
			if len(formula) < 1000 { // a longer one may print past a limit
				t.Fatalf("%q prints as %q: %v", formula, root, err)
			}
			return
		}
		again := printed.Eval(values)
		if !testenv.Near(again, got, 0) {
			t.Errorf("%q = %v, but %q = %v", formula, got, root, again)
		}
	})
}
