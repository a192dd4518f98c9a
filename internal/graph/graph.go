// Package graph holds compiled formulas as one graph of float64 operations,
// and defines what each operation means.
//
// NaN is "no value". A step whose result is not finite, such as a division by
// zero or an overflow, has no value. Conditions are 1, 0 or NaN.
package graph

import (
	"math"

	"example.com/metricc.git/internal/syntax"
)

// Op says what a Node does.
type Op uint8

// The operations. Const, Input and Absent are the leaves.
const (
	Const  Op = iota
	Input     // column number Index
	Absent    // never has a value; Index tells one cause from another
	Neg
	Abs
	Not
	Add
	Sub
	Mul
	Div
	Min
	Max
	Less
	LessEq
	Equal
	NotEqual
	And
	Or
	Select // Args are the condition and the two branches
)

// ID names a node of a Graph. Operands have smaller IDs than their users.
type ID int32

// A Node is one operation.
type Node struct {
	Op    Op
	Index int32
	Args  [3]ID
	Value float64
}

// Operands returns the Args that the operation uses.
func (n *Node) Operands() []ID {
	switch {
	case n.Op <= Absent:
		return nil
	case n.Op <= Not:
		return n.Args[:1]
	case n.Op < Select:
		return n.Args[:2]
	}
	return n.Args[:]
}

// A Graph holds each distinct operation once. The zero value is empty.
type Graph struct {
	Nodes []Node
	ids   map[identity]ID
}

// New returns an empty Graph with room for about this many nodes.
func New(nodes int) Graph { return Graph{make([]Node, 0, nodes), make(map[identity]ID, nodes)} }

// An identity is a Node as plain words, which hash in one step.
type identity struct {
	op   int32
	args [3]ID
}

func (n *Node) identity() identity {
	if bits := math.Float64bits(n.Value); n.Op <= Absent {
		return identity{int32(n.Op), [3]ID{ID(n.Index), ID(bits >> 32), ID(bits)}}
	}
	return identity{int32(n.Op), n.Args}
}

func (g *Graph) intern(n Node) ID {
	key := n.identity()
	id, ok := g.ids[key]
	if !ok {
		if g.ids == nil {
			g.ids = map[identity]ID{}
		}
		id = ID(len(g.Nodes))
		g.ids[key] = id
		g.Nodes = append(g.Nodes, n)
	}
	return id
}

// Const returns the node for a finite number.
func (g *Graph) Const(v float64) ID { return g.intern(Node{Op: Const, Value: v}) }

// Input returns the node for a column.
func (g *Graph) Input(column int) ID { return g.intern(Node{Op: Input, Index: int32(column)}) }

// Absent returns the node for something that could not be bound.
func (g *Graph) Absent(cause int) ID { return g.intern(Node{Op: Absent, Index: int32(cause)}) }

// Known returns the value of id if it is a constant.
func (g *Graph) Known(id ID) (float64, bool) { return g.Nodes[id].Value, g.Nodes[id].Op == Const }

// Apply returns the node for op over args, folding constants. A constant step
// with no value stays in the graph, so that a report can name it.
func (g *Graph) Apply(op Op, args ...ID) ID {
	n := Node{Op: op}
	var values [3]float64
	folds := true
	for i, arg := range args {
		n.Args[i] = arg
		v, known := g.Known(arg)
		values[i], folds = v, folds && known
		if known && (op == And && v == 0 || op == Or && v == 1) {
			return arg
		}
	}
	if condition, known := g.Known(args[0]); op == Select && known {
		return args[2-int(condition)]
	}
	if v := Compute(op, values[0], values[1], values[2]); folds && !math.IsNaN(v) {
		return g.Const(v)
	}
	return g.intern(n)
}

var fromSyntax = [...]Op{
	syntax.Weight: Mul, syntax.Neg: Neg, syntax.Add: Add, syntax.Sub: Sub, syntax.Mul: Mul, syntax.Div: Div,
	syntax.Less: Less, syntax.LessEq: LessEq, syntax.Greater: Less, syntax.GreaterEq: LessEq,
	syntax.Equal: Equal, syntax.NotEqual: NotEqual, syntax.And: And, syntax.Or: Or, syntax.Not: Not,
	syntax.Cond: Select, syntax.Min: Min, syntax.Max: Max, syntax.Abs: Abs,
}

// Lower is Apply for an operator of the language, other than optional.
func (g *Graph) Lower(op syntax.Op, args ...ID) ID {
	switch op {
	case syntax.Greater, syntax.GreaterEq:
		return g.Apply(fromSyntax[op], args[1], args[0])
	case syntax.Min, syntax.Max:
		result := args[0]
		for _, arg := range args[1:] {
			result = g.Apply(fromSyntax[op], result, arg)
		}
		return result
	}
	return g.Apply(fromSyntax[op], args...)
}

// Uses counts, for each node, the roots and the live nodes that use it. A node
// with no uses is dead.
func (g *Graph) Uses(roots []ID) []int32 {
	uses := make([]int32, len(g.Nodes))
	for _, root := range roots {
		uses[root]++
	}
	for id := len(g.Nodes) - 1; id >= 0; id-- {
		if uses[id] > 0 {
			for _, arg := range g.Nodes[id].Operands() {
				uses[arg]++
			}
		}
	}
	return uses
}

// Live returns the nodes that roots need, operands first.
func (g *Graph) Live(roots []ID) []ID {
	var live []ID
	for id, uses := range g.Uses(roots) {
		if uses > 0 {
			live = append(live, ID(id))
		}
	}
	return live
}
