package screen

// A test leaves two bits: one if the value is not at least its low end, and one if it is
// not at most its high end. So NaN sets both.
const (
	belowBit     = 2
	aboveBit     = 1
	bitsPerTest  = 2
	testsPerWord = 64 / bitsPerTest
	aboveBits    = 0x5555555555555555 // of all the tests in a word
)

// marks holds the outcomes of some tests on each row of a block.
type marks struct {
	words [][]uint64 // each is a column, with a word for every row
	tests int        // so far
}

func newMarks(tests, rows int) marks {
	m := marks{words: make([][]uint64, (tests+testsPerWord-1)/testsPerWord)}
	for i := range m.words {
		m.words[i] = make([]uint64, rows)
	}
	return m
}

func (m *marks) reset() {
	m.tests = 0
	for _, word := range m.words {
		clear(word)
	}
}

// next returns the words for the next test. The caller shifts its outcome into them.
func (m *marks) next() []uint64 {
	words := m.words[m.tests/testsPerWord]
	m.tests++
	return words
}

func (m *marks) addTests(tests []Test, block *table) {
	for _, test := range tests {
		column := block.columns[test.Index]
		mark(m.next()[:len(column)], column, test.Low, test.High)
	}
}

// addPairs adds a test that sets one bit for each row whose two values fail it.
func (m *marks) addPairs(left, right []float64, fails func(left, right float64) bool) {
	words := m.next()
	for row := range left {
		words[row] <<= bitsPerTest
		if fails(left[row], right[row]) {
			words[row] |= aboveBit
		}
	}
}

// keepOutside leaves one bit for each test so far whose value is outside its interval, and none for NaN.
func (m *marks) keepOutside() {
	for _, words := range m.words {
		for row, word := range words {
			words[row] = (word ^ word>>1) & aboveBits
		}
	}
}

func (m *marks) hasAny(row int) bool {
	var all uint64
	for _, word := range m.words {
		all |= word[row]
	}
	return all != 0
}

// markPortable shifts the outcome of a test into the word of each value. It is the twin of the assembly.
func markPortable(words []uint64, values []float64, low, high float64) {
	words = words[:len(values)]
	for i, v := range values {
		var below, above uint64
		if !(v >= low) {
			below = belowBit
		}
		if !(v <= high) {
			above = aboveBit
		}
		words[i] = words[i]<<bitsPerTest | below | above
	}
}
