package job

import "example.com/metricc.git/internal/stacks"

// Stacks returns what the spec asks of a format that has call stacks in place of rows.
func (s *Spec) Stacks() *stacks.Spec {
	return &stacks.Spec{Source: s.Source, Select: s.Select, Order: s.Order, FailIf: s.FailIf}
}
