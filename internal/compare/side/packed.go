package side

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/list"
)

// A Run is a sample in little memory. Its shape has all but its labels and counts, and most runs share one.
type Run struct {
	Labels []counts.Label

	counts []byte // see packCounts
	shape  *counts.Sample
}

func runOf(sample *counts.Sample) Run {
	return Run{Labels: sample.Labels, counts: packCounts(sample.Counts), shape: sample}
}

// sample returns a sample that the caller may keep.
func (r Run) sample() *counts.Sample {
	sample := *r.shape
	sample.Labels = r.Labels
	sample.Counts = unpackCounts(r.counts, len(sample.Events))
	return &sample
}

func haveOneShape(a, b *counts.Sample) bool {
	return isPlain(a) && isPlain(b) && list.Same(a.Events, b.Events) && a.IsTotal == b.IsTotal && a.Runs == b.Runs
}

// isPlain reports whether a sample says nothing of the quality of its counts. It must test each such field.
func isPlain(s *counts.Sample) bool {
	return s.Coverage == nil && s.StdErr == nil && s.Notes == nil && s.Gaps == nil && s.Samples == nil
}

const (
	floatMark    = 0 // comes before the bytes of a count that is no whole number
	floatBytes   = 8
	largestWhole = 1 << 53
)

// packCounts keeps every bit. A whole number becomes the varint of one more than it, which mostly halves its size.
func packCounts(values []float64) []byte {
	var room [512]byte
	packed := room[:0]
	for _, v := range values {
		isWhole := v == math.Trunc(v) && !math.Signbit(v) && v <= largestWhole
		if isWhole {
			packed = binary.AppendUvarint(packed, uint64(v)+1)
		} else {
			packed = append(packed, floatMark)
			packed = binary.LittleEndian.AppendUint64(packed, math.Float64bits(v))
		}
	}
	return slices.Clone(packed)
}

func unpackCounts(packed []byte, length int) []float64 {
	values := make([]float64, length)
	for i := range values {
		plusOne, size := binary.Uvarint(packed)
		packed = packed[size:]
		if plusOne == floatMark {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(packed))
			packed = packed[floatBytes:]
		} else {
			values[i] = float64(plusOne - 1)
		}
	}
	return values
}
