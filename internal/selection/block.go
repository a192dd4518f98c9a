package selection

import (
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/screen"
)

// A Block is samples that were evaluated together, by columns. It has their values, but no reports.
type Block struct {
	screen  *screen.Screen
	program *Program // that screen is for
	shown   int
	rows    [][]float64
}

// EvaluateBlock evaluates some of the first samples by columns. It takes only those that have the program of
// the sample that [Evaluator.Evaluate] took last, and nothing but counts. It returns nil if too few are like that.
// The block is valid until the next call.
func (e *Evaluator) EvaluateBlock(samples []counts.Sample) *Block {
	if e.wasTotal || e.countAlike(samples, screen.MinRows) < screen.MinRows {
		return nil
	}
	b := &e.block
	if b.program != e.program {
		b.program = e.program
		b.screen = screen.New(screen.PlanOf(e.program.Program))
		b.shown = len(e.selection.Shown)
	}
	b.rows = b.rows[:0]
	for i := range e.countAlike(samples, b.screen.Rows()) {
		b.rows = append(b.rows, samples[i].Counts)
	}
	b.screen.Evaluate(b.rows)
	return b
}

// countAlike returns how many of the first samples a block can take, up to most.
func (e *Evaluator) countAlike(samples []counts.Sample, most int) int {
	samples = samples[:min(len(samples), most)]
	for i := range samples {
		if !hasOnlyCounts(&samples[i]) || !e.hasProgramFor(&samples[i]) {
			return i
		}
	}
	return len(samples)
}

func hasOnlyCounts(s *counts.Sample) bool {
	isExact := s.Coverage == nil && s.StdErr == nil && s.Samples == nil
	return isExact && s.Gaps == nil && len(s.Notes) == 0 && !s.IsTotal
}

func (e *Evaluator) hasProgramFor(sample *counts.Sample) bool {
	return e.program != nil && list.Same(e.events, sample.Events) && e.selection.hasSameParams(e.labels, sample.Labels)
}

// Len returns how many samples the block has.
func (b *Block) Len() int { return len(b.rows) }

// Values returns the shown values of a sample, with NaN for no value. They are valid until the next call.
func (b *Block) Values(sample int) []float64 { return b.screen.Values(sample)[:b.shown] }

// IsFamiliar reports whether the row of a sample would have no note, broken invariant or metric with a value
// that an earlier row lacked. The caller must take each sample for which it is false to [Evaluator.Evaluate].
func (b *Block) IsFamiliar(sample int) bool { return b.screen.IsFamiliar(sample) }
