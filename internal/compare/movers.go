package compare

import (
	"cmp"
	"slices"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/hotspot"
	"example.com/metricc.git/internal/label"
)

// maxMovers is how many functions are named under a regression.
const maxMovers = 5

// isProfileAsOneRow reports whether the files are profiles in a folder, which stand for one benchmark.
func (f *filePair) isProfileAsOneRow() bool {
	return f.isInFolder() && f.isProfile() && len(f.spec.Source.By) == 0 && f.hasTotal()
}

// hasFunctionRows reports whether the rows are the parts of two profiles.
func (f *filePair) hasFunctionRows() bool {
	return f.isProfile() && !f.isProfileAsOneRow() && f.hasTotal()
}

// reduceToTotal makes the total the only match. Of the functions it keeps those that moved most.
func (f *filePair) reduceToTotal(total match) error {
	if total.presence() == analysis.Both {
		var err error
		total.movers, err = f.findMovers(&total)
		if err != nil {
			return err
		}
	}
	f.matches = []match{total}
	return nil
}

func (f *filePair) findMovers(total *match) ([]analysis.Mover, error) {
	whole, err := f.compare(total)
	if err != nil {
		return nil, err
	}
	// The functions' changes add up to that of the total only in a count.
	metric := whole.Leading[0]
	if !f.metrics[metric].Additive {
		metric = slices.Index(f.selection.Computed(), hotspot.ShownCost(f.selection))
	}
	if metric < 0 {
		return nil, nil
	}
	var movers []analysis.Mover
	for i := range f.matches {
		pair, err := f.compare(&f.matches[i])
		if err != nil {
			return nil, err
		}
		mover := analysis.Mover{
			Function: label.Value(pair.Labels, label.Function),
			Presence: pair.Presence,
			Metric:   metric,
			Change:   pair.Changes[metric],
		}
		if mover.Change.AbsoluteSize() > 0 && mover.Change.Verdict != analysis.Noise {
			movers = append(movers, mover)
			slices.SortStableFunc(movers, largestFirst)
			movers = movers[:min(len(movers), maxMovers)]
		}
	}
	return movers, nil
}

func largestFirst(a, b analysis.Mover) int {
	return cmp.Compare(b.Change.AbsoluteSize(), a.Change.AbsoluteSize())
}
