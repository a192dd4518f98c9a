package profile

import "slices"

// components are the strongly connected components of a call graph. Each is a cycle, or a function that is in none.
type components struct {
	of    []int // the component of each node
	sizes []int // of each component
}

// isInCycle is false for a function that calls only itself again.
func (c components) isInCycle(node int) bool { return c.sizes[c.of[node]] > 1 }

// isRecursive reports whether an arc stays within one function or one cycle.
func (c components) isRecursive(a arc) bool { return c.of[a.caller] == c.of[a.callee] }

// components uses Kosaraju's algorithm.
func (g *Graph) components() components {
	forward := newSearch(len(g.nodes))
	backward := newSearch(len(g.nodes))
	for _, c := range g.calls {
		forward.edges[c.caller] = append(forward.edges[c.caller], c.callee)
		backward.edges[c.callee] = append(backward.edges[c.callee], c.caller)
	}
	var order []int
	for node := range g.nodes {
		order = append(order, forward.visit(node)...)
	}
	found := components{of: make([]int, len(g.nodes))}
	for _, node := range slices.Backward(order) {
		members := backward.visit(node)
		if len(members) == 0 {
			continue
		}
		for _, member := range members {
			found.of[member] = len(found.sizes)
		}
		found.sizes = append(found.sizes, len(members))
	}
	return found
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
