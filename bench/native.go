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

// The two limits: the formulas written out in Go for one row, and in C for
// columns. Each reads rows of counts, writes rows of values, and prints its time.

const goSource = `package main

import ("encoding/binary"; "fmt"; "math"; "os"; "time")

var nan = math.NaN()

func div(a, b float64) float64 { if b == 0 { return nan }; return a / b }
func pick(c bool, a, b float64) float64 { if c { return a }; return b }

//go:noinline
func eval(out *[METRICS]float64, e *[EVENTS]float64) {
BODY}

var in [ROWS][EVENTS]float64
var out [ROWS][METRICS]float64

func main() {
	data, _ := os.ReadFile(os.Args[1])
	binary.Decode(data, binary.NativeEndian, &in)
	start, passes := time.Now(), 0
	for ; time.Since(start) < 200*time.Millisecond; passes++ {
		for r := range in { eval(&out[0], &in[r]) }
	}
	fmt.Println(float64(time.Since(start).Nanoseconds()) / float64(passes*ROWS))
	for r := range in { eval(&out[r], &in[r]) }
	data, _ = binary.Append(nil, binary.NativeEndian, &out)
	os.WriteFile(os.Args[2], data, 0o600)
}
`

const cSource = `#include <math.h>
#include <stdio.h>
#include <time.h>
static inline double quotient(double a, double b) { return b == 0 ? NAN : a / b; }
static inline double min(double a, double b) { return a < b || a != a ? a : b; }
static inline double max(double a, double b) { return a > b || a != a ? a : b; }
/* The padding keeps the columns from falling into one set of the cache. */
double e[EVENTS][ROWS + 8] __attribute__((aligned(64))), out[METRICS][ROWS + 8] __attribute__((aligned(64)));
__attribute__((noipa)) void eval(void) {
	for (int r = 0; r < ROWS; r++) {
BODY	}
}
static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec * 1e9 + t.tv_nsec; }
int main(int argc, char **argv) {
	FILE *f = fopen(argv[1], "rb");
	for (int r = 0; r < ROWS; r++) for (int i = 0; i < EVENTS; i++) if (fread(&e[i][r], 8, 1, f) != 1) return 1;
	double start = now(), passes = 0;
	for (; now() - start < 2e8; passes++) eval();
	printf("%f\n", (now() - start) / passes / ROWS);
	f = fopen(argv[2], "wb");
	for (int r = 0; r < ROWS; r++) for (int i = 0; i < METRICS; i++) fwrite(&out[i][r], 8, 1, f);
	return fclose(f);
}
`

func (s *session) writeSource(name, source, statement string, l language) error {
	var body strings.Builder
	for i, root := range s.roots {
		fmt.Fprintf(&body, statement, i, s.translate(root, l))
	}
	fill := strings.NewReplacer("BODY", body.String(), "ROWS", fmt.Sprint(cachedRows), "EVENTS", fmt.Sprint(len(s.events)), "METRICS", fmt.Sprint(len(s.metrics)))
	return os.WriteFile(s.path(name), []byte(fill.Replace(source)), 0o600)
}

func (s *session) nativeContenders() ([]contender, error) {
	data, _ := binary.Append(nil, binary.NativeEndian, slices.Concat(s.counts...)) // floats always encode
	if err := os.WriteFile(s.path("counts.bin"), data, 0o600); err != nil {
		return nil, err
	}
	if err := s.writeSource("straight.go", goSource, "\tm%[1]d := %[2]s; out[%[1]d] = m%[1]d\n",
		language{"e[%d]", "m%d", "%s", map[syntax.Op]string{syntax.Div: "div(%s, %s)", syntax.Cond: "pick(%s, %s, %s)"}}); err != nil {
		return nil, err
	}
	straight, err := s.build("straight", "straight.go", s.dir)
	if err != nil {
		return nil, err
	}
	contenders := []contender{{"straight-line Go", s.selfTimed(straight)}}
	if !has("gcc", "--version") {
		return contenders, nil
	}
	if err := s.writeSource("columns.c", cSource, "\t\tdouble m%[1]d = %[2]s; out[%[1]d][r] = m%[1]d;\n",
		language{"e[%d][r]", "m%d", "%s", map[syntax.Op]string{syntax.Div: "quotient(%s, %s)"}}); err != nil {
		return nil, err
	}
	if output, err := exec.Command("gcc", "-O3", "-march=native", "-ffp-contract=off", "-fno-trapping-math", "-o", s.path("columns"), s.path("columns.c")).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("gcc: %w\n%s", err, output)
	}
	return append(contenders, contender{"C", s.selfTimed(s.path("columns"))}), nil
}

func (s *session) selfTimed(program string) func() (float64, error) {
	return func() (float64, error) {
		output, err := exec.Command(program, s.path("counts.bin"), s.path("values.bin")).Output()
		if err != nil {
			return 0, err
		}
		data, err := os.ReadFile(s.path("values.bin"))
		if err != nil {
			return 0, err
		}
		values := make([]float64, len(data)/8)
		if _, err := binary.Decode(data, binary.NativeEndian, values); err != nil {
			return 0, err
		}
		if err := agree(s.values(), values); err != nil {
			return 0, err
		}
		return strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	}
}
