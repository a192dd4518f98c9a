package codegen

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"example.com/metricc.git/internal/graph"
)

const defaultCPrefix = "metricc"

// C returns a C99 header that declares PREFIX_events, PREFIX_metrics, their lengths and PREFIX_eval.
// It fails if the prefix is no valid name.
func C(program *Program, opts Options) (string, error) {
	if err := opts.checkPrefix(); err != nil {
		return "", err
	}
	prefix := cmp.Or(opts.Prefix, defaultCPrefix)
	macroPrefix := strings.ToUpper(prefix)
	names := strings.NewReplacer("$", prefix+"_", "@", macroPrefix+"_")
	l := cLanguage()
	events := program.events()
	elements := l.elements(events)
	length := "@EVENT_COUNT"
	if len(events) == 0 {
		elements = "\tNULL /* There is no event, but C has no empty array. */\n"
		length = ""
	}
	metrics := program.metrics()
	eval := fmt.Sprintf(cEval, length, l.body(program))

	var out strings.Builder
	out.WriteString(l.comment("", program.heading()))
	out.WriteString(names.Replace(cPrologue))
	fmt.Fprintf(&out, names.Replace(cArrays), len(events), len(metrics), elements, l.elements(metrics))
	out.WriteString(names.Replace(l.helpersFor(eval) + eval + cEpilogue))

	// The include guard has a checksum, or a second header with the same prefix would be skipped silently.
	includeGuard := fmt.Sprintf("%s_H_%08X", macroPrefix, crc32.ChecksumIEEE([]byte(out.String())))
	return fmt.Sprintf("%s\n#ifndef %[2]s\n#define %[2]s\n\n%s\n#endif\n", generatedLine, includeGuard, &out), nil
}

// In the templates below, @ stands for the prefix of a macro, and $ for that of any other name.
//
// GCC announces each flag that changes results with a macro. Clang does not, but it has a pragma against them.
const cPrologue = `
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
	defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) || \
	defined(_M_FP_FAST)
#error "-ffast-math and its parts would change the metrics; compile this file with -fno-fast-math"
#endif
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 2 || __FLT_EVAL_METHOD__ < 0)
#error "the extra precision of the x87 would change the metrics; compile this file with -msse2 -mfpmath=sse"
#endif
typedef char $needs_constants_of_64_bits[sizeof(0.1) == sizeof(uint64_t) && DBL_MANT_DIG == 53 ? 1 : -1];

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma float_control(precise, on, push)
#endif
#ifdef __GNUC__
#define @MAY_BE_UNUSED __attribute__((unused))
#else
#define @MAY_BE_UNUSED
#endif
`

const cArrays = `
#define @EVENT_COUNT %d
#define @METRIC_COUNT %d

/* The names of the counts that $eval takes, in their order. */
@MAY_BE_UNUSED static const char *const $events[] = {
%s};

/* The names of the values that $eval gives, in their order. */
@MAY_BE_UNUSED static const char *const $metrics[] = {
%s};
`

const cEval = `
/* Computes the metrics of one sample. Give NAN for a count that was not measured.
 * A metric with no value is NaN, and no value is infinite. dst must not overlap counts.
 * It keeps no state, so threads may call it at once. */
@MAY_BE_UNUSED static inline void $eval(double dst[@METRIC_COUNT], const double counts[%s]) {
	/* x + (x - x) turns an infinity into NaN, and adding 0 turns -0 into 0.
	 * The sum is finite only if every value is. */
	double sum = 0.0;
	(void)counts;
%s	if (!isfinite(sum)) {
		const uint64_t no_value = UINT64_MAX;
		for (int i = 0; i < @METRIC_COUNT; i++) {
			if (!isfinite(dst[i])) {
				memcpy(&dst[i], &no_value, sizeof no_value);
			}
		}
	}
}
`

const cEpilogue = `
#undef @MAY_BE_UNUSED
#ifdef __clang__
#pragma float_control(pop)
#pragma clang diagnostic pop
#endif
`

func cLanguage() *language {
	return &language{
		forms: [graph.OpCount]string{
			graph.Input:  "counts[%d]",
			graph.Absent: "NAN",
			graph.Neg:    "-%s",
			graph.Abs:    "fabs(%s)",
			graph.Not:    "1.0 - %s",
			// GCC turns x + x, and a division by a power of two, into multiplications that it would fuse.
			graph.Add:      "$rounded(%s + %s)",
			graph.Sub:      "$rounded(%s - %s)",
			graph.Mul:      "$rounded(%s * %s)",
			graph.Div:      "$rounded(%s / %s)",
			graph.Min:      "$min(%s, %s)",
			graph.Max:      "$max(%s, %s)",
			graph.Less:     "$less(%s, %s)",
			graph.LessEq:   "1.0 - $less(%[2]s, %[1]s)",
			graph.Equal:    "$equal(%s, %s)",
			graph.NotEqual: "1.0 - $equal(%s, %s)",
			graph.And:      "$and(%s, %s)",
			graph.Or:       "$or(%s, %s)",
			graph.Select:   "$choose(%s, %s, %s)",
			graph.Sqrt:     "sqrt(%s)",
			graph.Pow:      "$pow(%s, %s)",
			graph.Log:      "log(%s)",
			graph.Log2:     "log2(%s)",
			graph.Log10:    "log10(%s)",
			graph.Exp:      "exp(%s)",
			graph.Floor:    "floor(%s)",
			graph.Ceil:     "ceil(%s)",
			graph.Round:    "round(%s)",
		},
		guard:       "%[1]s + (%[1]s - %[1]s)",
		define:      "const double %s = %s",
		end:         ";",
		helpers:     cHelpers,
		commentLine: cComment,
		quote:       cString,
	}
}

// cComment uses the form that a backslash or a trigraph at the end of the text cannot extend to the next line.
func cComment(text string) string {
	text = strings.ReplaceAll(text, "*/", "* /")
	return "/* " + strings.ReplaceAll(text, "/*", "/ *") + " */"
}

// cString returns a literal with the bytes of text, in printable ASCII and without trigraphs.
func cString(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\' || b == '?':
			out.WriteString(`\` + string(b))
		case b < ' ' || b > '~':
			fmt.Fprintf(&out, `\%03o`, b)
		default:
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}

// GCC has no FP_CONTRACT pragma, and Clang ignores it under -ffp-contract=fast, so $rounded hides the value instead.
var cHelpers = []helper{
	{name: "$rounded", code: `
/* Keeps the compiler from fusing the step that gives x with the next, as in a multiply-add. */
static inline double $rounded(double x) {
#if defined(__GNUC__) && defined(__SSE2__)
	__asm__("" : "+x"(x));
	return x;
#elif defined(__GNUC__) && defined(__aarch64__)
	__asm__("" : "+w"(x));
	return x;
#else
	volatile double stored = x;
	return stored;
#endif
}
`},
	{name: "$min", code: `
static inline double $min(double a, double b) { return (a < b ? a : b) + (a - a) + (b - b); }
`},
	{name: "$max", code: `
static inline double $max(double a, double b) { return (a > b ? a : b) + (a - a) + (b - b); }
`},
	{name: "$truth", code: `
/* A condition is 1 if it holds, 0 if it fails, and NaN if it has no value. */
static inline double $truth(int holds, int fails) { return holds ? 1.0 : fails ? 0.0 : NAN; }
`},
	{name: "$less", code: `
static inline double $less(double a, double b) { return $truth(a < b, a >= b); }
`},
	{name: "$equal", code: `
static inline double $equal(double a, double b) { return $truth(a <= b && a >= b, a < b || a > b); }
`},
	{name: "$and", code: `
static inline double $and(double a, double b) { return $truth(a > 0 && b > 0, a < 1 || b < 1); }
`},
	{name: "$or", code: `
static inline double $or(double a, double b) { return $truth(a > 0 || b > 0, a < 1 && b < 1); }
`},
	{name: "$choose", code: `
static inline double $choose(double condition, double then, double otherwise) {
	return condition > 0 ? then : condition < 1 ? otherwise : condition;
}
`},
	{name: "$pow", code: `
static inline double $pow(double a, double b) { return isunordered(a, b) ? a + b : pow(a, b); }
`},
}
