package page

import (
	"math"
	"strconv"

	"example.com/metricc.git/internal/number"
)

// exactNumbers are written with all their digits, and NaN as null.
type exactNumbers []float64

func (n exactNumbers) MarshalJSON() ([]byte, error) { return encodeNumbers(n, number.Append), nil }

// roundedNumbers are written with a few more digits than a page shows, which halves its size.
type roundedNumbers []float64

func (n roundedNumbers) MarshalJSON() ([]byte, error) { return encodeNumbers(n, appendRounded), nil }

func appendRounded(dst []byte, v float64) []byte {
	const (
		digits       = 7
		hasAllDigits = 1e7
	)
	if math.Abs(v) >= hasAllDigits || v == math.Trunc(v) {
		return number.Append(dst, math.Round(v))
	}
	return strconv.AppendFloat(dst, v, 'g', digits, 64)
}

func encodeNumbers(numbers []float64, appendOne func([]byte, float64) []byte) []byte {
	encoded := []byte{'['}
	for i, v := range numbers {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		if math.IsNaN(v) || math.IsInf(v, 0) {
			encoded = append(encoded, "null"...)
		} else {
			encoded = appendOne(encoded, v)
		}
	}
	return append(encoded, ']')
}
