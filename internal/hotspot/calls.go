package hotspot

import (
	"cmp"
	"math"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/profile"
)

// mostFrames is the size of the largest call tree. A picture has no pixels for more.
const mostFrames = 20_000

// root is the index of the node that is the whole profile.
const root = 0

// Calls joins the stacks of a profile into a tree, and lists its edges. The profile must
// have been read with its calls. The result lacks Evaluate.
func Calls(p *profile.Opened[counts.Sample]) *analysis.Calls {
	b := &callsBuilder{
		profile:   p,
		calls:     &analysis.Calls{IsFlat: !p.HasCalls(), AreEstimates: p.StacksAreEstimates()},
		functions: map[profile.Function]int{},
		nodes:     []treeNode{{call: call{parent: analysis.NoParent, function: analysis.NoParent}}},
		children:  map[call]int{},
	}
	for stack := range p.Stacks() {
		b.addStack(stack)
	}
	if len(p.Samples(nil, b.nodes[root].cost)) != 1 {
		return &analysis.Calls{WhyNone: "its events are of several privilege levels or kinds of core"}
	}
	b.addFrames()
	b.addEdges()
	return b.calls
}

type callsBuilder struct {
	profile   *profile.Opened[counts.Sample]
	calls     *analysis.Calls
	functions map[profile.Function]int
	nodes     []treeNode // each after its parent
	children  map[call]int
}

// A call is a function under one node of the tree.
type call struct{ parent, function int }

type treeNode struct {
	call
	cost profile.Cost
}

func (b *callsBuilder) indexOf(function profile.Function) int {
	index, known := b.functions[function]
	if !known {
		index = len(b.calls.Functions)
		b.functions[function] = index
		b.calls.Functions = append(b.calls.Functions, analysis.Function(function))
	}
	return index
}

func (b *callsBuilder) addStack(stack profile.Stack) {
	at := root
	b.nodes[at].cost.Add(stack.Cost)
	for _, frame := range stack.Frames {
		next := call{parent: at, function: b.indexOf(frame.Function)}
		child, known := b.children[next]
		if !known {
			child = len(b.nodes)
			b.children[next] = child
			b.nodes = append(b.nodes, treeNode{call: next})
		}
		at = child
		b.nodes[at].cost.Add(stack.Cost)
	}
}

// weight is the largest share of the whole that a cost has in any event.
func (b *callsBuilder) weight(cost profile.Cost) float64 {
	largest := 0.0
	for i, whole := range b.nodes[root].cost {
		if i < len(cost) && whole.Sum != 0 {
			largest = max(largest, math.Abs(cost[i].Sum/whole.Sum))
		}
	}
	return largest
}

// addFrames keeps the heaviest nodes. None counts as heavier than its parent, so the parent is kept too.
func (b *callsBuilder) addFrames() {
	weights := make([]float64, len(b.nodes))
	order := make([]int, len(b.nodes))
	for i, node := range b.nodes {
		order[i] = i
		weights[i] = b.weight(node.cost)
		if node.parent != analysis.NoParent {
			weights[i] = min(weights[i], weights[node.parent])
		}
	}
	slices.SortStableFunc(order, func(first, second int) int { return cmp.Compare(weights[second], weights[first]) })
	kept := order[:min(len(order), mostFrames)]
	b.calls.LeftOut = len(order) - len(kept)

	frames := map[int]int{analysis.NoParent: analysis.NoParent} // by node
	for frame, index := range kept {
		node := b.nodes[index]
		frames[index] = frame
		added := analysis.Frame{Function: node.function, Parent: frames[node.parent], Cost: b.sampleOf(node.cost)}
		b.calls.Frames = append(b.calls.Frames, added)
	}
}

func (b *callsBuilder) addEdges() {
	edges := b.profile.Edges()
	slices.SortStableFunc(edges, func(first, second profile.Edge) int {
		return cmp.Compare(b.weight(second.Cost), b.weight(first.Cost))
	})
	for _, edge := range edges {
		b.calls.Edges = append(b.calls.Edges, analysis.Edge{
			Caller: b.indexOf(edge.Caller),
			Callee: b.indexOf(edge.Callee),
			Cost:   b.sampleOf(edge.Cost),
		})
	}
}

func (b *callsBuilder) sampleOf(cost profile.Cost) *counts.Sample {
	return &b.profile.Samples(nil, cost)[0]
}
