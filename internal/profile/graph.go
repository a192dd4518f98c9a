package profile

import (
	"iter"

	"example.com/metricc.git/internal/list"
)

// sums has an exact cost for each event, or fewer if the rest are 0.
type sums []int64

func (s *sums) add(other sums) {
	*s = list.Widened(*s, len(other))
	for i, cost := range other {
		(*s)[i] += cost
	}
}

// at returns the cost of an event.
func (s sums) at(event int) int64 {
	if event >= len(s) {
		return 0
	}
	return s[event]
}

func (s sums) cost() Cost {
	cost := make(Cost, len(s))
	for i, sum := range s {
		cost[i].Sum = float64(sum)
	}
	return cost
}

// costWithin keeps a cost within that of the whole program. A call that was still
// open when the profile was written can be charged for a few instructions that no line has.
func (s sums) costWithin(total sums) Cost {
	cost := s.cost()
	for i := range cost {
		if total.at(i) >= 0 { // the difference of two profiles can be negative
			cost[i].Sum = min(cost[i].Sum, float64(total.at(i)))
		}
	}
	return cost
}

// A node is a site with its self cost, which is nil if only calls mention the site.
type node struct {
	site Site
	self sums

	isPlaced bool // the profile has stated the function's file, which is otherwise only that of a caller
	isAlias  bool // its calls have gone to the node of the same function in its real file
}

// An arc joins a caller and a callee, by their indexes.
type arc struct{ caller, callee int }

// A call has the cost of all calls along one arc.
type call struct {
	arc
	sums sums
}

// A Graph holds the self cost of each site, and the cost of the calls from a site to a function.
type Graph struct {
	grain  Grain
	nodes  []node
	bySite map[Site]int // indexes nodes
	calls  []call
	byArc  map[arc]int // indexes calls
}

// NewGraph returns an empty graph that keeps sites apart at a grain.
func NewGraph(g Grain) *Graph {
	return &Graph{grain: g, bySite: map[Site]int{}, byArc: map[arc]int{}}
}

// Size returns the number of sites or of arcs, whichever is larger.
func (g *Graph) Size() int { return max(len(g.nodes), len(g.calls)) }

// Self returns the self cost of a site in so many events, for the caller to add to.
func (g *Graph) Self(s Site, events int) []int64 {
	at := g.nodeOf(s)
	n := &g.nodes[at]
	n.isPlaced = true
	n.self = list.Widened(n.self, events)
	return n.self
}

// Call returns the cost of the calls from a site to a function in so many events, for the
// caller to add to. statesHome says that the input names the callee's file, and does not only imply it.
func (g *Graph) Call(from, to Site, statesHome bool, events int) []int64 {
	ends := arc{caller: g.nodeOf(from), callee: g.nodeOf(functionGrain.of(to))}
	g.nodes[ends.caller].isPlaced = true
	if statesHome {
		g.nodes[ends.callee].isPlaced = true
	}
	c := g.callOf(ends)
	c.sums = list.Widened(c.sums, events)
	return c.sums
}

// Finish frees what only Self and Call need. They must not be called after it.
func (g *Graph) Finish() {
	g.bySite = nil
	g.byArc = nil
}

// nodeOf returns the node that has the costs of a site, and makes it if there is none.
func (g *Graph) nodeOf(s Site) int {
	s = g.grain.of(s)
	at, ok := g.bySite[s]
	if !ok {
		at = len(g.nodes)
		g.bySite[s] = at
		g.nodes = append(g.nodes, node{site: s})
	}
	return at
}

func (g *Graph) callOf(ends arc) *call {
	at, ok := g.byArc[ends]
	if !ok {
		at = len(g.calls)
		g.byArc[ends] = at
		g.calls = append(g.calls, call{arc: ends})
	}
	return &g.calls[at]
}

// summed returns the graph at a coarser grain, or g itself if that is its own.
func (g *Graph) summed(grain Grain) *Graph {
	if grain == g.grain {
		return g
	}
	coarse := NewGraph(grain)
	for _, n := range g.nodes {
		at := coarse.nodeOf(n.site)
		into := &coarse.nodes[at]
		into.self.add(n.self)
		into.isPlaced = into.isPlaced || n.isPlaced
	}
	for _, c := range g.calls {
		ends := arc{caller: coarse.nodeOf(g.nodes[c.caller].site), callee: coarse.nodeOf(g.nodes[c.callee].site)}
		coarse.callOf(ends).sums.add(c.sums)
	}
	return coarse
}

// callGraph returns the graph at a grain of functions, with each call going to the right one.
//
// Some tools, such as Xdebug 2.0, do not name the file of a callee. If the caller's
// file has no such function, and exactly one other file has, the call goes to that one.
func (g *Graph) callGraph(grain Grain) *Graph {
	g = g.summed(grain)
	placed := map[Name][]int{} // the nodes of each function
	for i, n := range g.nodes {
		if n.isPlaced {
			placed[n.site.Function] = append(placed[n.site.Function], i)
		}
	}
	for i := range g.calls {
		callee := &g.nodes[g.calls[i].callee]
		namesakes := placed[callee.site.Function]
		if !callee.isPlaced && len(namesakes) == 1 {
			callee.isAlias = true
			g.calls[i].callee = namesakes[0]
		}
	}
	return g
}

func (g *Graph) totalSums() sums {
	var total sums
	for _, n := range g.nodes {
		total.add(n.self)
	}
	return total
}

func (g *Graph) total() Cost { return g.totalSums().cost() }

func (g *Graph) decreases() Cost {
	var decreases Cost
	for i := range g.nodes {
		for event, cost := range g.nodes[i].self {
			decreases.addIfNegative(event, float64(cost))
		}
	}
	return decreases
}

func (g *Graph) hasCalls() bool { return len(g.calls) > 0 }

func (g *Graph) self(grain Grain) siteCosts {
	nodes := g.summed(grain).nodes
	listed := indexesOf(nodes, func(n *node) bool { return n.self != nil })
	return siteCosts{length: len(listed), at: func(i int) (Site, Cost) {
		n := &nodes[listed[i]]
		return n.site, n.self.cost()
	}}
}

func indexesOf(nodes []node, isListed func(*node) bool) []int {
	indexes := make([]int, 0, len(nodes))
	for i := range nodes {
		if isListed(&nodes[i]) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// edges takes grains of functions. Within a cycle, the input counts a cost once for each call that is open.
func (g *Graph) edges(callerGrain, calleeGrain Grain) iter.Seq2[edge, Cost] {
	g = g.callGraph(functionGrain)
	total := g.totalSums()
	var edges table[edge]
	for _, c := range g.calls {
		if c.caller != c.callee {
			ends := edge{caller: callerGrain.of(g.nodes[c.caller].site), callee: calleeGrain.of(g.nodes[c.callee].site)}
			edges.add(ends, c.sums.costWithin(total))
		}
	}
	return edges.all()
}
