package codegen_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/codegen"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/testenv"
)

// The tests compile the code of many catalogs into one program. For each catalog in turn, it reads rows of counts
// from its standard input. It writes the names of the events and the metrics, each ended by a NUL, and then
// the values of each row.

const rows = 1500

const head = "format = 1\nname = 'test'\nversion = '1.0.0'\n"

// eachStep has every operation alone, and the steps that a compiler could fuse, fold or reject.
var eachStep = []string{
	"a", "-a", "abs(a)", "a + b", "a - b", "a * b", "a / b", "min(a, b)", "max(a, b)",
	"a < b ? 1 : 2", "a <= b ? 1 : 2", "a == b ? 1 : 2", "a != b ? 1 : 2", "not (a > b) ? c : d",
	"a > 0 and b > 0 ? 1 : 2", "a > 0 or b > 0 ? 1 : 2", "(a > 0 ? b > 0 : c > 0) ? 1 : 2",
	"min(1, a)", "max(1, a)", "min(b, 1)", "max(b, 1)", "a < 1 ? b : c", "1 == a ? b : c",
	"sqrt(a)", "floor(a)", "ceil(a)", "round(a)", "pow(a, b)", "exp(a)", "log(a)", "log2(a)", "log10(a)",
	"a * b + c", "c - a * d", "-(a * e) + c", "a / 2 + b", "(a + a) + b", "(c + c) - b", "(a + b) - a",
	"b / 3", "b / c + d / c + e / c", "1 / (a * c)", "min(a * d, 1)", "pow(1, a * b)", "exp(-(b * e))", "a * 0",
	"1 / 0", "a / 0", "1e308 * 10", "log(0)", "a > 0 ? b : 1 / 0", "a > 0 ? b : lacking", "lacking",
	"a - -1.5", "0 * -1", "7", "a * 5e-324", "a * 1.7976931348623157e308", "a + 0.1", "a / 1e21", "count_of(a)",
}

// hostileText would end a comment or a string, or be a directive, if it were not kept as text.
var hostileText = []string{
	"*/ #error x", "/* x", "/*/", "x ??/", "??= ??( *??/", `x \`, `"'` + "`", "``a''", "%s %d %!", "$Eval @X $",
	"+build ignore", "//go:build ignore", "//go:generate false", "\u202eevil\u2066", "\ufeff\u2028é世界",
	"x\n//go:build ignore\n#error x\r\n", strings.Repeat("+build //go:build ", 30),
}

var hostileCounts = []float64{
	0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1, -1, 2, 0.5, -0.5, 1.5, 2.5, 1000,
	5e-324, -5e-324, 1.5e-323, 1e-310, 1e-200, -1e-200, 1e200, 1e308, -1e308, math.MaxFloat64,
	0.49999999999999994, 1<<52 + 1, math.Float64frombits(0x7ff0000000000001),
}

// A subject is a compiled catalog, with rows of counts for the events that it reads.
type subject struct {
	program *catalog.Program
	code    *codegen.Program
	columns []string
	read    []int       // the columns that the code should take
	counts  [][]float64 // by row, and then by column
	// isSimple says that no metric amplifies the last bits of pow, exp or a logarithm.
	isSimple bool
}

func newSubject(t *testing.T, text string, columns []string, opts *catalog.Options) *subject {
	t.Helper()
	cat := testenv.Must(catalog.Load(fstest.MapFS{"test.toml": {Data: []byte(text)}}, "test.toml"))(t)
	s := &subject{program: testenv.Must(cat.Compile(columns, opts))(t), columns: columns}
	binder, outputs := bind.Of(s.program)
	s.code = &codegen.Program{Catalog: "test 1.0.0", Binder: binder, Outputs: outputs}
	for _, n := range s.nodes(0, len(outputs)) {
		if n.Op == graph.Input {
			s.read = append(s.read, int(n.Index))
		}
	}
	slices.Sort(s.read)
	random := rand.New(rand.NewPCG(1, 2))
	for row := range rows {
		counts := make([]float64, len(columns))
		for i := range counts {
			counts[i] = 100 * random.NormFloat64()
			if random.IntN(3) >= row%4 { // from all of a row's counts to none
				counts[i] = hostileCounts[random.IntN(len(hostileCounts))]
			}
		}
		s.counts = append(s.counts, counts)
	}
	return s
}

// nodes returns those that a range of the metrics rests on.
func (s *subject) nodes(from, to int) []graph.Node {
	var roots []graph.ID
	for _, output := range s.code.Outputs[from:to] {
		roots = append(roots, output.Node)
	}
	var nodes []graph.Node
	for _, id := range s.code.Binder.Graph.Live(roots) {
		nodes = append(nodes, s.code.Binder.Graph.Nodes[id])
	}
	return nodes
}

func allSubjects(t *testing.T) []*subject {
	text := head + "[event]\na = {}\nb = {}\nc = {}\nd = {}\ne = {}\nlacking = {}\n"
	for i, formula := range eachStep {
		text += fmt.Sprintf("[metric.m%d]\nexpr = %q\n", i, formula)
	}
	steps := newSubject(t, text, []string{"e", "unused", "d", "c", "b", "a"}, nil)
	steps.isSimple = true
	noEvents := newSubject(t, head+"[metric.m]\nexpr = '3 / 2'\n", nil, nil)
	subjects := []*subject{steps, noEvents, hostileSubject(t)}
	random := rand.New(rand.NewPCG(3, 4))
	for range 6 {
		text, events := testenv.RandomCatalog(random, 20)
		subjects = append(subjects, newSubject(t, text, events, nil))
	}
	return subjects
}

// hostileSubject has hostile text wherever the code has text. Some of it is more than a catalog file allows.
func hostileSubject(t *testing.T) *subject {
	texts := slices.Concat(hostileText, []string{"\xff\xc0 \x1b[2J\x7f1"})
	text := head
	var columns []string
	for i := range texts {
		text += fmt.Sprintf("[event.e%d]\n[metric.m%[1]d]\nexpr = 'e%[1]d'\napprox = 'x'\n", i)
		columns = append(columns, fmt.Sprint("e", i))
	}
	s := newSubject(t, text, columns, nil)
	s.code.Catalog = strings.Join(texts, " ")
	for i, hostile := range texts {
		def := s.code.Outputs[i].Def
		def.Name = hostile
		def.Title = hostile
		def.Description = hostile
		def.Unit = hostile
		s.code.Binder.Notes[i].Message = hostile
		s.code.Binder.Columns.Names[i] = hostile
		s.columns[i] = hostile
	}
	return s
}

func (s *subject) names() string {
	var names strings.Builder
	for _, column := range s.read {
		names.WriteString(s.columns[column] + "\x00")
	}
	for _, output := range s.code.Outputs {
		names.WriteString(output.Def.Name + "\x00")
	}
	return names.String()
}

// checkProgram runs a program that was built from the subjects, and compares what it writes with Eval.
// With sameLibrary, pow, exp and the logarithms must give the same bits too.
func checkProgram(t *testing.T, subjects []*subject, cmd *exec.Cmd, sameLibrary bool) {
	t.Helper()
	var input []byte
	for _, s := range subjects {
		for _, counts := range s.counts {
			for _, column := range s.read {
				input = binary.LittleEndian.AppendUint64(input, math.Float64bits(counts[column]))
			}
		}
	}
	cmd.Stdin = strings.NewReader(string(input))
	output := testenv.Output(t, cmd)
	for _, s := range subjects {
		rest, hasNames := strings.CutPrefix(output, s.names())
		if !hasNames {
			t.Fatalf("got %.500q, want the names %q", output, s.names())
		}
		values := make([]float64, rows*len(s.code.Outputs))
		size := testenv.Must(binary.Decode([]byte(rest), binary.LittleEndian, values))(t)
		s.checkValues(t, values, sameLibrary)
		output = rest[size:]
	}
}

func (s *subject) checkValues(t *testing.T, values []float64, sameLibrary bool) {
	t.Helper()
	isFromLibrary := func(n graph.Node) bool {
		return slices.Contains([]graph.Op{graph.Pow, graph.Exp, graph.Log, graph.Log2, graph.Log10}, n.Op)
	}
	var wanted []float64
	for _, counts := range s.counts {
		wanted = s.program.Eval(wanted, counts)
	}
	for metric, output := range s.code.Outputs {
		mayDiffer := !sameLibrary && slices.ContainsFunc(s.nodes(metric, metric+1), isFromLibrary)
		for row, counts := range s.counts {
			at := row*len(s.code.Outputs) + metric
			got, want := values[at], wanted[at]
			isExcused := mayDiffer && (!s.isSimple || !math.IsNaN(want) && testenv.Near(got, want, 1e-9))
			if math.Float64bits(got) != math.Float64bits(want) && !isExcused {
				t.Errorf("%s with %v = %v: got %v (%#x), want %v (%#x)", output.Formula.Source, s.columns, counts,
					got, math.Float64bits(got), want, math.Float64bits(want))
				break
			}
		}
	}
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func command(dir, line string) *exec.Cmd {
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	return cmd
}

// needFMA skips the test unless this is an amd64 processor that runs code for x86-64-v3.
func needFMA(t *testing.T) {
	t.Helper()
	cpu, _ := os.ReadFile("/proc/cpuinfo")
	if !strings.Contains(string(cpu), " fma ") || !strings.Contains(string(cpu), " avx2 ") {
		t.Skip("needs Linux on a processor with FMA and AVX2")
	}
}

func TestSubjectsUseEveryOperation(t *testing.T) {
	nodes := allSubjects(t)[0].nodes(0, len(eachStep))
	for op := range graph.OpCount {
		if !slices.ContainsFunc(nodes, func(n graph.Node) bool { return n.Op == op }) {
			t.Errorf("no formula has operation %d", op)
		}
	}
}
