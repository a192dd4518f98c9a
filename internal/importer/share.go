package importer

import (
	"fmt"

	"example.com/metricc.git/internal/syntax"
)

// worthNaming is the size from which a part that comes twice gets a name of its own.
const worthNaming = 12

// nameSharedParts undoes inlining. A part that is a metric's whole formula, or
// its fraction, is printed as that metric, and other large parts that come
// more than once become hidden metrics.
func (d *draft) nameSharedParts() {
	d.stands = map[*syntax.Node]*syntax.Node{}
	size, users, measures := map[*syntax.Node]int{}, map[*syntax.Node]int{}, map[*syntax.Node]bool{}
	var order []*syntax.Node
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		if users[n]++; users[n] > 1 {
			return
		}
		measures[n] = n.Op == syntax.Name && d.defs[n.Pos].kind == eventDef
		for _, arg := range n.Args {
			visit(arg)
			measures[n] = measures[n] || measures[arg]
		}
		order = append(order, n)
	}
	nameable := func(n *syntax.Node) bool {
		return n.Args != nil && measures[n] && d.stands[n] == nil && !d.isCondition(n)
	}
	for _, m := range d.metrics {
		if m.fault != nil {
			continue
		}
		if visit(m.expr); nameable(m.expr) {
			d.stands[m.expr] = d.ref(m)
		}
	}
	for _, m := range d.metrics {
		if m.fault == nil && d.stands[m.expr] == d.ref(m) && m.expr.Op == syntax.Mul && m.expr.Args[0] == d.number(100) && nameable(m.expr.Args[1]) {
			d.stands[m.expr.Args[1]] = d.node(syntax.Div, d.ref(m), d.number(100))
		}
	}
	const longest = 2000 // keeps any formula within a catalog's limits
	helpers := 0
	for _, n := range order {
		for _, arg := range n.Args {
			size[n] += size[arg]
		}
		if size[n]++; nameable(n) && (users[n] > 1 && size[n] >= worthNaming || size[n] > longest) {
			helpers++
			helper := d.metric("", fmt.Sprint("shared_", helpers))
			helper.expr, helper.hidden, d.stands[n] = n, true, d.ref(helper)
		}
		if d.stands[n] != nil {
			size[n] = 1
		}
	}
}
