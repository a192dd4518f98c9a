package compare

import (
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/compare/verdict"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/selection"
)

const secondUnit = "second"

// These names are those of the catalog common.
var (
	// runTimes say how long a whole run took, the most important first.
	runTimes = []string{eventname.WallTime, eventname.CPUTime}
	// shownCosts are compared even if the user does not ask for them.
	shownCosts = slices.Concat(runTimes, []string{eventname.CycleCount, eventname.InstructionCount})
	// otherCosts are the further counts of which less is better. So are all counts of misses.
	otherCosts = []string{
		"task-clock", "cpu-clock", "user_time", "system_time", "ref_cycles", "ref-cycles",
		"page-faults", "minor-faults", "major-faults", "context-switches", "cpu-migrations",
	}
)

// showCosts adds the times, cycles and instructions of a run, unless the user chose the metrics. It
// returns how many it added. They come last, so that the columns of a CSV keep their places.
func (f *filePair) showCosts() (int, error) {
	if f.selection.Chosen || f.isProfile() || f.isSuite() {
		return 0, nil
	}
	before := len(f.selection.Shown)
	for _, name := range shownCosts {
		metric, err := f.selection.Describe(name)
		isKnown := err == nil // a catalog of the user's need not have the name
		if !isKnown || metric.Missing != nil {
			continue
		}
		if err := f.selection.Show(name); err != nil {
			return 0, err
		}
		last := &f.selection.Shown[len(f.selection.Shown)-1]
		if last.Name == eventname.CPUTime && last.Title == "" {
			last.Title = "CPU time"
		}
	}
	return len(f.selection.Shown) - before, nil
}

// isPlainCost reports whether a metric is a count of which less is better, although no catalog says so.
// The totals of a benchmark are not, since they grow with the number of its operations.
func (f *filePair) isPlainCost(program *selection.Program, metric *catalog.Metric) bool {
	if !metric.Additive || f.isSuite() {
		return false
	}
	kind := stepsOf(program, metric.Name)[0].Kind
	if kind != model.Event.String() && kind != model.Counter.String() {
		return false
	}
	isNamedCost := slices.Contains(shownCosts, metric.Name) || slices.Contains(otherCosts, metric.Name)
	return f.isProfile() || isNamedCost || strings.HasSuffix(metric.Name, "misses")
}

// needTimes finds the time, such as the CPU time, that each shown cost per second is divided by.
// It adds those times to the metrics that are computed.
func (f *filePair) needTimes() error {
	f.times = map[int]int{}
	for i, metric := range f.selection.Shown {
		if metric.Better != verdict.LowerIsBetter || !strings.HasSuffix(metric.Unit, "/"+secondUnit) {
			continue
		}
		time, err := f.timeDivisorOf(metric.Name)
		if err != nil {
			return err
		}
		if time == "" {
			continue
		}
		f.times[i], err = f.selection.Need(time)
		if err != nil {
			return err
		}
	}
	return nil
}

// timeDivisorOf returns the first count of seconds in the formula of a rate, or "".
func (f *filePair) timeDivisorOf(rate string) (string, error) {
	program, err := f.selection.Catalog.Compile(f.selection.Lists[0], &catalog.Options{
		Metrics:  []string{rate},
		Formulas: f.spec.Select.Formulas,
		Params:   f.selection.Params(),
	})
	if err != nil {
		return "", err
	}
	steps, err := program.Explain(rate, nil)
	for _, step := range steps {
		if step.Unit == secondUnit && step.Additive {
			return step.Name, nil
		}
	}
	return "", err
}

// withdrawRateVerdicts calls a rate only changed if it moved just because the run got shorter or longer.
func (f *filePair) withdrawRateVerdicts(changes []analysis.Change) {
	for rate, time := range f.times {
		change := &changes[rate]
		hasDirection := change.Verdict == analysis.Worse || change.Verdict == analysis.Better
		if hasDirection && followsTime(change, &changes[time], f.spec.Tolerance) {
			change.Verdict = analysis.Changed
		}
	}
}

// followsTime reports whether a rate moved because its time did, and not because its count moved that way too.
func followsTime(rate, time *analysis.Change, tolerance float64) bool {
	// A count such as page faults varies a little between runs of one program.
	const jitterPercent = 2
	rateGrowth := rate.New.Value / rate.Old.Value
	timeGrowth := time.New.Value / time.Old.Value
	countGrowth := rateGrowth * timeGrowth
	// These two are positive if they pushed the rate the way that it went, and NaN without a value.
	direction := math.Copysign(1, rateGrowth-1)
	byCount := direction * math.Log(countGrowth)
	byTime := -direction * math.Log(timeGrowth)
	return byTime > 0 && byCount < byTime && byCount <= math.Log1p(max(tolerance, jitterPercent)/100)
}
