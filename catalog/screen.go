package catalog

import (
	"math"
	"slices"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/screen"
)

// Program embeds a screenHandle, under a name that is not exported.
type screenHandle = screen.Handle

// screenPlan lists all that the statuses, the notes and the violations of a report depend on, for
// a reading that has only counts. Whatever ReportInto looks at in such a reading must have a test here.
func (r *reporter) screenPlan() *screen.Plan {
	plan := &screen.Plan{
		Code:    r.code,
		Columns: len(r.binder.Columns.Names),
		Slots:   r.watchedSlots.end,
		Outputs: len(r.outputs),
	}
	for _, n := range r.graph.Nodes {
		if n.Op == graph.Input {
			plan.Read = append(plan.Read, int(n.Index))
		}
	}
	for _, column := range r.read {
		plan.Counts = append(plan.Counts, screen.Test{Index: column, Low: 0, High: math.Nextafter(likelyWrap, 0)})
	}
	// Only NaN is outside the interval between the infinities.
	for i, output := range r.outputs {
		if !output.Never {
			plan.Values = append(plan.Values, screen.Test{Index: i, Low: math.Inf(-1), High: math.Inf(1)})
		}
	}
	// The interval from 0 to 0 tells apart a negative value, zero, a positive value and NaN.
	for slot := r.watchedSlots.start; slot < r.watchedSlots.end; slot++ {
		plan.Watched = append(plan.Watched, screen.Test{Index: slot, Low: 0, High: 0})
	}
	for _, origin := range r.sites {
		if origin.op == graph.Pow {
			base, _ := slices.BinarySearch(r.watched, origin.args[0])
			plan.Bases = append(plan.Bases, r.watchedSlots.start+base)
		}
	}
	for i, check := range r.ranged {
		plan.Ranges = append(plan.Ranges, screen.Test{Index: r.rangedSlots.start + i, Low: check.low, High: check.high})
	}
	for i := range r.invariantChecks {
		check := &r.invariantChecks[i]
		invariant := screen.Invariant{Left: check.leftSlot, Right: check.rightSlot, IsBroken: check.isBroken}
		plan.Invariants = append(plan.Invariants, invariant)
	}
	return plan
}
