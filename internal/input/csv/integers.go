package csv

import "math"

const (
	// maxDigits keeps a number exact in a float.
	maxDigits = 15
	// lookAhead is how much text must follow the start of a cell for the shortcut to take it.
	lookAhead = 24
)

// integers is a shortcut through cell for the usual counts: up to maxDigits
// digits, quoted or not, or none. It fills dst until a cell is of another kind
// or the row has ended. It returns how many it took, and whether the row goes on.
func (s *scanner) integers(dst []float64) (cells int, more bool) {
	if s.pos+lookAhead > len(s.text) {
		return 0, true
	}
	text := s.text[s.pos:]
	cells, length := readIntegers(dst, text, s.separator)
	s.pos += length
	return cells, !endsRow(text[:length])
}

func endsRow(cells []byte) bool { return len(cells) > 0 && cells[len(cells)-1] == '\n' }

// readIntegersPortable is the twin of the assembly. It returns how many cells it took, and their length in bytes.
func readIntegersPortable(dst []float64, text []byte, separator byte) (cells, length int) {
	for cells < len(dst) && length+lookAhead <= len(text) {
		window := text[length : length+lookAhead]
		quotes := 0 // on each side
		if window[0] == '"' {
			quotes = 1
		}
		v, digits := leadingInteger(window[quotes : quotes+maxDigits])
		end := quotes + digits
		if quotes == 1 && window[end] != '"' {
			break
		}
		end += quotes
		if window[end] == '\r' && window[end+1] == '\n' {
			end++
		}
		if window[end] != separator && window[end] != '\n' {
			break
		}
		dst[cells] = v
		cells++
		length += end + 1
		if window[end] == '\n' {
			break
		}
	}
	return cells, length
}

// leadingInteger returns the value of the digits at the start of text, or NaN if there are none, and their number.
func leadingInteger(text []byte) (v float64, digits int) {
	var n int64
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		n = 10*n + int64(text[digits]-'0')
	}
	if digits == 0 {
		return math.NaN(), 0
	}
	return float64(n), digits
}
