package codegen_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"example.com/metricc.git/internal/codegen"
	"example.com/metricc.git/internal/testenv"
)

const strict = " -Wall -Wextra -pedantic -Wshadow -Wconversion -Werror "

const cCall = `	{
		double dst[@METRIC_COUNT], counts[@EVENT_COUNT + 1];
		for (int i = 0; i < @EVENT_COUNT; i++)
			fwrite($events[i], 1, strlen($events[i]) + 1, stdout);
		for (int i = 0; i < @METRIC_COUNT; i++)
			fwrite($metrics[i], 1, strlen($metrics[i]) + 1, stdout);
		for (int row = 0; row < ROWS; row++) {
			if (fread(counts, sizeof(double), @EVENT_COUNT, stdin) != @EVENT_COUNT)
				return 1;
			$eval(dst, counts);
			fwrite(dst, sizeof dst, 1, stdout);
		}
	}
`

// writeCProgram writes a header for each subject and a main.c that includes each twice, and returns their folder.
func writeCProgram(t *testing.T, subjects []*subject) string {
	dir := t.TempDir()
	includes := ""
	calls := ""
	for i, s := range subjects {
		prefix := fmt.Sprint("p", i)
		text := testenv.Must(codegen.C(s.code, codegen.Options{Prefix: prefix}))(t)
		checkPrintable(t, text)
		writeFile(t, dir, prefix+".h", text)
		includes += fmt.Sprintf("#include \"%s.h\"\n", prefix)
		calls += strings.NewReplacer("$", prefix+"_", "@", strings.ToUpper(prefix)+"_").Replace(cCall)
	}
	const driver = "%[1]s%[1]s#include <stdio.h>\n#define ROWS %d\nint main(void) {\n%s\treturn 0;\n}\n"
	writeFile(t, dir, "main.c", fmt.Sprintf(driver, includes, rows, calls))
	return dir
}

func TestCGivesTheBitsOfEval(t *testing.T) {
	const fused = " -march=x86-64-v3 -ffp-contract=fast"
	subjects := allSubjects(t)
	dir := writeCProgram(t, subjects)
	for _, compiler := range []string{
		"gcc -std=c99",
		"gcc -std=gnu99 -O3" + fused,
		"g++ -std=c++11 -x c++ -O2" + fused,
		"clang -std=c99 -O2" + fused,
		"clang++ -std=c++17 -x c++ -O1",
		"clang -std=c99 -O2 -U__SSE2__" + fused, // as on a processor for which the header has no assembly
		"clang -std=c99 -O2 -fassociative-math -freciprocal-math -fno-signed-zeros -fno-honor-nans" + fused,
		"aarch64-linux-gnu-gcc -std=gnu99 -O2 -static",
		"clang --target=aarch64-linux-gnu -std=c99 -O2 -ffp-contract=fast -static",
	} {
		t.Run(compiler, func(t *testing.T) {
			testenv.Need(t, strings.Fields(compiler)[0])
			run := "./main"
			if strings.Contains(compiler, "aarch64") {
				testenv.Need(t, "aarch64-linux-gnu-gcc", "qemu-aarch64")
				run = "qemu-aarch64 main"
			}
			if strings.Contains(compiler, fused) {
				needFMA(t)
			}
			testenv.Output(t, command(dir, compiler+strict+"-o main main.c -lm"))
			checkProgram(t, subjects, command(dir, run), false)
		})
	}
}

func TestHeaderCompilesAlone(t *testing.T) {
	testenv.Need(t, "gcc", "clang")
	dir := writeCProgram(t, allSubjects(t)[:3])
	for _, compiler := range []string{"gcc -x c -std=c99", "clang -x c -std=c99", "clang -x c++"} {
		testenv.Output(t, command(dir, compiler+strict+"-c p0.h p1.h p2.h"))
	}
}

func TestHeaderRefusesFlagsThatChangeResults(t *testing.T) {
	testenv.Need(t, "gcc", "clang")
	dir := writeCProgram(t, allSubjects(t)[:1])
	causes := map[string]string{
		"gcc -ffast-math":                 "-fno-fast-math",
		"gcc -Ofast":                      "-fno-fast-math",
		"gcc -ffinite-math-only":          "-fno-fast-math",
		"gcc -funsafe-math-optimizations": "-fno-fast-math",
		"gcc -fsingle-precision-constant": "needs_constants_of_64_bits",
		"clang -ffast-math":               "-fno-fast-math",
		"clang -ffinite-math-only":        "-fno-fast-math",
	}
	if runtime.GOARCH == "amd64" {
		causes["gcc -mfpmath=387"] = "-mfpmath=sse"
	}
	for compiler, cause := range causes {
		output, err := command(dir, compiler+" -fsyntax-only main.c").CombinedOutput()
		if err == nil || !strings.Contains(string(output), cause) {
			t.Errorf("%s: got %v and %s, want a mention of %s", compiler, err, output, cause)
		}
	}
}

func TestTwoHeadersWithOnePrefixDoNotCompile(t *testing.T) {
	testenv.Need(t, "gcc")
	dir := t.TempDir()
	for i, s := range allSubjects(t)[:2] {
		writeFile(t, dir, fmt.Sprintf("%d.h", i), testenv.Must(codegen.C(s.code, codegen.Options{}))(t))
	}
	writeFile(t, dir, "main.c", "#include \"0.h\"\n#include \"1.h\"\n")
	output, err := command(dir, "gcc -fsyntax-only main.c").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "metricc_eval") {
		t.Errorf("got %v and %s", err, output)
	}
}
