package callgrind

import "slices"

// makeInclusive replaces self costs with inclusive ones, by KCachegrind's rules:
//
//   - a function that is called costs what the calls to it cost, other than its own;
//   - one that is not, or that is in a cycle, costs itself and the calls that leave it or its cycle;
//   - each cycle gets a row with the sum of its members.
func (p *profile) makeInclusive(total sums) {
	component, sizes := components(len(p.rows), p.calls)
	incoming := make([]sums, len(p.rows))
	for _, c := range p.calls {
		if component[c.caller] != component[c.callee] {
			p.rows[c.caller].add(c.sums)
			incoming[c.callee].add(c.sums)
		}
	}
	cycleRows := map[int]int{}
	for i := range incoming {
		if sizes[component[i]] == 1 {
			if incoming[i] != nil {
				p.rows[i].sums = incoming[i]
			}
			continue
		}
		if _, ok := cycleRows[component[i]]; !ok {
			cycleRows[component[i]] = len(p.rows)
			p.rows = append(p.rows, profileRow{cycle: len(cycleRows)})
		}
		p.rows[cycleRows[component[i]]].add(p.rows[i].sums)
	}
	// A call that was still open when the profile was written can be charged
	// for a few instructions that no line has.
	for _, row := range p.rows {
		for i, cost := range row.sums {
			if limit := total.costs(len(p.events))[i]; limit >= 0 {
				row.sums[i] = min(cost, limit)
			}
		}
	}
}

// components finds the strongly connected components by Kosaraju's two searches.
// They keep their own stacks, as call chains can be very deep.
func components(nodes int, calls []call) (component, sizes []int) {
	callees, callers := make([][]int, nodes), make([][]int, nodes)
	for _, c := range calls {
		callees[c.caller], callers[c.callee] = append(callees[c.caller], c.callee), append(callers[c.callee], c.caller)
	}
	// search visits all that root reaches, and returns them in the order in which they finish.
	search := func(root int, edges [][]int, seen []bool, finished []int) []int {
		seen[root] = true
		for stack := []int{root}; len(stack) > 0; {
			top := stack[len(stack)-1]
			if len(edges[top]) == 0 {
				stack, finished = stack[:len(stack)-1], append(finished, top)
				continue
			}
			next := edges[top][0]
			if edges[top] = edges[top][1:]; !seen[next] {
				seen[next], stack = true, append(stack, next)
			}
		}
		return finished
	}
	var order []int
	seen := make([]bool, nodes)
	for node := range nodes {
		if !seen[node] {
			order = search(node, callees, seen, order)
		}
	}
	clear(seen)
	component = make([]int, nodes)
	for _, node := range slices.Backward(order) {
		if !seen[node] {
			members := search(node, callers, seen, nil)
			for _, member := range members {
				component[member] = len(sizes)
			}
			sizes = append(sizes, len(members))
		}
	}
	return component, sizes
}
