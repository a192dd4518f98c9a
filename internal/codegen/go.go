package codegen

import (
	"fmt"
	"go/token"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/graph"
)

// Go returns a Go file that declares Events, Metrics and Eval, each after the prefix.
// It fails if the package or the prefix is no valid name.
func Go(program *Program, opts Options) (string, error) {
	if !token.IsIdentifier(opts.Package) || opts.Package == "_" {
		return "", fmt.Errorf("%q cannot name a Go package", opts.Package)
	}
	if err := opts.checkPrefix(); err != nil {
		return "", err
	}
	l := goLanguage()
	eval := fmt.Sprintf(goEval, l.body(program))
	names := strings.NewReplacer(
		"$Events", opts.Prefix+"Events",
		"$Metrics", opts.Prefix+"Metrics",
		"$Eval", opts.Prefix+"Eval",
		"$", "metricc"+opts.Prefix+"_",
	)
	events := l.elements(program.events())
	if events != "" {
		events = "\n" + events
	}

	var out strings.Builder
	out.WriteString(generatedLine)
	fmt.Fprintf(&out, "\npackage %s\n\nimport \"math\"\n\n", opts.Package)
	out.WriteString(l.comment("", program.heading()))
	fmt.Fprintf(&out, names.Replace(goArrays), events, l.elements(program.metrics()))
	out.WriteString(names.Replace(eval + l.helpersFor(eval)))
	if strings.Contains(eval, "min(") || strings.Contains(eval, "max(") {
		out.WriteString(goBuiltinCheck)
	}
	return out.String(), nil
}

const goArrays = `
// $Events names the counts that $Eval takes, in their order.
var $Events = [...]string{%s}

// $Metrics names the values that $Eval gives, in their order.
var $Metrics = [...]string{
%s}
`

const goEval = `
// $Eval computes the metrics of one sample. Give NaN for a count that was not measured.
// A metric with no value is NaN, and no value is infinite. dst must not overlap counts.
// It does not allocate, and is safe for concurrent use.
func $Eval(dst *[len($Metrics)]float64, counts *[len($Events)]float64) {
	// The conversions forbid fused multiply-add. x + (x - x) turns an infinity into NaN,
	// and adding 0 turns -0 into 0. The sum is finite only if every value is.
	var sum float64
%s	if sum-sum != 0 {
		for i, value := range dst {
			if value-value != 0 {
				dst[i] = math.Float64frombits(math.MaxUint64)
			}
		}
	}
}
`

const goBuiltinCheck = `
// This fails to compile if the package has a min or a max of its own, which may treat NaN differently.
const _ = min(0, 1) + max(0, 1)
`

func goLanguage() *language {
	return &language{
		forms: [graph.OpCount]string{
			graph.Input:  "counts[%d]",
			graph.Absent: "math.NaN()",
			graph.Neg:    "-%s",
			graph.Abs:    "math.Abs(%s)",
			graph.Not:    "1 - %s",
			graph.Add:    "%s + %s",
			graph.Sub:    "%s - %s",
			graph.Mul:    "float64(%s * %s)",
			// The compiler turns a division by a power of two into a multiplication, and would fuse that.
			graph.Div:      "float64(%s / %s)",
			graph.Min:      "min(%s, %s)",
			graph.Max:      "max(%s, %s)",
			graph.Less:     "$truth(%[1]s < %[2]s, %[1]s >= %[2]s)",
			graph.LessEq:   "$truth(%[1]s <= %[2]s, %[1]s > %[2]s)",
			graph.Equal:    "$equal(%s, %s)",
			graph.NotEqual: "1 - $equal(%s, %s)",
			graph.And:      "$and(%s, %s)",
			graph.Or:       "$or(%s, %s)",
			graph.Select:   "$choose(%s, %s, %s)",
			graph.Sqrt:     "math.Sqrt(%s)",
			graph.Pow:      "$pow(%s, %s)",
			graph.Log:      "$log(%s)",
			graph.Log2:     "$log2(%s)",
			graph.Log10:    "$log10(%s)",
			graph.Exp:      "math.Exp(%s)",
			graph.Floor:    "math.Floor(%s)",
			graph.Ceil:     "math.Ceil(%s)",
			graph.Round:    "math.Round(%s)",
		},
		guard:       "%[1]s + (%[1]s - %[1]s)",
		define:      "%s := %s",
		helpers:     goHelpers,
		commentLine: goComment,
		quote:       strconv.Quote,
	}
}

// goComment breaks up the words that gofmt or go vet would take for a build constraint.
func goComment(text string) string {
	text = strings.ReplaceAll(text, "+build", "+ build")
	return "// " + strings.ReplaceAll(text, "//go:", "// go:")
}

// The logarithms are those of package graph.
var goHelpers = []helper{
	{name: "$truth", code: `
// A condition is 1 if it holds, 0 if it fails, and NaN if it has no value.
func $truth(holds, fails bool) float64 {
	if holds {
		return 1
	}
	if fails {
		return 0
	}
	return math.NaN()
}
`},
	{name: "$equal", code: `
func $equal(a, b float64) float64 {
	return $truth(a == b, a < b || a > b)
}
`},
	{name: "$and", code: `
func $and(a, b float64) float64 {
	return $truth(a == 1 && b == 1, a == 0 || b == 0)
}
`},
	{name: "$or", code: `
func $or(a, b float64) float64 {
	return $truth(a == 1 || b == 1, a == 0 && b == 0)
}
`},
	{name: "$choose", code: `
func $choose(condition, then, otherwise float64) float64 {
	if condition > 0 {
		return then
	}
	return otherwise + condition // which is 0 or NaN
}
`},
	{name: "$pow", code: `
func $pow(a, b float64) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return math.NaN()
	}
	return math.Pow(a, b)
}
`},
	{name: "$log", code: `
func $log(x float64) float64 {
	if x > 0 && x < 0x1p-1022 { // math.Log misreads a subnormal number on amd64
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}
`},
	{name: "$log2", code: `
func $log2(x float64) float64 {
	if x > 1 && x < 2 { // math.Log2 loses digits here
		return math.Log(x) / math.Ln2
	}
	return math.Log2(x)
}
`},
	{name: "$log10", code: `
// Unlike math.Log10, this is exact for a power of ten.
func $log10(x float64) float64 {
	estimate := $log(x) / math.Ln10
	if estimate-estimate != 0 {
		return estimate
	}
	whole := math.Round(estimate)
	power := math.Pow10(int(whole))
	switch {
	case x < power:
		return math.Min(estimate, whole)
	case x > power:
		return math.Max(estimate, whole)
	}
	return whole
}
`},
}
