package catalog

import (
	"math"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/note"
)

var fewSamplesNote = Note{
	Code: note.FewSamples,
	Message: "the ratio would rest on " + note.TooFewSamples() + " of an event; " +
		"record for longer, or at a higher frequency",
}

// A support says how many samples of a profile a node of the graph rests on.
type support struct {
	isSampled   bool // it depends on a sampled count
	samples     float64
	isWeakRatio bool // it is, or depends on, a ratio of too few samples
}

// dropWeakRatios takes the value from each result that rests on a ratio of too few samples.
// A count keeps its value however few they are, since its standard error says as much.
func (r *reporter) dropWeakRatios(dst *Report, samples []float64) {
	s := dst.scratch
	r.prepare(s)
	if len(s.supports) != len(r.nodes) {
		s.supports = make([]support, len(r.nodes))
	}
	for _, id := range r.live {
		s.supports[id] = s.supportOf(&r.graph.Nodes[id], samples)
	}
	for i, output := range r.outputs {
		result := &dst.Results[i]
		if result.Status == Missing || !s.supports[output.Node].isWeakRatio {
			continue
		}
		// The notes on a value are dropped with the value. Notes that say why there is no value are kept.
		var reasons []Note
		if result.Status != OK {
			reasons = result.Notes
		}
		notes := s.withNotes(reasons, fewSamplesNote)
		*result = Result{Value: math.NaN(), Status: Undefined, Coverage: result.Coverage, Notes: notes}
	}
}

// supportOf takes the supports of the node's operands to be known. A sum rests on
// the samples of all its terms, and anything else on those of its weakest operand.
func (s *scratch) supportOf(n *graph.Node, samples []float64) support {
	if n.Op == graph.Input {
		return support{isSampled: !math.IsNaN(samples[n.Index]), samples: samples[n.Index]}
	}
	operands := n.Deciders(s.values, &s.deciders)
	var joined support
	for i, id := range operands {
		operand := s.supports[id]
		joined.isWeakRatio = joined.isWeakRatio || operand.isWeakRatio
		isCondition := n.Op == graph.Select && i == 0
		if !operand.isSampled || isCondition {
			continue
		}
		switch {
		case !joined.isSampled:
			joined.isSampled = true
			joined.samples = operand.samples
		case n.Op == graph.Add || n.Op == graph.Sub:
			joined.samples += operand.samples
		default:
			joined.samples = min(joined.samples, operand.samples)
		}
	}
	const divisor = 1 // among the operands
	isRatio := n.Op == graph.Div && s.supports[n.Args[divisor]].isSampled
	if isRatio && !note.EnoughSamples(joined.samples) {
		joined.isWeakRatio = true
	}
	return joined
}
