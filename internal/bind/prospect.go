package bind

import (
	"slices"

	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
)

// A Prospect tells which definitions some columns might give, if the params had the most favourable
// values. It builds no graph, so it is much quicker than a Binder. It may include too many, but never too few.
type Prospect struct {
	columns  *Columns
	included map[*model.Def]bool // the answers so far
}

// NewProspect returns the prospect of some columns.
func NewProspect(columns *Columns) *Prospect {
	return &Prospect{columns: columns, included: map[*model.Def]bool{}}
}

// Includes reports whether def might have a value.
func (p *Prospect) Includes(def *model.Def) bool {
	_, hasColumn := p.columns.byDef[def]
	if hasColumn || !def.Kind.IsMeasured() {
		return true
	}
	if len(def.Alternatives) == 0 {
		return false
	}
	included, isKnown := p.included[def]
	if !isKnown {
		included = slices.ContainsFunc(def.Alternatives, func(a model.Alternative) bool {
			return p.mayHaveValue(a.Formula, a.Formula.Root)
		})
		p.included[def] = included
	}
	return included
}

func (p *Prospect) mayHaveValue(f *model.Formula, n *syntax.Node) bool {
	may := func(operand *syntax.Node) bool { return p.mayHaveValue(f, operand) }
	switch n.Op {
	case syntax.Name:
		return p.Includes(f.Refs[n.Name])
	case syntax.Optional:
		return true
	case syntax.And, syntax.Or:
		return may(n.Args[0]) || may(n.Args[1])
	case syntax.Cond:
		condition, then, otherwise := n.Args[0], n.Args[1], n.Args[2]
		return may(condition) && (may(then) || may(otherwise))
	}
	for _, operand := range n.Args {
		if !may(operand) {
			return false
		}
	}
	return true
}
