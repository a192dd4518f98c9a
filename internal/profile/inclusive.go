package profile

import (
	"slices"
	"strconv"
)

// inclusive takes a grain of functions, or lineGrain. For functions it follows KCachegrind's rules:
//
//   - A function that is called costs the sum of the calls to it from other functions.
//   - One that is never called, or that is in a cycle, costs its self cost plus the calls that leave it or its cycle.
//   - Each cycle gets a row with the sum of its members, unless there are no names to add its own to.
func (g *Graph) inclusive(grain Grain, names *Names) siteCosts {
	if grain == lineGrain {
		return g.inclusiveLines()
	}
	g = g.callGraph(grain)
	component, sizes := components(len(g.nodes), g.calls)
	costs := g.inclusiveSums(component, sizes)
	total := g.totalSums()
	listed := indexesOf(g.nodes, func(n *node) bool { return !n.isAlias })
	var cycles []node
	if names != nil {
		cycles = sumCycles(costs, component, sizes, names)
	}
	return siteCosts{length: len(listed) + len(cycles), at: func(i int) (Site, Cost) {
		if i < len(listed) {
			return g.nodes[listed[i]].site, costs[listed[i]].costWithin(total)
		}
		cycle := &cycles[i-len(listed)]
		return cycle.site, cycle.self.costWithin(total)
	}}
}

// sumCycles returns a node for each cycle, with the sum of the costs of its members.
func sumCycles(costs []sums, component, sizes []int, names *Names) []node {
	var cycles []node
	byComponent := map[int]int{} // indexes cycles
	for i, cost := range costs {
		if sizes[component[i]] == 1 {
			continue
		}
		at, ok := byComponent[component[i]]
		if !ok {
			at = len(cycles)
			byComponent[component[i]] = at
			name := names.Intern([]byte("<cycle " + strconv.Itoa(at+1) + ">"))
			cycles = append(cycles, node{site: Site{Function: name}})
		}
		cycles[at].self.add(cost)
	}
	return cycles
}

// inclusiveSums returns the inclusive cost of each node.
func (g *Graph) inclusiveSums(component, sizes []int) []sums {
	costs := make([]sums, len(g.nodes))
	isCalled := make([]bool, len(g.nodes)) // and in no cycle
	for _, c := range g.calls {
		if c.caller != c.callee && sizes[component[c.callee]] == 1 {
			isCalled[c.callee] = true
			costs[c.callee].add(c.sums)
		}
	}
	for i, n := range g.nodes {
		if !isCalled[i] {
			costs[i].add(n.self)
		}
	}
	for _, c := range g.calls {
		if !isCalled[c.caller] && component[c.caller] != component[c.callee] {
			costs[c.caller].add(c.sums)
		}
	}
	return costs
}

// inclusiveLines adds to each line the calls that it makes. It leaves out recursive
// ones, whose cost is on the lines of the same function or cycle already.
func (g *Graph) inclusiveLines() siteCosts {
	functions := g.callGraph(functionGrain)
	component, _ := components(len(functions.nodes), functions.calls)
	componentAt := func(s Site) int { return component[functions.nodeOf(s)] }
	var lines table[Site]
	for site, cost := range g.self(lineGrain).all() {
		lines.add(site, cost)
	}
	for _, c := range g.calls {
		from := g.nodes[c.caller].site
		if componentAt(from) != componentAt(g.nodes[c.callee].site) {
			lines.add(lineGrain.of(from), c.sums.cost())
		}
	}
	return costsOf(&lines)
}

// components finds the strongly connected components of the call graph by
// Kosaraju's algorithm. It returns the component of each node and the size of each component.
func components(nodes int, calls []call) (component, sizes []int) {
	forward := newSearch(nodes)
	backward := newSearch(nodes)
	for _, c := range calls {
		forward.edges[c.caller] = append(forward.edges[c.caller], c.callee)
		backward.edges[c.callee] = append(backward.edges[c.callee], c.caller)
	}
	var order []int
	for node := range nodes {
		order = append(order, forward.visit(node)...)
	}
	component = make([]int, nodes)
	for _, node := range slices.Backward(order) {
		members := backward.visit(node)
		if len(members) == 0 {
			continue
		}
		for _, member := range members {
			component[member] = len(sizes)
		}
		sizes = append(sizes, len(members))
	}
	return component, sizes
}

// A search goes through a graph depth first. It keeps its own stack, as call chains can be very deep.
type search struct {
	edges [][]int // from each node, that have not been followed yet
	seen  []bool
}

func newSearch(nodes int) *search {
	return &search{edges: make([][]int, nodes), seen: make([]bool, nodes)}
}

// visit returns the nodes that root reaches and that no earlier visit did, in the order in which they finish.
func (s *search) visit(root int) (finished []int) {
	if s.seen[root] {
		return nil
	}
	s.seen[root] = true
	stack := []int{root}
	for len(stack) > 0 {
		top := stack[len(stack)-1]
		if len(s.edges[top]) == 0 {
			stack = stack[:len(stack)-1]
			finished = append(finished, top)
			continue
		}
		next := s.edges[top][0]
		s.edges[top] = s.edges[top][1:]
		if !s.seen[next] {
			s.seen[next] = true
			stack = append(stack, next)
		}
	}
	return finished
}
