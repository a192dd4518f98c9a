package profile

import (
	"iter"
	"math"
	"slices"
)

const (
	// leastShare is the share of the whole program, in any event, that is worth a stack of its own.
	leastShare = 1e-5
	// maxEstimatedDepth is where an estimated stack stops short of its root.
	maxEstimatedDepth = 1000
	// maxRouteNodes bounds the memory of the routes through cycles.
	maxRouteNodes = 1 << 20
)

// An estimator makes stacks from arcs, as gprof shares out time. It takes a function to cost the same
// in every call, and divides each self cost among the callers in proportion to the cost of their calls,
// and so on up to the roots. A cycle counts as one function, and shows the shortest route through it.
// Whole numbers are divided into whole numbers, so every self cost stays exact.
type estimator struct {
	*Graph     // of functions
	components components
	entries    []entries // by component
	inner      [][]int   // the callees of each node within its cycle
	least      []float64 // of each event, that is worth a stack

	routes     map[int]map[int]int // from each entry of a cycle: the caller of each member
	routeNodes int

	path  []Site // the leaf first
	yield func(stackOfSites, Cost) bool
}

// entries are the calls into one function or cycle from outside it.
type entries struct {
	calls    []*call // the most expensive first
	total    sums
	anyEntry int // stands in for the entry of a cycle that nothing calls
}

func (g *Graph) stacks() iter.Seq2[stackOfSites, Cost] {
	return func(yield func(stackOfSites, Cost) bool) {
		e := newEstimator(g.callGraph(functionGrain))
		e.yield = yield
		nodeOf := map[Site]int{}
		for i, n := range e.nodes {
			nodeOf[n.site] = i
		}
		for _, leaf := range g.nodes {
			if !slices.ContainsFunc(leaf.self, func(cost int64) bool { return cost != 0 }) {
				continue
			}
			e.path = append(e.path[:0], leaf.site)
			if !e.climb(nodeOf[functionGrain.of(leaf.site)], leaf.self) {
				return
			}
		}
	}
}

func newEstimator(g *Graph) *estimator {
	components := g.components()
	e := &estimator{
		Graph:      g,
		components: components,
		entries:    make([]entries, len(components.sizes)),
		inner:      make([][]int, len(g.nodes)),
		routes:     map[int]map[int]int{},
	}
	for i := range slices.Backward(g.nodes) {
		e.entries[components.of[i]].anyEntry = i
	}
	for i := range g.calls {
		c := &g.calls[i]
		if components.isRecursive(c.arc) {
			e.inner[c.caller] = append(e.inner[c.caller], c.callee)
			continue
		}
		into := &e.entries[components.of[c.callee]]
		into.total.add(c.sums)
		into.calls = append(into.calls, c)
	}
	for _, into := range e.entries {
		slices.SortStableFunc(into.calls, func(a, b *call) int { return slices.Compare(b.sums, a.sums) })
	}
	for _, total := range g.totalSums() {
		e.least = append(e.least, leastShare*math.Abs(float64(total)))
	}
	return e
}

// climb divides a cost among the callers of a node, which e.path ends in. It reports whether to go on.
func (e *estimator) climb(node int, cost sums) bool {
	into := &e.entries[e.components.of[node]]
	isRoot := len(into.calls) == 0
	if isRoot {
		e.addRoute(into.anyEntry, node)
	}
	if isRoot || len(e.path) >= maxEstimatedDepth {
		return e.yieldPath(cost)
	}
	// The largest call takes the rest, with what rounding leaves and the parts that are too small.
	largest := into.calls[0]
	if !e.isWorthAStack(cost) {
		return e.climbThrough(largest, node, cost)
	}
	rest := slices.Clone(cost)
	for _, c := range into.calls[1:] {
		part := partOf(cost, c.sums, into.total)
		if !e.isWorthAStack(part) {
			continue
		}
		for i := range part {
			rest[i] -= part[i]
		}
		if !e.climbThrough(c, node, part) {
			return false
		}
	}
	return e.climbThrough(largest, node, rest)
}

func (e *estimator) yieldPath(cost sums) bool {
	sites := slices.Clone(e.path)
	slices.Reverse(sites)
	return e.yield(stackOfSites{sites: sites}, cost.cost())
}

// climbThrough goes on from a node to the caller of a call into it or its cycle.
func (e *estimator) climbThrough(c *call, node int, cost sums) bool {
	depth := len(e.path)
	e.addRoute(c.callee, node)
	e.path = append(e.path, e.nodes[c.caller].site)
	goesOn := e.climb(c.caller, cost)
	e.path = e.path[:depth]
	return goesOn
}

// partOf returns cost times share over whole, rounded towards 0.
func partOf(cost, share, whole sums) sums {
	part := make(sums, len(cost))
	for i := range part {
		if whole.at(i) > 0 && share.at(i) > 0 {
			own := float64(min(share.at(i), whole.at(i)))
			part[i] = int64(float64(cost[i]) * own / float64(whole.at(i)))
		}
	}
	return part
}

func (e *estimator) isWorthAStack(cost sums) bool {
	for i, sum := range cost {
		if e.least[i] > 0 && math.Abs(float64(sum)) >= e.least[i] {
			return true
		}
	}
	return false
}

// addRoute extends the path from a member of a cycle up to the member by which the cycle was entered.
func (e *estimator) addRoute(entry, member int) {
	if entry == member {
		return
	}
	callers := e.routesFrom(entry)
	for member != entry && len(e.path) < maxEstimatedDepth {
		member = callers[member]
		e.path = append(e.path, e.nodes[member].site)
	}
}

// routesFrom searches a cycle breadth first, and returns the caller through which it reached each member.
func (e *estimator) routesFrom(entry int) map[int]int {
	if callers, ok := e.routes[entry]; ok {
		return callers
	}
	callers := map[int]int{entry: entry}
	queue := []int{entry}
	for len(queue) > 0 {
		caller := queue[0]
		queue = queue[1:]
		for _, callee := range e.inner[caller] {
			if _, ok := callers[callee]; !ok {
				callers[callee] = caller
				queue = append(queue, callee)
			}
		}
	}
	if e.routeNodes > maxRouteNodes {
		clear(e.routes)
		e.routeNodes = 0
	}
	e.routes[entry] = callers
	e.routeNodes += len(callers)
	return callers
}
