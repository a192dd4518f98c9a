package codegen_test

import (
	"fmt"
	"go/format"
	"os"
	"runtime"
	"strings"
	"testing"

	"example.com/metricc.git/internal/codegen"
	"example.com/metricc.git/internal/testenv"
)

const goModule = "module generated\n\ngo 1.21\n"

const goDriver = `package main

import (
	"bufio"
	"encoding/binary"
	"os"
)

var in = bufio.NewReader(os.Stdin)
var out = bufio.NewWriter(os.Stdout)

func run(names []string, dst, counts []float64, eval func()) {
	for _, name := range names {
		out.WriteString(name + "\x00")
	}
	for row := 0; row < %d; row++ {
		binary.Read(in, binary.LittleEndian, counts)
		eval()
		binary.Write(out, binary.LittleEndian, dst)
	}
}

func main() {
%s	out.Flush()
}
`

const goCall = `	{
		var dst [len($Metrics)]float64
		var counts [len($Events)]float64
		run(append($Events[:], $Metrics[:]...), dst[:], counts[:], func() { $Eval(&dst, &counts) })
	}
`

// writeGoPackage writes a file for each subject in one package, and returns its folder.
func writeGoPackage(t *testing.T, subjects []*subject) string {
	dir := t.TempDir()
	calls := ""
	for i, s := range subjects {
		prefix := strings.Repeat("P", i)
		text := testenv.Must(codegen.Go(s.code, codegen.Options{Package: "main", Prefix: prefix}))(t)
		formatted := testenv.Must(format.Source([]byte(text)))(t)
		if string(formatted) != text {
			t.Errorf("gofmt would change\n%s\nto\n%s", text, formatted)
		}
		checkPrintable(t, text)
		writeFile(t, dir, fmt.Sprintf("subject%d.go", i), text)
		calls += strings.ReplaceAll(goCall, "$", prefix)
	}
	writeFile(t, dir, "main.go", fmt.Sprintf(goDriver, rows, calls))
	writeFile(t, dir, "go.mod", goModule)
	return dir
}

func TestGoGivesTheBitsOfEval(t *testing.T) {
	subjects := allSubjects(t)
	dir := writeGoPackage(t, subjects)
	t.Run("native", func(t *testing.T) {
		testenv.Output(t, command(dir, "go vet"))
		testenv.Output(t, command(dir, "go generate")) // it would fail on the directive in the hostile text
		checkProgram(t, subjects, command(dir, "go run ."), true)
	})
	t.Run("amd64 with FMA", func(t *testing.T) {
		needFMA(t)
		cmd := command(dir, "go run .")
		cmd.Env = append(os.Environ(), "GOAMD64=v3")
		checkProgram(t, subjects, cmd, false)
	})
	t.Run("arm64", func(t *testing.T) {
		if runtime.GOARCH == "arm64" {
			t.Skip("it is the native one")
		}
		testenv.Need(t, "qemu-aarch64")
		cmd := command(dir, "go run -exec qemu-aarch64 .")
		cmd.Env = append(os.Environ(), "GOARCH=arm64")
		checkProgram(t, subjects, cmd, false)
	})
}

func TestGoDoesNotCompileBesideAnotherMin(t *testing.T) {
	s := newSubject(t, head+"[event.a]\n[metric.m]\nexpr = 'min(a, 1)'\n", []string{"a"}, nil)
	dir := t.TempDir()
	writeFile(t, dir, "go.mod", goModule)
	writeFile(t, dir, "metrics.go", testenv.Must(codegen.Go(s.code, codegen.Options{Package: "p"}))(t))
	writeFile(t, dir, "own.go", "package p\n\nfunc min(a, b float64) float64 { return a }\n")
	output, err := command(dir, "go build").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "constant") {
		t.Errorf("got %v and %s", err, output)
	}
}
