package number

// AppendCells appends each value as [Append] does, and a comma after it. A NaN gets only the comma.
// No value may be infinite.
func AppendCells(dst []byte, values []float64) []byte { return appendCells(dst, values) }

// AddExactly adds each term to the sum of the same index, until one is NaN, infinite or negative, or
// would be rounded. It returns how many it added. There must be a sum for each term.
func AddExactly(sums, terms []float64) int { return addExactly(sums[:len(terms)], terms) }

// addExactlyPortable is the twin of the assembly behind [AddExactly].
func addExactlyPortable(sums, terms []float64) int {
	sums = sums[:len(terms)]
	for i, v := range terms {
		before := sums[i]
		sum := before + v
		// Taking the larger term from the sum is exact, so one of these shows any rounding.
		if sum-before != v || sum-v != before || v < 0 {
			return i
		}
		sums[i] = sum
	}
	return len(terms)
}
