package profile

import "strconv"

// inclusive takes a grain of functions, or lineGrain. For functions it follows KCachegrind's rules:
//
//   - A function that is called costs the sum of the calls to it from other functions.
//   - One that is never called, or that is in a cycle, costs its self cost plus the calls that leave it or its cycle.
//   - Each cycle gets a row with the sum of its members, unless cycleNames is nil.
func (g *Graph) inclusive(grain Grain, cycleNames *Names) siteCosts {
	if grain == lineGrain {
		return g.inclusiveLines()
	}
	g = g.callGraph(grain)
	components := g.components()
	costs := g.inclusiveSums(components)
	total := g.totalSums()
	listed := indexesOf(g.nodes, func(n *node) bool { return !n.isAlias })
	var cycles []node
	if cycleNames != nil {
		cycles = sumCycles(costs, components, cycleNames)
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
func sumCycles(costs []sums, components components, names *Names) []node {
	var cycles []node
	byComponent := map[int]int{} // indexes cycles
	for i, cost := range costs {
		if !components.isInCycle(i) {
			continue
		}
		at, ok := byComponent[components.of[i]]
		if !ok {
			at = len(cycles)
			byComponent[components.of[i]] = at
			name := names.Intern([]byte("<cycle " + strconv.Itoa(at+1) + ">"))
			cycles = append(cycles, node{site: Site{Function: name}})
		}
		cycles[at].self.add(cost)
	}
	return cycles
}

// inclusiveSums returns the inclusive cost of each node.
func (g *Graph) inclusiveSums(components components) []sums {
	costs := make([]sums, len(g.nodes))
	isCalled := make([]bool, len(g.nodes)) // and in no cycle
	for _, c := range g.calls {
		if c.caller != c.callee && !components.isInCycle(c.callee) {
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
		if !isCalled[c.caller] && !components.isRecursive(c.arc) {
			costs[c.caller].add(c.sums)
		}
	}
	return costs
}

// inclusiveLines adds to each line the calls that it makes. It leaves out recursive
// ones, whose cost is on the lines of the same function or cycle already.
func (g *Graph) inclusiveLines() siteCosts {
	functions := g.callGraph(functionGrain)
	components := functions.components()
	var lines table[Site]
	for site, cost := range g.self(lineGrain).all() {
		lines.add(site, cost)
	}
	for _, c := range g.calls {
		from := g.nodes[c.caller].site
		to := g.nodes[c.callee].site
		ends := arc{caller: functions.nodeOf(from), callee: functions.nodeOf(to)}
		if !components.isRecursive(ends) {
			lines.add(lineGrain.of(from), c.sums.cost())
		}
	}
	return costsOf(&lines)
}
