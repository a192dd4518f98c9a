package csv

import (
	"cmp"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

// checkIntegers requires the shortcut to give what the general scanner and strconv give, on every CPU.
// It returns how many cells the shortcut took.
func checkIntegers(t *testing.T, text []byte, room int) int {
	const untouched = -7
	fast := make([]float64, room+1)
	fast[room] = untouched
	portable := make([]float64, room)
	cells, length := readIntegers(fast[:room], text, ',')
	otherCells, otherLength := readIntegersPortable(portable, text, ',')
	if cells != otherCells || length != otherLength || fast[room] != untouched {
		t.Fatalf("%q: took %d cells of %d bytes; the portable code %d of %d",
			text, cells, length, otherCells, otherLength)
	}
	s := scanner{text: text, separator: ','}
	for i := range cells {
		cell, more, err := s.cell(i)
		want, _ := strconv.ParseFloat(cmp.Or(string(cell), "NaN"), 64)
		wantMore := i < cells-1 || !endsRow(text[:length])
		if err != nil || more != wantMore || !testenv.Near(fast[i], want, 0) || !testenv.Near(portable[i], want, 0) {
			t.Fatalf("%q: cell %d is %q, %v; got %v and %v", text, i, cell, err, fast[i], portable[i])
		}
	}
	if s.pos != length {
		t.Errorf("%q: ended at %d, want %d", text, length, s.pos)
	}
	return cells
}

func FuzzIntegers(f *testing.F) {
	rest := "\n" + strings.Repeat("enough text to look ahead into ", 3)
	seeds := []string{
		"1,22,,333,",
		`"1","",999999999999999,1234567890123456,`,
		`"123456789012345","1234567890123456",`,
		"12345678,123456789,0,007,1.5,",
		`"1"",`,
		"1,:,/,",
		"1,2\r",
	}
	for _, seed := range seeds {
		f.Add([]byte(seed + rest))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if len(text) >= lookAhead {
			checkIntegers(t, text, 12)
		}
	})
}

// randomCells returns cells of digits, of which a few are spoilt.
func randomCells(random *rand.Rand) []byte {
	var text []byte
	quotedShare := float64(random.IntN(3)) / 2
	longest := 1 + random.IntN(maxDigits+2)
	for range 10 + random.IntN(60) {
		var digits []byte
		for range random.IntN(longest + 1) {
			digits = append(digits, byte('0'+random.IntN(10)))
		}
		if random.Float64() < quotedShare {
			digits = strconv.AppendQuote(nil, string(digits))
		}
		text = append(text, digits...)
		text = append(text, ',')
	}
	strays := []string{"\n", "\r\n", "\r", `"`, ",", " ", ".", "/", ":", "\xb0", "5"}
	for range random.IntN(4) {
		copy(text[random.IntN(len(text)):], strays[random.IntN(len(strays))])
	}
	return text
}

func TestIntegersOfRandomRows(t *testing.T) {
	const rounds = 30_000
	random := rand.New(rand.NewPCG(5, 6))
	taken := 0
	for range rounds {
		taken += checkIntegers(t, randomCells(random), random.IntN(60))
	}
	if taken < 10*rounds {
		t.Errorf("the shortcut took only %d cells", taken)
	}
}

func BenchmarkIntegers(b *testing.B) {
	const rows, width = 500, 50
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for range rows + 1 { // the last is only to look ahead into
		for range width {
			text = strconv.AppendInt(text, random.Int64N(1<<(17+random.IntN(20))), 10)
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	counts := make([]float64, rows*width)
	for b.Loop() {
		s := scanner{text: text, separator: ','}
		for row := range rows {
			s.integers(counts[row*width:][:width])
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
}
