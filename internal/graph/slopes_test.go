package graph_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/testenv"
)

func valuesAt(g *graph.Graph, root graph.ID, inputs []float64) []float64 {
	values := make([]float64, len(g.Nodes))
	g.Values(values, g.Live([]graph.ID{root}), inputs)
	return values
}

func slopeAt(g *graph.Graph, root graph.ID, inputs []float64, column int) float64 {
	slopes := make([]float64, len(g.Nodes))
	g.Slopes(slopes, valuesAt(g, root, inputs), g.Live([]graph.ID{root}), column)
	return slopes[root]
}

func TestSlopeOfEachOperation(t *testing.T) {
	var g graph.Graph
	x, y := g.Input(0), g.Input(1)
	point := []float64{3, 5}
	product := g.Apply(graph.Mul, x, y)
	difference := g.Apply(graph.Sub, x, y)
	noValue := g.Apply(graph.Div, x, g.Const(0))
	holds := g.Apply(graph.Less, x, y)
	fails := g.Apply(graph.Less, y, x)
	for _, c := range []struct {
		name     string
		root     graph.ID
		inX, inY float64
	}{
		{"7", g.Const(7), 0, 0},
		{"x", x, 1, 0},
		{"-x", g.Apply(graph.Neg, x), -1, 0},
		{"abs(x)", g.Apply(graph.Abs, x), 1, 0},
		{"abs(x - y)", g.Apply(graph.Abs, difference), -1, 1},
		{"x + y", g.Apply(graph.Add, x, y), 1, 1},
		{"x - y", difference, 1, -1},
		{"x * y", product, 5, 3},
		{"x * x", g.Apply(graph.Mul, x, x), 6, 0},
		{"x / y", g.Apply(graph.Div, x, y), 1.0 / 5, -3.0 / 25},
		{"x / x", g.Apply(graph.Div, x, x), 0, 0},
		{"(x - y) / (x * y)", g.Apply(graph.Div, difference, product), 1.0 / 9, -1.0 / 25}, // it is 1/y - 1/x
		{"min(x, y)", g.Apply(graph.Min, x, y), 1, 0},
		{"min(y, x)", g.Apply(graph.Min, y, x), 1, 0},
		{"max(x, y)", g.Apply(graph.Max, x, y), 0, 1},
		{"max(y, x)", g.Apply(graph.Max, y, x), 0, 1},
		{"x < y", holds, 0, 0},
		{"x < y ? x * y : x - y", g.Apply(graph.Select, holds, product, difference), 5, 3},
		{"y < x ? x * y : x - y", g.Apply(graph.Select, fails, product, difference), 1, -1},
		{"x < y ? y : x / 0", g.Apply(graph.Select, holds, y, noValue), 0, 1},
	} {
		inX := slopeAt(&g, c.root, point, 0)
		inY := slopeAt(&g, c.root, point, 1)
		if !testenv.Near(inX, c.inX, 1e-15) || !testenv.Near(inY, c.inY, 1e-15) {
			t.Errorf("%s at %v has the slopes %v and %v, want %v and %v", c.name, point, inX, inY, c.inX, c.inY)
		}
	}
}

const columns = 3

func randomNode(random *rand.Rand, g *graph.Graph, depth int) graph.ID {
	if depth == 0 {
		if random.IntN(5) == 0 {
			return g.Const(1 + random.Float64())
		}
		return g.Input(random.IntN(columns))
	}
	ops := []graph.Op{
		graph.Neg, graph.Abs, graph.Add, graph.Sub, graph.Mul, graph.Div, graph.Min, graph.Max, graph.Select,
	}
	op := ops[random.IntN(len(ops))]
	args := make([]graph.ID, op.Arity())
	for i := range args {
		args[i] = randomNode(random, g, depth-1)
	}
	if op == graph.Select {
		args[0] = g.Apply(graph.Less, args[0], randomNode(random, g, 0))
	}
	return g.Apply(op, args...)
}

func TestSlopesMatchFiniteDifferences(t *testing.T) {
	const rounds, step, tolerance = 2000, 1e-7, 1e-4
	random := rand.New(rand.NewPCG(7, 8))
	compared := 0
	for round := range rounds {
		var g graph.Graph
		root := randomNode(random, &g, 1+round%3)
		point := make([]float64, columns)
		for i := range point {
			point[i] = 1 + 9*random.Float64()
		}
		column := random.IntN(columns)
		valueAt := func(offset float64) float64 {
			moved := slices.Clone(point)
			moved[column] += offset
			return valuesAt(&g, root, moved)[root]
		}
		fromLeft := (valueAt(0) - valueAt(-step)) / step
		fromRight := (valueAt(step) - valueAt(0)) / step
		if math.IsNaN(fromLeft) || !testenv.Near(fromLeft, fromRight, tolerance) {
			continue // it has no value here, or is not smooth
		}
		compared++
		want := (fromLeft + fromRight) / 2
		got := slopeAt(&g, root, point, column)
		if !testenv.Near(got, want, tolerance) {
			t.Fatalf("the slope in column %d at %v is %v, want %v\n%+v", column, point, got, want, g.Nodes)
		}
	}
	if compared < rounds*9/10 {
		t.Errorf("compared only %d slopes", compared)
	}
}

// A fused multiply-add, as on arm64, would leave the rounding error of one product.
func TestTermsOfASlopeThatCancelLeaveNothing(t *testing.T) {
	var g graph.Graph
	x := g.Input(0)
	rising := g.Apply(graph.Mul, x, g.Const(0.1))
	falling := g.Apply(graph.Sub, g.Const(0.2), rising)
	product := g.Apply(graph.Mul, rising, falling) // it peaks where both are 0.1
	slope := slopeAt(&g, product, []float64{1}, 0)
	if slope != 0 {
		t.Errorf("the slope at the peak is %v", slope)
	}
}
