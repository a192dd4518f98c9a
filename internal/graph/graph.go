// Package graph holds compiled formulas as one graph of float64 operations,
// and defines what each operation means.
//
// Nodes are added operands first, and equal operations share one node, so a
// subexpression that several metrics use is computed once. An operation on
// constants becomes a constant. One pass in the order of IDs thus evaluates the
// graph or its derivatives, and one pass backwards finds the nodes in use.
//
// NaN is "no value". A step whose result is not finite, such as a division by zero,
// the logarithm of 0 or an overflow, has no value. Conditions are 1, 0 or NaN.
package graph

import (
	"math"
	"slices"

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
	Sqrt
	Pow
	Log
	Log2
	Log10
	Exp
	Floor
	Ceil
	Round

	OpCount // the number of operations
)

// MaxOperands is the number of operands of Select, which has the most.
const MaxOperands = 3

// Arity returns the number of operands that op takes.
func (op Op) Arity() int {
	switch op {
	case Const, Input, Absent:
		return 0
	case Neg, Abs, Not, Sqrt, Log, Log2, Log10, Exp, Floor, Ceil, Round:
		return 1
	case Select:
		return MaxOperands
	}
	return 2
}

// IsCondition reports whether op gives true or false rather than a number.
func (op Op) IsCondition() bool {
	switch op {
	case Not, And, Or, Less, LessEq, Equal, NotEqual:
		return true
	}
	return false
}

// ID names a node of a Graph. Operands have smaller IDs than their users.
type ID int32

// A Node is one operation.
type Node struct {
	Op    Op
	Index int32           // of an Input or an Absent
	Args  [MaxOperands]ID // 0 beyond those that Operands returns
	Value float64         // of a Const
}

// Operands returns the Args that the operation uses.
func (n *Node) Operands() []ID { return n.Args[:n.Op.Arity()] }

// IsLeaf reports whether the node has no operands.
func (n *Node) IsLeaf() bool { return n.Op.Arity() == 0 }

// A Graph holds each distinct operation once. The zero value is empty.
type Graph struct {
	Nodes []Node
	ids   map[identity]ID
}

// New returns an empty Graph with room for about this many nodes.
func New(nodes int) Graph {
	return Graph{Nodes: make([]Node, 0, nodes), ids: make(map[identity]ID, nodes)}
}

// An identity is a Node as plain words, which hash in one step.
type identity struct {
	op   int32
	args [MaxOperands]ID
}

func (n *Node) identity() identity {
	if !n.IsLeaf() {
		return identity{op: int32(n.Op), args: n.Args}
	}
	// A leaf has no operands, so its index and the two halves of its value take their place.
	bits := math.Float64bits(n.Value)
	return identity{op: int32(n.Op), args: [MaxOperands]ID{ID(n.Index), ID(bits >> 32), ID(bits)}}
}

// intern returns the node that equals n, and adds it if there is none.
func (g *Graph) intern(n Node) ID {
	key := n.identity()
	if id, ok := g.ids[key]; ok {
		return id
	}
	if g.ids == nil {
		g.ids = map[identity]ID{}
	}
	id := ID(len(g.Nodes))
	g.ids[key] = id
	g.Nodes = append(g.Nodes, n)
	return id
}

// Const returns the node for a finite number.
func (g *Graph) Const(v float64) ID { return g.intern(Node{Op: Const, Value: v}) }

// Input returns the node for a column.
func (g *Graph) Input(column int) ID { return g.intern(Node{Op: Input, Index: int32(column)}) }

// Absent returns the node for something that could not be bound.
func (g *Graph) Absent(cause int) ID { return g.intern(Node{Op: Absent, Index: int32(cause)}) }

// Known returns the value of id if it is a constant.
func (g *Graph) Known(id ID) (value float64, known bool) {
	n := &g.Nodes[id]
	return n.Value, n.Op == Const
}

// IsNonZeroConst reports whether id is a constant other than 0, and so is always safe to divide by.
func (g *Graph) IsNonZeroConst(id ID) bool {
	value, known := g.Known(id)
	return known && value != 0
}

// IsOverConstants reports whether n has no operand but constants.
// Such an operation has no value, or else Apply would have folded it.
func (g *Graph) IsOverConstants(n *Node) bool {
	for _, arg := range n.Operands() {
		if g.Nodes[arg].Op != Const {
			return false
		}
	}
	return true
}

// Apply returns the node for op over args, folding constants. A constant step
// with no value stays in the graph, so that a report can name it.
func (g *Graph) Apply(op Op, args ...ID) ID {
	n := Node{Op: op}
	copy(n.Args[:], args)
	var values [MaxOperands]float64
	allKnown := true
	for i, arg := range args {
		value, known := g.Known(arg)
		switch {
		case !known:
			allKnown = false
		case shortCircuits(op, value):
			return arg
		case op == Select && i == 0:
			return n.branch(value)
		}
		values[i] = value
	}
	if allKnown {
		folded := Compute(op, values[0], values[1], values[2])
		if !math.IsNaN(folded) {
			return g.Const(folded)
		}
	}
	return g.intern(n)
}

// shortCircuits reports whether an operand with this value decides op, whatever the other one is.
func shortCircuits(op Op, operand float64) bool {
	return op == And && operand == 0 || op == Or && operand == 1
}

// branch returns the operand that a Select takes when its condition is 1 or 0.
func (n *Node) branch(condition float64) ID {
	if condition == 1 {
		return n.Args[1]
	}
	return n.Args[2]
}

var fromSyntax = [...]Op{
	syntax.Weight:    Mul,
	syntax.Neg:       Neg,
	syntax.Add:       Add,
	syntax.Sub:       Sub,
	syntax.Mul:       Mul,
	syntax.Div:       Div,
	syntax.Less:      Less,
	syntax.LessEq:    LessEq,
	syntax.Greater:   Less,   // with the operands swapped
	syntax.GreaterEq: LessEq, // with the operands swapped
	syntax.Equal:     Equal,
	syntax.NotEqual:  NotEqual,
	syntax.And:       And,
	syntax.Or:        Or,
	syntax.Not:       Not,
	syntax.Cond:      Select,
	syntax.Min:       Min,
	syntax.Max:       Max,
	syntax.Abs:       Abs,
	syntax.Sqrt:      Sqrt,
	syntax.Pow:       Pow,
	syntax.Log:       Log,
	syntax.Log2:      Log2,
	syntax.Log10:     Log10,
	syntax.Exp:       Exp,
	syntax.Floor:     Floor,
	syntax.Ceil:      Ceil,
	syntax.Round:     Round,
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

// OneWhereValued returns a node that is 1 where the operand has a value, and has none elsewhere.
func (g *Graph) OneWhereValued(operand ID) ID {
	zero := g.Apply(Mul, operand, g.Const(0))
	return g.Apply(Add, zero, g.Const(1))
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

// Columns returns the columns that roots need, in rising order.
func (g *Graph) Columns(roots []ID) []int {
	var columns []int
	for _, id := range g.Live(roots) {
		if g.Nodes[id].Op == Input {
			columns = append(columns, int(g.Nodes[id].Index))
		}
	}
	slices.Sort(columns)
	return columns
}
