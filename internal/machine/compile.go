// Package machine runs a graph as flat register code, over one row or over
// blocks of columns.
//
// Compile fuses common shapes into single instructions and orders them into
// runs of one opcode, so that the row loop dispatches once a run. Fused
// instructions round each step, as the graph does.
//
// Registers may hold an infinity where the graph has no value. Sums, products
// and dividends pass it on by themselves. The operations that could turn it
// back into a number (divisors, min, max, comparisons) check for it, and
// outputs are settled last.
package machine

import (
	"slices"
	"sync"

	"example.com/metricc.git/internal/graph"
)

// The fused opcodes follow those of the graph.
const (
	mulDiv    = graph.Select + 1 + iota // a*b/c
	mulAdd                              // a*b+c
	add3                                // a+b+c
	addMulDiv                           // (a+b)*c/d
	subMulDiv                           // (a-b)*c/d
	opcodes
)

// A step is one instruction, in terms of graph nodes.
type step struct {
	op   graph.Op
	dst  graph.ID
	args []graph.ID
}

// A Machine is compiled code. It is safe for concurrent use.
type Machine struct {
	inputs, outputs int
	row             rowCode
	columns         func() *columnCode
}

// Compile returns the code that computes roots from a vector of inputs.
func Compile(g *graph.Graph, roots []graph.ID, inputs int) *Machine {
	m := &Machine{inputs: inputs, outputs: len(roots)}
	steps := fuse(g, roots)
	m.row.init(g, schedule(steps, len(g.Nodes)), roots, inputs)
	m.columns = sync.OnceValue(func() *columnCode { return newColumnCode(g, steps, roots) })
	return m
}

// fuse returns the instructions for the live nodes, operands first. A node is
// folded into its user only if it has no other.
func fuse(g *graph.Graph, roots []graph.ID) []step {
	uses := g.Uses(roots)
	// take claims a node for fusing and returns its two operands.
	take := func(id graph.ID, op graph.Op) (a, b graph.ID, ok bool) {
		n := &g.Nodes[id]
		if n.Op != op || uses[id] != 1 {
			return 0, 0, false
		}
		uses[id] = 0
		return n.Args[0], n.Args[1], true
	}
	// takeEither tries both operands of a commutative operation.
	takeEither := func(x, y graph.ID, op graph.Op) ([]graph.ID, bool) {
		if a, b, ok := take(x, op); ok {
			return []graph.ID{a, b, y}, true
		}
		a, b, ok := take(y, op)
		return []graph.ID{a, b, x}, ok
	}
	var steps []step
	for id := graph.ID(len(g.Nodes)) - 1; id >= 0; id-- {
		n := &g.Nodes[id]
		if uses[id] == 0 || len(n.Operands()) == 0 {
			continue
		}
		s := step{n.Op, id, n.Operands()}
		switch n.Op {
		case graph.Add:
			if args, ok := takeEither(n.Args[0], n.Args[1], graph.Mul); ok {
				s.op, s.args = mulAdd, args
			} else if args, ok := takeEither(n.Args[0], n.Args[1], graph.Add); ok {
				s.op, s.args = add3, args
			}
		case graph.Div:
			a, b, ok := take(n.Args[0], graph.Mul)
			if !ok {
				break
			}
			if args, ok := takeEither(a, b, graph.Add); ok {
				s.op, s.args = addMulDiv, slices.Concat(args, n.Args[1:2])
			} else if args, ok := takeEither(a, b, graph.Sub); ok {
				s.op, s.args = subMulDiv, slices.Concat(args, n.Args[1:2])
			} else {
				s.op, s.args = mulDiv, []graph.ID{a, b, n.Args[1]}
			}
		}
		steps = append(steps, s)
	}
	slices.Reverse(steps)
	return steps
}

// schedule reorders steps into few runs of one opcode. It always takes the
// opcode of the ready step that has the longest chain of users waiting on it,
// and then every ready step of that opcode.
func schedule(steps []step, nodes int) []step {
	producer := make([]int, nodes) // one more than the index of the step
	for i, s := range steps {
		producer[s.dst] = i + 1
	}
	users := make([][]int, len(steps))
	waiting := make([]int, len(steps))
	height := make([]int, len(steps))
	for i, s := range slices.Backward(steps) {
		for _, arg := range s.args {
			if p := producer[arg] - 1; p >= 0 {
				users[p] = append(users[p], i)
				waiting[i]++
				height[p] = max(height[p], height[i]+1)
			}
		}
	}
	var ready [opcodes][]int
	var urgency [opcodes]int
	release := func(i int) {
		op := steps[i].op
		ready[op] = append(ready[op], i)
		urgency[op] = max(urgency[op], height[i]+1)
	}
	for i := range steps {
		if waiting[i] == 0 {
			release(i)
		}
	}
	ordered := make([]step, 0, len(steps))
	for len(ordered) < len(steps) {
		op := slices.Index(urgency[:], slices.Max(urgency[:]))
		for len(ready[op]) > 0 { // a step may release more of its own kind
			i := ready[op][0]
			ready[op] = ready[op][1:]
			ordered = append(ordered, steps[i])
			for _, user := range users[i] {
				if waiting[user]--; waiting[user] == 0 {
					release(user)
				}
			}
		}
		urgency[op] = 0
	}
	return ordered
}

// A shelf lends scratch memory to concurrent calls without allocating.
type shelf[T any] struct {
	pool sync.Pool
}

func (s *shelf[T]) get() *T {
	item, _ := s.pool.Get().(*T)
	return item
}

func (s *shelf[T]) put(item *T) { s.pool.Put(item) }
