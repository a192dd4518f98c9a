package machine

import (
	"fmt"
	"slices"
	"unsafe"

	"example.com/metricc.git/internal/graph"
)

// An instruction's fields are byte offsets into the register file. Its result
// goes to the next register, as a store whose address must be loaded holds up
// every later load on a CPU that does not speculate past it.
type instruction struct{ a, b, c, d uint32 }

type run struct {
	op   graph.Op
	code []instruction
}

// rowCode's registers are the inputs, then the constants, then one a step.
type rowCode struct {
	runs      []run
	constants []float64
	results   []uint32
	registers int
	files     shelf[[]float64]
}

func (c *rowCode) init(g *graph.Graph, steps []step, roots []graph.ID, inputs int) {
	offset := make([]uint32, len(g.Nodes))
	for _, id := range g.Live(roots) {
		switch n := g.Nodes[id]; n.Op {
		case graph.Input:
			offset[id] = 8 * uint32(n.Index)
		case graph.Const, graph.Absent:
			offset[id] = 8 * uint32(inputs+len(c.constants))
			c.constants = append(c.constants, leafValue(n))
		}
	}
	c.registers = inputs + len(c.constants)
	code := make([]instruction, len(steps))
	start := 0
	for i, s := range steps {
		offset[s.dst] = 8 * uint32(c.registers)
		c.registers++
		var args [4]uint32
		for j, arg := range s.args {
			args[j] = offset[arg]
		}
		code[i] = instruction{args[0], args[1], args[2], args[3]}
		if i+1 == len(steps) || steps[i+1].op != s.op {
			c.runs = append(c.runs, run{s.op, code[start : i+1]})
			start = i + 1
		}
	}
	for _, root := range roots {
		c.results = append(c.results, offset[root])
	}
}

func leafValue(n graph.Node) float64 {
	if n.Op == graph.Absent {
		return graph.NoValue()
	}
	return n.Value
}

// Eval appends the value of each root to dst. It panics unless there is one
// value for each input.
func (m *Machine) Eval(dst, inputs []float64) []float64 {
	if len(inputs) != m.inputs {
		panic(fmt.Sprintf("metricc: got %d values for %d columns", len(inputs), m.inputs))
	}
	start := len(dst)
	dst = slices.Grow(dst, m.outputs)[:start+m.outputs]
	if !m.row.runNative(dst[start:], inputs) {
		m.row.runPortable(dst[start:], inputs)
	}
	return dst
}

func (c *rowCode) runPortable(dst, inputs []float64) {
	// Clearing the file is a good part of a small program's time.
	const small, large = 160, 1024
	switch {
	case c.registers <= small:
		var file [small]float64
		c.run(dst, file[:], inputs)
	case c.registers <= large:
		var file [large]float64
		c.run(dst, file[:], inputs)
	default:
		file := c.borrowFile()
		c.run(dst, *file, inputs)
		c.files.put(file)
	}
}

func (c *rowCode) borrowFile() *[]float64 {
	if file := c.files.get(); file != nil {
		return file
	}
	return new(make([]float64, c.registers))
}

// register skips the bounds check: init made every offset, and the file holds them all.
func register(file unsafe.Pointer, offset uint32) *float64 {
	return (*float64)(unsafe.Add(file, offset))
}

func (c *rowCode) run(dst, file, inputs []float64) {
	next := copy(file, inputs)
	next += copy(file[next:], c.constants)
	r := unsafe.Pointer(unsafe.SliceData(file))
	for k := range c.runs {
		code := c.runs[k].code
		out := file[next:][:len(code)]
		next += len(code)
		switch op := c.runs[k].op; op {
		case graph.Add:
			for i := range code {
				in := &code[i]
				out[i] = *register(r, in.a) + *register(r, in.b)
			}
		case graph.Sub:
			for i := range code {
				in := &code[i]
				out[i] = *register(r, in.a) - *register(r, in.b)
			}
		case graph.Mul:
			for i := range code {
				in := &code[i]
				out[i] = *register(r, in.a) * *register(r, in.b)
			}
		case graph.Div:
			for i := range code {
				in := &code[i]
				out[i] = divide(*register(r, in.a), *register(r, in.b))
			}
		case mulDiv:
			for i := range code {
				in := &code[i]
				out[i] = divide(*register(r, in.a)**register(r, in.b), *register(r, in.c))
			}
		case mulAdd:
			for i := range code {
				in := &code[i]
				out[i] = float64(*register(r, in.a)**register(r, in.b)) + *register(r, in.c)
			}
		case add3:
			for i := range code {
				in := &code[i]
				out[i] = *register(r, in.a) + *register(r, in.b) + *register(r, in.c)
			}
		case addMulDiv:
			for i := range code {
				in := &code[i]
				out[i] = divide((*register(r, in.a)+*register(r, in.b))**register(r, in.c), *register(r, in.d))
			}
		case subMulDiv:
			for i := range code {
				in := &code[i]
				out[i] = divide((*register(r, in.a)-*register(r, in.b))**register(r, in.c), *register(r, in.d))
			}
		case graph.Min:
			for i := range code {
				in := &code[i]
				out[i] = smaller(*register(r, in.a), *register(r, in.b))
			}
		case graph.Max:
			for i := range code {
				in := &code[i]
				out[i] = larger(*register(r, in.a), *register(r, in.b))
			}
		case graph.Less:
			for i := range code {
				in := &code[i]
				out[i] = less(*register(r, in.a), *register(r, in.b))
			}
		case graph.Select:
			for i := range code {
				in := &code[i]
				out[i] = graph.Choose(*register(r, in.a), *register(r, in.b), *register(r, in.c))
			}
		case graph.And:
			for i := range code {
				in := &code[i]
				out[i] = both(*register(r, in.a), *register(r, in.b))
			}
		default:
			runRare(op, out, code, r)
		}
	}
	dst = dst[:len(c.results)]
	for i, offset := range c.results {
		dst[i] = graph.Settle(*register(r, offset))
	}
}

func runRare(op graph.Op, out []float64, code []instruction, r unsafe.Pointer) {
	for i, in := range code {
		out[i] = graph.Compute(op, *register(r, in.a), *register(r, in.b), 0)
	}
}
