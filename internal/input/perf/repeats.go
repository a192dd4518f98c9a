package perf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/note"
)

const (
	clockRounding = 5e-6 // seconds; perf prints its clocks in milliseconds with two decimals

	// fineRounding is the share of a standard error that rounding must stay below, for agreement to count.
	// A last run is then seldom near enough to the mean to pass for it.
	fineRounding = 0.05
	// manyRuns stands for an unknown number of runs where a limit must hold for any that is likely.
	manyRuns = 30
	// clockSlip is the share by which task-clock may differ from the time for which it was counted, in one run.
	clockSlip = 1e-3
)

const maybeLastRunMessage = "the output of perf stat -r does not show whether this is the mean, " +
	"or the last run's count as perf 6.1 prints it, whose error is larger"

// repeats works out what the counts of one perf stat -r are.
//
// Most versions print the mean and its standard error. Some, such as 6.1, print the count of the
// last run beside the error of the mean. They still divide by means in their metrics, so
// a metric that disagrees with the counts gives them away, and shows what the mean was.
type repeats struct {
	runs int       // from the banner, or 0
	rows []heldRow // those that count the whole run, in no one place
}

// A finding is what the counts of a repeated run are.
type finding int

const (
	eitherOne finding = iota
	theMean
	theLastRun
)

// An estimate is the mean of an event, worked out from a metric that divides by it.
type estimate struct {
	of       *heldRow
	mean     float64
	rounding float64 // by how much the printed digits may put mean off
}

func (p *repeats) observe(r *heldRow) {
	if r.row.place.Name == "" && r.row.cgroup == "" {
		p.rows = append(p.rows, *r)
	}
}

// apply gives the records of the run their number of runs, and allows for counts that are not means.
// hasFooter says that the elapsed time is from the footer, which always has the mean.
func (p *repeats) apply(records []record.Record, hasFooter bool, ctx *record.Context) {
	estimates := p.estimates()
	found := p.judge(estimates)
	for i := range records {
		r := &records[i]
		r.Runs = p.runs
		for column, stdErr := range r.StdErr {
			isMean := found == theMean || hasFooter && r.Events[column] == eventname.WallTime
			switch {
			case stdErr == 0 || isMean:
			case found == eitherOne:
				doubt := note.OnColumn{Column: column, Code: note.MaybeLastRun, Message: maybeLastRunMessage}
				r.Notes = append(r.Notes, doubt)
			default:
				p.correct(r, column, estimates)
			}
		}
	}
	if found == theLastRun {
		p.warn(ctx)
	}
}

// correct puts the mean in place of a last run's count if it is known well, and otherwise gives the count its error.
func (p *repeats) correct(r *record.Record, column int, estimates []estimate) {
	const usableRounding = 0.5 // of the standard error
	for _, e := range estimates {
		// Other means are left alone, as one of them beside a last run's count would spoil ratios such as IPC.
		isKnown := isClock(e.of.event) && e.rounding <= usableRounding*r.StdErr[column]
		if isKnown && e.of.event == r.Events[column] {
			r.Counts[column] = math.Round(e.mean*nanosecondsPerSecond) / nanosecondsPerSecond
			r.StdErr[column] = math.Hypot(r.StdErr[column], e.rounding)
			return
		}
	}
	r.StdErr[column] *= record.OneRunFactor(p.runs)
}

func (p *repeats) warn(ctx *record.Context) {
	const fault = "this perf printed the counts of the last run of -r and not their means, as perf 6.1 does; " +
		"the mean CPU time is taken from its rates if they allow it, and the other errors are made %.1f times larger"
	if p.runs > 0 {
		ctx.Warn(fault, record.OneRunFactor(p.runs))
		return
	}
	ctx.Warn(fault+", which is a guess, as only perf's text has the number of runs", record.OneRunFactor(p.runs))
}

func (p *repeats) judge(estimates []estimate) finding {
	runs := p.runs
	if runs == 0 {
		runs = manyRuns
	}
	found := eitherOne
	for _, e := range estimates {
		stdErr := e.of.cell.StdErr
		rounding := e.rounding + countRounding(e.of)
		distance := math.Abs(e.mean - e.of.cell.Count)
		// None of n runs is more than n-1 standard errors from their mean. The error itself has only two decimals.
		farthest := float64(runs-1)*(stdErr+e.of.cell.Count*0.005/100) + rounding
		switch {
		case distance > farthest: // the metric is from other counts
		case distance > rounding:
			return theLastRun
		case rounding <= fineRounding*stdErr:
			found = theMean
		}
	}
	if slices.ContainsFunc(p.rows, differsFromRunTime) {
		return theMean
	}
	return found
}

// differsFromRunTime reports whether the row is task-clock, and is not the time for which it
// was counted. That time is the last run's, so the count must be the mean.
func differsFromRunTime(r heldRow) bool {
	nanoseconds, hasRunTime := decimal(r.row.runTime)
	if !hasRunTime || eventname.Split(r.event).Event != "task-clock" {
		return false
	}
	distance := math.Abs(nanoseconds/nanosecondsPerSecond - r.cell.Count)
	return distance > clockRounding+clockSlip*r.cell.Count && distance <= manyRuns*r.cell.StdErr
}

// estimates returns what the metrics say of the events that have an error, the most precise first.
func (p *repeats) estimates() []estimate {
	const mostRows = 1000 // each is compared with all the others
	if len(p.rows) > mostRows || !slices.ContainsFunc(p.rows, func(r heldRow) bool { return r.cell.StdErr > 0 }) {
		return nil
	}
	var estimates []estimate
	for i := range p.rows {
		r := &p.rows[i]
		divisor, scale := p.divisorOf(r)
		value, rounding, ok := r.row.metric.parse()
		if divisor == nil || divisor.cell.StdErr == 0 || !ok || value <= rounding || !(r.cell.Count > 0) {
			continue
		}
		mean := r.cell.Count / (value * scale)
		share := rounding/(value-rounding) + countRounding(r)/r.cell.Count
		estimates = append(estimates, estimate{of: divisor, mean: mean, rounding: mean * share})
	}
	slices.SortStableFunc(estimates, func(a, b estimate) int {
		return cmp.Compare(a.rounding/a.mean, b.rounding/b.mean)
	})
	return estimates
}

// countRounding returns by how much perf may have rounded a count that is a mean.
func countRounding(r *heldRow) float64 {
	switch {
	case isClock(r.event):
		return clockRounding
	case eventname.IsRunTime(eventname.Split(r.event).Event):
		return 1 / nanosecondsPerSecond
	}
	return 1
}

// divisorOf returns the row that the metric of r divides by, and what a metric of 1 stands for.
// The row is nil if the metric is not known, or if several rows could be meant.
func (p *repeats) divisorOf(r *heldRow) (divisor *heldRow, scale float64) {
	if r.row.unit != "" { // a rate of a time or an energy is in another unit than its count
		return nil, 0
	}
	switch strings.Join(strings.Fields(r.row.metric.label), " ") {
	case "/sec", "faults/sec page_faults_per_second":
		return p.only(isClock), 1
	case "K/sec":
		return p.only(isClock), 1e3
	case "M/sec":
		return p.only(isClock), 1e6
	case "G/sec", "GHz":
		return p.only(isClock), 1e9
	case "insn per cycle":
		return p.only(isNamed("cycles", "cpu-cycles")), 1
	case "of all branches":
		return p.only(isNamed("branches", "branch-instructions")), 0.01
	}
	return nil, 0
}

func isNamed(names ...string) func(event string) bool {
	return func(event string) bool { return slices.Contains(names, eventname.Split(event).Event) }
}

// only returns the row whose event matches, or nil unless there is exactly one.
func (p *repeats) only(matches func(event string) bool) *heldRow {
	var found *heldRow
	for i := range p.rows {
		if !matches(p.rows[i].event) {
			continue
		}
		if found != nil {
			return nil
		}
		found = &p.rows[i]
	}
	return found
}
