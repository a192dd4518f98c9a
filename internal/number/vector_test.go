package number

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var cellRounds = flag.Int("cell-rounds", 20_000, "how many random rows of numbers to compare with strconv")

func cellsByStrconv(dst []byte, values []float64) []byte {
	for _, v := range values {
		size := math.Abs(v)
		switch {
		case math.IsNaN(v):
		case size != 0 && (size < 1e-6 || size >= 1e21):
			dst = strconv.AppendFloat(dst, v, 'e', -1, 64)
		default:
			dst = strconv.AppendFloat(dst, v, 'f', -1, 64)
		}
		dst = append(dst, ',')
	}
	return dst
}

func checkCells(t *testing.T, values []float64) {
	t.Helper()
	want := string(cellsByStrconv([]byte("x,"), values))
	got := string(AppendCells([]byte("x,"), values))
	portable := string(appendCellsPortable([]byte("x,"), values))
	if got != want || portable != want {
		t.Fatalf("%x:\n     got %s\nportable %s\n    want %s", values, got, portable, want)
	}
}

func randomCell(random *rand.Rand) float64 {
	switch random.IntN(20) {
	case 0:
		return math.Float64frombits(random.Uint64() &^ (1 << 62)) // of any size below 2
	case 1:
		return 0
	case 2:
		return math.NaN()
	case 3, 4, 5: // few digits
		return float64(random.Int64N(1<<random.IntN(54))) / math.Pow10(random.IntN(22))
	case 6, 7, 8: // few bits, which makes ties
		return math.Ldexp(float64(random.Int64N(1<<random.IntN(54))), -random.IntN(72))
	}
	return math.Ldexp(1+random.Float64(), random.IntN(76)-22)
}

func TestCellsMatchStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range *cellRounds {
		values := make([]float64, random.IntN(42))
		for i := range values {
			values[i] = math.Copysign(randomCell(random), random.Float64()-0.25)
		}
		checkCells(t, values)
	}
}

func TestCellsAtTheEdges(t *testing.T) {
	edges := []float64{math.SmallestNonzeroFloat64, math.MaxFloat64 / 2}
	for power := -80; power <= 80; power++ {
		edges = append(edges, math.Ldexp(1, power), math.Ldexp(3, power))
		for _, digits := range strings.Fields("1 5 9.999999999999999 1.00000001 9.9999999 1.000000000000001") {
			v, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(power/3), 64)
			edges = append(edges, v)
		}
	}
	for _, v := range edges {
		below := math.Nextafter(v, 0)
		above := math.Nextafter(v, math.Inf(1))
		checkCells(t, []float64{v, below, above, -v, -below, -above})
	}
	checkCells(t, slices.Repeat([]float64{-0.0000019073486328125004}, 1000)) // the longest cell
}

func FuzzCells(f *testing.F) {
	f.Add(math.Float64bits(0.3), uint8(9))
	f.Fuzz(func(t *testing.T, raw uint64, count uint8) {
		usual := math.Float64frombits(raw&^(exponentMask<<fractionBits) | (1000+raw>>fractionBits%80)<<fractionBits)
		checkCells(t, slices.Repeat([]float64{usual}, int(count)))
	})
}

func TestAddExactlyStopsAtTheFirstOddTerm(t *testing.T) {
	const length = 14
	odd := []float64{math.NaN(), math.Inf(1), -1, 0.1, 1 << 60}
	for _, add := range []func(sums, terms []float64) int{AddExactly, addExactlyPortable} {
		for at := range length + 1 {
			for _, term := range odd {
				sums := slices.Repeat([]float64{1001}, length)
				terms := slices.Repeat([]float64{2}, length+1)
				terms[at] = term
				want := slices.Concat(slices.Repeat([]float64{1003}, at), sums[at:])
				added := add(sums, terms[:length])
				if added != at || !slices.Equal(sums, want) {
					t.Errorf("with %v at %d, it added %d, and the sums are %v", term, at, added, sums)
				}
			}
		}
	}
}

func BenchmarkCells(b *testing.B) {
	const width, rows = 40, 1000
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, width*rows)
	for i := range values {
		values[i] = 30 * random.Float64() * random.Float64()
	}
	buffer := make([]byte, 0, 4096)
	run := func(name string, appendRow func([]byte, []float64) []byte) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				appendRow(buffer, values[i%rows*width:][:width])
			}
		})
	}
	run("best", AppendCells)
	run("portable", appendCellsPortable)
	run("strconv", cellsByStrconv)
}
