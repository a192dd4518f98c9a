package analysis

// Sides returns the old and the new side of a pair as rows, which share its memory.
func (p *Pair) Sides() (before, after *Row) {
	before = p.side(OldSide)
	after = p.side(NewSide)
	if p.Bases != nil {
		before.Bases = p.Bases.Old
		after.Bases = p.Bases.New
	}
	return before, after
}

func (p *Pair) side(name string) *Row {
	row := &Row{Labels: p.Labels, Unbound: make([]bool, len(p.Changes))}
	hasRepeats := false
	for i := range p.Changes {
		side := p.Changes[i].Side(name)
		row.Results = append(row.Results, side.Result)
		row.Spreads = append(row.Spreads, side.Spread)
		hasRepeats = hasRepeats || side.Runs > 1
	}
	if !hasRepeats {
		row.Spreads = nil
	}
	for _, violation := range p.Violations {
		if violation.Side == name {
			row.Violations = append(row.Violations, violation.Violation)
		}
	}
	return row
}
