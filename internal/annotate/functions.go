package annotate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/profile"
)

const (
	// leastShare is what matters: of the profile for a function, and of its function for a line.
	leastShare = 0.01
)

// A weighed is a cost, with its size in the metric that ranks.
type weighed struct {
	cost   profile.Cost
	weight float64 // never negative
}

// A function is one that has a cost, with its lines.
type function struct {
	profile.Function
	weighed
	files    []*linesInFile // its own first, and then the most expensive
	unplaced profile.Cost   // of its code without a line
}

// A linesInFile has the lines of one function in one source file.
type linesInFile struct {
	path   string
	weight float64
	lines  map[int64]weighed
}

// functions returns those that have a cost, the most expensive first.
func (a *annotator) functions() ([]*function, error) {
	total := a.profile.Total()
	whole, _, err := a.weigh(profile.FrameCost{Self: total, Inclusive: total})
	if err != nil {
		return nil, err
	}
	a.wholeWeight = whole.weight
	var functions []*function
	byName := map[profile.Function]*function{}
	for _, each := range a.profile.Functions() {
		w, hasCost, err := a.weigh(each)
		if err != nil {
			return nil, err
		}
		if hasCost {
			byName[each.Function] = &function{Function: each.Function, weighed: w}
			functions = append(functions, byName[each.Function])
		}
	}
	for _, line := range a.profile.Lines() {
		w, hasCost, err := a.weigh(line)
		if err != nil {
			return nil, err
		}
		f := byName[line.Function]
		if hasCost && f != nil {
			f.addLine(line.Frame, w)
		}
	}
	for _, f := range functions {
		f.sortFiles()
	}
	slices.SortStableFunc(functions, func(a, b *function) int { return cmp.Compare(b.weight, a.weight) })
	return functions, nil
}

// weigh takes the self or the inclusive cost. hasCost is false if that is 0 in every count that is shown.
func (a *annotator) weigh(frame profile.FrameCost) (w weighed, hasCost bool, err error) {
	w.cost = frame.Self
	if a.Source.Inclusive {
		w.cost = frame.Inclusive
	}
	samples := a.profile.Samples(nil, w.cost)
	for i := range samples {
		row, err := a.evaluator.Evaluate(&samples[i])
		if err != nil {
			return weighed{}, false, err
		}
		w.weight += size(a.evaluator.Results()[a.costIndex])
		for metric, result := range row.Results {
			isCount := a.selection.Shown[metric].Additive
			if isCount && size(result) > 0 {
				hasCost = true
			}
		}
	}
	return w, hasCost || w.weight > 0, nil
}

// size is 0 for a result without a value. The difference of two profiles has negative costs.
func size(result catalog.Result) float64 {
	if result.Status != catalog.OK {
		return 0
	}
	return math.Abs(result.Value)
}

func (f *function) addLine(at profile.Frame, w weighed) {
	if at.File == "" || at.Line <= 0 {
		f.unplaced.Add(w.cost)
		return
	}
	index := slices.IndexFunc(f.files, func(known *linesInFile) bool { return known.path == at.File })
	if index < 0 {
		index = len(f.files)
		f.files = append(f.files, &linesInFile{path: at.File, lines: map[int64]weighed{}})
	}
	f.files[index].lines[at.Line] = w
	f.files[index].weight += w.weight
}

func (f *function) sortFiles() {
	rank := func(candidate *linesInFile) float64 {
		if candidate.path == f.File {
			return math.Inf(1)
		}
		return candidate.weight
	}
	slices.SortStableFunc(f.files, func(a, b *linesInFile) int { return cmp.Compare(rank(b), rank(a)) })
}

// hottest returns the first functions. If no leading one has a source line, it adds the first one that has.
func (a *annotator) hottest(all []*function) []*function {
	if a.Top == 0 {
		return all
	}
	if a.Top != Leading {
		return all[:min(a.Top, len(all))]
	}
	var shown []*function
	for _, f := range all[:min(MostLeading, len(all))] {
		if f.weight >= leastShare*a.wholeWeight {
			shown = append(shown, f)
		}
	}
	firstWithLines := slices.IndexFunc(all, func(f *function) bool { return f.files != nil })
	if firstWithLines >= len(shown) {
		return append(shown, all[firstWithLines])
	}
	return shown
}

// isHot reports whether a line that has a cost is shown for its own sake.
func (a *annotator) isHot(f *function, line weighed) bool {
	return !a.Brief || a.Function != "" || line.weight >= leastShare*f.weight
}

// remarkOnFunctions says which of them lack debug information, and which have too few samples.
func (a *annotator) remarkOnFunctions(shown []*function) {
	var unplaced, sparse []string
	for _, f := range shown {
		name := f.ShownName()
		if f.unplaced != nil {
			unplaced = append(unplaced, name)
		}
		if a.hasFewSamples(f.cost) {
			sparse = append(sparse, name)
		}
	}
	if unplaced != nil {
		a.Source.Remark(fmt.Sprintf("some cost has no source line, in %s: %s", phrase.List(unplaced), debugRemedy))
	}
	if sparse != nil {
		a.Source.Remark(fmt.Sprintf("%s fell in %s, which is too few to compare lines; "+
			"record for longer, or at a higher frequency", note.TooFewSamples(), phrase.List(sparse)))
	}
}

// hasFewSamples is false unless the profile says how many samples are behind a cost.
func (a *annotator) hasFewSamples(cost profile.Cost) bool {
	behind := a.profile.Read(cost).Samples
	return behind != nil && !slices.ContainsFunc(behind, note.EnoughSamples)
}
