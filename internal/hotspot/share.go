package hotspot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/syntax"
)

// wholeName is what a note calls the divisor of a share.
const wholeName = "whole_profile"

// A Share says how to define share_pct.
type Share struct {
	Cost     string           // the count to take a share of
	Totals   []*counts.Sample // the whole profile, for each privilege level and kind of core
	Profiles []source.Profile // that the totals are of
	Show     bool             // if not, it is only there for gates and for the order
}

var netChangeNote = catalog.Note{
	Code: note.Negative,
	Message: "some costs are negative, as in a difference of two profiles, so this is a share of the net change, " +
		"and may be below 0 or above 100",
}

// AddShare defines share_pct. It does nothing if the catalog has a metric of that name, or the total has no value.
func AddShare(s *selection.Selection, share Share) error {
	cost, err := s.Describe(share.Cost)
	if err != nil || !cost.Additive {
		return err
	}
	if s.Knows(analysis.ShareMetric) {
		return nil
	}
	wholes, err := wholesOf(s, share)
	if err != nil || wholes == nil {
		return err
	}
	// The formula divides by the largest whole, and the correction rescales the rows of the others.
	base := slices.MaxFunc(wholes, func(a, b whole) int {
		return cmp.Compare(math.Abs(a.cost.Value), math.Abs(b.cost.Value))
	})
	notes, err := notesOnShare(s, share)
	if err != nil {
		return err
	}
	defineShare(s, cost.Name, base)
	s.Correct(shareCorrection(s, wholes, base, notes))
	if !share.Show {
		return nil
	}
	if err := s.Show(analysis.ShareMetric); err != nil {
		return err
	}
	shown := &s.Shown[len(s.Shown)-1]
	shown.Title = "Share of all " + cmp.Or(cost.Title, cost.Name)
	shown.Groups = cost.Groups
	return nil
}

// notesOnShare returns netChangeNote if some function has a negative cost. That changes
// the whole, so the note holds for the share of every row, even of one whose own cost is positive.
func notesOnShare(s *selection.Selection, share Share) ([]catalog.Note, error) {
	for _, p := range share.Profiles {
		decreases := p.Decreases()
		if decreases == nil {
			continue
		}
		for _, sample := range p.Samples(nil, decreases) {
			cost, err := s.Result(share.Cost, &sample)
			if err != nil {
				return nil, err
			}
			if note.Has(cost.Notes, note.Negative) {
				return []catalog.Note{netChangeNote}, nil
			}
		}
	}
	return nil, nil
}

// defineShare defines share_pct as a cost over base, which must be the largest whole.
func defineShare(s *selection.Selection, cost string, base whole) {
	divisor := string(number.Append(nil, base.cost.Value))
	if base.cost.Value == 0 { // the note on a zero divisor needs a name to give
		s.Define(catalog.Formula{Name: wholeName, Expr: divisor})
		divisor = wholeName
	}
	// Let the divisor inherit the cost's gap: the whole of a cut-off profile is a lower bound too, so
	// a share may be off either way. No cost is larger than the whole, so this changes no value.
	if base.total.Gaps != nil {
		divisor = fmt.Sprintf("max(%s, %s)", divisor, syntax.Quote(cost))
	}
	formula := fmt.Sprintf("100 * %s / (%s)", syntax.Quote(cost), divisor)
	s.Define(catalog.Formula{Name: analysis.ShareMetric, Expr: formula, Unit: "%"})
}

// A whole is the cost of all functions, in one privilege level and kind of core.
type whole struct {
	total *counts.Sample
	cost  catalog.Result
}

// wholesOf leaves out the totals for which the cost has no value.
func wholesOf(s *selection.Selection, share Share) ([]whole, error) {
	var wholes []whole
	for _, total := range share.Totals {
		cost, err := s.Result(share.Cost, total)
		if err != nil {
			return nil, err
		}
		if !math.IsNaN(cost.Value) {
			wholes = append(wholes, whole{total: total, cost: cost})
		}
	}
	return wholes, nil
}

func (w whole) includes(sample *counts.Sample) bool {
	sameScope := w.total.Label(label.Scope) == sample.Label(label.Scope)
	return sameScope && w.total.Label(label.PMU) == sample.Label(label.PMU)
}

// shareCorrection mends what the formula of share_pct cannot know, as it divides by base as by a constant.
// Each share that has a value gets the notes.
func shareCorrection(s *selection.Selection, wholes []whole, base whole, notes []catalog.Note) selection.Correction {
	return func(sample *counts.Sample, results []catalog.Result) {
		at := slices.Index(s.Computed(), analysis.ShareMetric)
		own := slices.IndexFunc(wholes, func(w whole) bool { return w.includes(sample) })
		if at < 0 || own < 0 || results[at].Status != catalog.OK {
			return
		}
		share := &results[at]
		cost := wholes[own].cost
		if cost.Value == 0 {
			*share = catalog.Result{
				Value:    math.NaN(),
				Status:   catalog.Undefined,
				Coverage: share.Coverage,
				Notes:    []catalog.Note{{Code: note.ZeroDivisor, Message: "the divisor " + wholeName + " is zero"}},
			}
			return
		}
		share.Notes = append(slices.Clip(share.Notes), notes...)
		rescale := base.cost.Value / cost.Value
		share.Value *= rescale
		share.StdErr = shareError(share.Value/100, share.StdErr*rescale, 100*cost.StdErr/cost.Value)
	}
}

// shareError returns the standard error of a share, which is a fraction. The errors of the part and of the whole
// are in percent of the whole, as the result is. The part's samples are among the whole's, so it is the
// part and the rest that are independent. For equal periods, this is the error of a binomial proportion.
func shareError(share, ofPart, ofWhole float64) float64 {
	ofRest := math.Sqrt(max(0, ofWhole*ofWhole-ofPart*ofPart))
	stdErr := math.Hypot((1-share)*ofPart, share*ofRest)
	const roundingNoise = 1e-6 // of the whole's error, which the subtraction leaves if the part is the whole
	if stdErr < roundingNoise*math.Abs(ofWhole) {
		return 0
	}
	return stdErr
}
