package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/syntax"
)

// The native programs show how fast evaluation could be: the formulas are
// compiled as Go for one row at a time, and as C for columns. Each program reads
// rows of counts from the file of its first argument, writes rows of values to
// that of its second, and prints its nanoseconds a row. The files hold raw float64s.
//
// writeSource fills in the words BODY, ROWS, EVENTS and METRICS.

const (
	countsFile  = "counts.bin"
	valuesFile  = "values.bin"
	float64Size = 8
)

// goSource makes its NaN by a division, since goDriver has all the imports and math is not among them.
const goSource = goDriver + `
var zero float64
var nan = zero / zero

func div(a, b float64) float64 {
	if b == 0 {
		return nan
	}
	return a / b
}

func pick(c bool, a, b float64) float64 {
	if c {
		return a
	}
	return b
}

//go:noinline
func Eval(out *[METRICS]float64, e *[EVENTS]float64) {
BODY}
`

// goDriver times Eval over the rows in one file, and writes their values to another.
const goDriver = `package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"time"
)

var in [ROWS][EVENTS]float64
var out [ROWS][METRICS]float64

func main() {
	data, _ := os.ReadFile(os.Args[1])
	binary.Decode(data, binary.NativeEndian, &in)

	start := time.Now()
	passes := 0
	for time.Since(start) < 200*time.Millisecond {
		for r := range in {
			Eval(&out[0], &in[r])
		}
		passes++
	}
	fmt.Println(float64(time.Since(start).Nanoseconds()) / float64(passes*ROWS))

	for r := range in {
		Eval(&out[r], &in[r])
	}
	data, _ = binary.Append(nil, binary.NativeEndian, &out)
	os.WriteFile(os.Args[2], data, 0o600)
}
`

var goLanguage = language{
	statement: "\tm%[1]d := %[2]s; out[%[1]d] = m%[1]d\n",
	event:     "e[%d]",
	metric:    "m%d",
	number:    "%s",
	forms:     map[syntax.Op]string{syntax.Div: "div(%s, %s)", syntax.Cond: "pick(%s, %s, %s)"},
}

const cSource = cFunctions + `
/* The padding keeps the columns from falling into one set of the cache. */
double e[EVENTS][ROWS + 8] __attribute__((aligned(64)));
double out[METRICS][ROWS + 8] __attribute__((aligned(64)));
#define COUNT(r, i) e[i][r]
#define VALUE(r, i) out[i][r]

__attribute__((noipa)) void eval(void) {
	for (int r = 0; r < ROWS; r++) {
BODY	}
}

static void keep_values(void) {}
` + cDriver

const cFunctions = `#include <math.h>

static inline double quotient(double a, double b) { return b == 0 ? NAN : a / b; }
static inline double min(double a, double b) { return a < b || a != a ? a : b; }
static inline double max(double a, double b) { return a > b || a != a ? a : b; }
`

// cDriver times eval, and then calls keep_values to fill in each VALUE.
const cDriver = `
#include <stdio.h>
#include <time.h>

static double nanoseconds(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

int main(int argc, char **argv) {
	FILE *f = fopen(argv[1], "rb");
	for (int r = 0; r < ROWS; r++)
		for (int i = 0; i < EVENTS; i++)
			if (fread(&COUNT(r, i), sizeof(double), 1, f) != 1)
				return 1;

	double start = nanoseconds();
	double passes = 0;
	while (nanoseconds() - start < 2e8) {
		eval();
		passes++;
	}
	printf("%f\n", (nanoseconds() - start) / passes / ROWS);

	keep_values();
	f = fopen(argv[2], "wb");
	for (int r = 0; r < ROWS; r++)
		for (int i = 0; i < METRICS; i++)
			fwrite(&VALUE(r, i), sizeof(double), 1, f);
	return fclose(f);
}
`

var cLanguage = language{
	statement: "\t\tdouble m%[1]d = %[2]s; out[%[1]d][r] = m%[1]d;\n",
	event:     "e[%d][r]",
	metric:    "m%d",
	number:    "%s",
	forms:     map[syntax.Op]string{syntax.Div: "quotient(%s, %s)"},
}

// nativeContenders builds the Go program, and the C program if gcc is installed.
func (s *suite) nativeContenders() ([]contender, error) {
	counts, err := binary.Append(nil, binary.NativeEndian, slices.Concat(s.counts...))
	if err != nil {
		return nil, err
	}
	if err := s.writeFile(countsFile, counts); err != nil {
		return nil, err
	}
	goProgram, err := s.buildNativeGo()
	if err != nil {
		return nil, err
	}
	contenders := []contender{s.nativeContender(straightGoName, goProgram)}
	if !available("gcc", "--version") {
		return contenders, nil
	}
	cProgram, err := s.buildC("columns", cSource, cLanguage)
	if err != nil {
		return nil, err
	}
	return append(contenders, s.nativeContender(cName, cProgram)), nil
}

func (s *suite) writeSource(name, template string, l language) error {
	fill := strings.NewReplacer(
		"BODY", s.statements(l),
		"ROWS", strconv.Itoa(cachedRows),
		"EVENTS", strconv.Itoa(len(s.events)),
		"METRICS", strconv.Itoa(len(s.metrics)),
	)
	return s.writeFile(name, []byte(fill.Replace(template)))
}

func (s *suite) buildNativeGo() (program string, err error) {
	const source = "straight.go"
	if err := s.writeSource(source, goSource, goLanguage); err != nil {
		return "", err
	}
	return s.build("straight", source, s.dir)
}

func (s *suite) buildC(name, template string, l language) (program string, err error) {
	source := name + ".c"
	if err := s.writeSource(source, template, l); err != nil {
		return "", err
	}
	program = s.path(name)
	gcc := exec.Command("gcc", "-O3", "-march=native", "-ffp-contract=off", "-fno-trapping-math",
		"-o", program, s.path(source))
	output, err := gcc.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("gcc: %w\n%s", err, output)
	}
	return program, nil
}

func (s *suite) nativeContender(name, program string) contender {
	return contender{name: name, measure: func() (float64, error) { return s.runNative(program) }}
}

// runNative runs a native program, checks its values, and returns the time that it printed.
func (s *suite) runNative(program string) (float64, error) {
	output, err := exec.Command(program, s.path(countsFile), s.path(valuesFile)).Output()
	if err != nil {
		return 0, err
	}
	data, err := os.ReadFile(s.path(valuesFile))
	if err != nil {
		return 0, err
	}
	values := make([]float64, len(data)/float64Size)
	if _, err := binary.Decode(data, binary.NativeEndian, values); err != nil {
		return 0, err
	}
	if err := agree(s.values(), values); err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
}
