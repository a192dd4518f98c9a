package machine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/metricc.git/internal/graph"
)

// A version is one way to fill dst from columns.
type version struct {
	name string
	run  func(dst, columns [][]float64)
}

// versions returns every way in which this machine can evaluate so many rows.
func versions(m *Machine, rows int) []version {
	all := []version{
		{name: "EvalColumns", run: m.EvalColumns},
		{name: "Eval", run: byRow(func(dst, inputs []float64) { m.Eval(dst[:0], inputs) })},
		{name: "portable rows", run: byRow(m.row.runPortable)},
		{name: "portable blocks", run: func(dst, columns [][]float64) { m.columns().run(dst, columns, false) }},
	}
	if hasAVX2() {
		run := func(dst, columns [][]float64) { m.columns().run(dst, columns, true) }
		all = append(all, version{name: "AVX2 blocks", run: run})
	}
	if m.fitsTiles(rows) {
		all = append(all, version{name: "AVX-512 tiles", run: m.tiles().run})
	}
	return all
}

func byRow(eval func(dst, inputs []float64)) func(dst, columns [][]float64) {
	return func(dst, columns [][]float64) {
		inputs := make([]float64, len(columns))
		values := make([]float64, len(dst))
		for row := range dst[0] {
			for i, column := range columns {
				inputs[i] = column[row]
			}
			eval(values, inputs)
			for i, value := range values {
				dst[i][row] = value
			}
		}
	}
}

// A program is a graph with its outputs.
type program struct {
	graph  graph.Graph
	roots  []graph.ID
	inputs int
}

func (p *program) compile() *Machine { return Compile(&p.graph, p.roots, p.inputs) }

// byDefinition evaluates a row node by node, with graph.Compute.
func (p *program) byDefinition() func(dst, inputs []float64) {
	live := p.graph.Live(p.roots)
	values := make([]float64, len(p.graph.Nodes))
	return func(dst, inputs []float64) {
		p.graph.Values(values, live, inputs)
		for i, root := range p.roots {
			dst[i] = values[root]
		}
	}
}

// unwritten fills an output column and its surroundings. No program computes it.
const unwritten = -12345.678

// makeOutputs returns columns that have an unwritten value before and after them, and those wider columns.
func makeOutputs(count, rows int) (columns, fenced [][]float64) {
	for range count {
		column := slices.Repeat([]float64{unwritten}, 1+rows+1)
		fenced = append(fenced, column)
		columns = append(columns, column[1:][:rows])
	}
	return columns, fenced
}

// check requires every version to give the bits of the definition, and to write nothing else.
func (p *program) check(t *testing.T, columns [][]float64, rows int) {
	t.Helper()
	want, wantFenced := makeOutputs(len(p.roots), rows)
	byRow(p.byDefinition())(want, columns)
	for _, v := range versions(p.compile(), rows) {
		got, gotFenced := makeOutputs(len(p.roots), rows)
		v.run(got, columns)
		for output, root := range p.roots {
			for i, value := range gotFenced[output] {
				if math.Float64bits(value) != math.Float64bits(wantFenced[output][i]) {
					t.Fatalf("%s: row %d of %d is %v, want %v, for node %d of %+v",
						v.name, i-1, rows, value, wantFenced[output][i], root, p.graph.Nodes)
				}
			}
		}
	}
}

var hostileCounts = []float64{
	0, math.Copysign(0, -1), 1, -1, 3, 0.1, 1<<53 + 2, 1e-200, 1e200,
	math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, -0x1p-1022,
	math.Inf(1), math.Inf(-1), math.NaN(), graph.NoValue(),
	math.Float64frombits(0x7ff0000000000001), // a signalling NaN
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

func randomColumns(random *rand.Rand, count, rows int) [][]float64 {
	columns := make([][]float64, count)
	for i := range columns {
		for range rows {
			value := random.Float64() * 1e9
			if random.IntN(5) == 0 {
				value = pick(random, hostileCounts)
			}
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}

// randomProgram applies random operations up to lastOp. It prefers the latest result, as a formula does.
func randomProgram(random *rand.Rand, operations int, lastOp graph.Op) *program {
	p := &program{inputs: 4}
	g := &p.graph
	numbers := []graph.ID{g.Absent(0), g.Const(0), g.Const(100), g.Const(-0.3)}
	for i := range p.inputs {
		numbers = append(numbers, g.Input(i))
	}
	conditions := []graph.ID{g.Const(1), g.Apply(graph.Less, g.Input(0), g.Input(1))}
	choose := func(list []graph.ID) graph.ID {
		if random.IntN(3) == 0 {
			return list[len(list)-1]
		}
		return pick(random, list)
	}
	arithmetic := []graph.Op{graph.Add, graph.Sub, graph.Mul, graph.Div}
	for range operations {
		op := graph.Neg + graph.Op(random.IntN(int(lastOp-graph.Neg)+1))
		if random.IntN(2) == 0 {
			op = pick(random, arithmetic)
		}
		args := []graph.ID{choose(numbers), choose(numbers), choose(numbers)}
		switch op {
		case graph.Not, graph.And, graph.Or:
			args = []graph.ID{choose(conditions), choose(conditions)}
		case graph.Select:
			args[0] = choose(conditions)
		}
		id := g.Apply(op, args[:op.Arity()]...)
		if op.IsCondition() {
			conditions = append(conditions, id)
		} else {
			numbers = append(numbers, id)
		}
		if random.IntN(3) == 0 {
			p.roots = append(p.roots, id)
		}
	}
	p.roots = append(p.roots, pick(random, numbers), pick(random, numbers)) // perhaps a leaf, or a root again
	return p
}

func TestEveryVersionAtEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lengths := []int{511, 512, 513, 530, 2047, 2048, 2049, 2048 + 63, 2048 + 64, 2*2048 + 65}
	for rows := range 3*tileRows + 1 {
		lengths = append(lengths, rows)
	}
	for _, rows := range lengths {
		p := randomProgram(random, 60, graph.Select)
		p.check(t, randomColumns(random, p.inputs, rows), rows)
	}
}

func TestEveryVersionWithFunctions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for rows := range 2 * tileRows {
		p := randomProgram(random, 30, graph.Round)
		p.check(t, randomColumns(random, p.inputs, rows), rows)
	}
}

func TestEveryVersionOfALargeProgram(t *testing.T) {
	const rows = tileRows + 1
	random := rand.New(rand.NewPCG(5, 6))
	p := randomProgram(random, 3000, graph.Select)
	p.check(t, randomColumns(random, p.inputs, rows), rows)
}

func TestEveryOperationOnEveryPairOfHostileCounts(t *testing.T) {
	columns := make([][]float64, 2)
	for _, a := range hostileCounts {
		for _, b := range hostileCounts {
			columns[0] = append(columns[0], a)
			columns[1] = append(columns[1], b)
		}
	}
	const left, right = 0, 1
	for op := graph.Neg; op < graph.OpCount; op++ {
		// The operand that is computed last is the one in the accumulator.
		for _, order := range [][]int{{left, right}, {right, left}} {
			p := &program{inputs: len(columns)}
			g := &p.graph
			var args [graph.MaxOperands]graph.ID
			for _, side := range order {
				args[side] = g.Apply(graph.Neg, g.Input(side))
				takesCondition := op == graph.Not || op == graph.And || op == graph.Or ||
					op == graph.Select && side == left
				if takesCondition {
					args[side] = g.Apply(graph.Less, args[side], g.Const(0))
				}
			}
			p.roots = []graph.ID{g.Apply(op, args[:op.Arity()]...)}
			p.check(t, columns, len(columns[0]))
		}
	}
}

// ratio returns the code for 100 * column 0 / column 2.
func ratio() *Machine {
	p := &program{inputs: 3}
	g := &p.graph
	product := g.Apply(graph.Mul, g.Const(100), g.Input(0))
	p.roots = []graph.ID{g.Apply(graph.Div, product, g.Input(2))}
	return p.compile()
}

func TestEvalColumnsDoesNotAllocate(t *testing.T) {
	m := ratio()
	for _, rows := range []int{5, 300} {
		allocations := testing.AllocsPerRun(100, func() {
			var part, whole, percent [300]float64 // on the stack, unless EvalColumns lets them escape
			part[rows-1] = 1
			whole[rows-1] = 8
			m.EvalColumns([][]float64{percent[:rows]}, [][]float64{part[:rows], nil, whole[:rows]})
			if percent[rows-1] != 12.5 {
				t.Errorf("1 of 8 is %v%%", percent[rows-1])
			}
		})
		if allocations != 0 {
			t.Errorf("%d rows take %v allocations", rows, allocations)
		}
	}
}

func TestAShortColumnPanics(t *testing.T) {
	for _, rows := range []int{5, 300} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("a column of %d rows among others of %d was accepted", rows-1, rows)
				}
			}()
			columns := [][]float64{make([]float64, rows), nil, make([]float64, rows-1)}
			ratio().EvalColumns([][]float64{make([]float64, rows)}, columns)
		}()
	}
}
