// Package number reads numbers as people and spreadsheets write them, and
// writes them fast.
package number

import (
	"errors"
	"strconv"
	"strings"
)

// The ways in which Parse fails.
var (
	ErrSyntax    = errors.New("is not a number")
	ErrAmbiguous = errors.New("is ambiguous, as its mark may group digits or start a fraction; say which with --decimal . or --decimal ,")
	ErrOtherMark = errors.New("has another decimal mark than the rest of the input; say which is meant with --decimal . or --decimal ,")
)

var groupMarks = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", " ", "'", " ", "_", " ", "−", "-")

// Parse reads a number with any digit grouping. decimal is '.' or ',', or 0 if
// it is not known; then a number such as 1,234 is ambiguous.
func Parse(text string, decimal byte) (float64, error) {
	if decimal == '.' && plain(text) {
		if v, err := strconv.ParseFloat(text, 64); err == nil {
			return v, nil
		}
	}
	text = groupMarks.Replace(text)
	asDot, dotOK := parse(text, '.')
	asComma, commaOK := parse(text, ',')
	switch {
	case !dotOK && !commaOK:
		return 0, ErrSyntax
	case decimal == '.' && !dotOK, decimal == ',' && !commaOK:
		return 0, ErrOtherMark
	case decimal == 0 && dotOK && commaOK && asDot != asComma:
		return 0, ErrAmbiguous
	case decimal == ',' || !dotOK:
		return asComma, nil
	}
	return asDot, nil
}

func plain(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c < '0' || c > '9') && c != '.' {
			return false
		}
	}
	return true
}

// Is reports whether text is a number under either decimal mark.
func Is(text string) bool {
	_, err := Parse(text, 0)
	return !errors.Is(err, ErrSyntax)
}

// Mark returns the decimal mark that text proves, or 0.
func Mark(text string) byte {
	text = groupMarks.Replace(text)
	_, dotOK := parse(text, '.')
	switch _, commaOK := parse(text, ','); {
	case dotOK == commaOK:
		return 0
	case dotOK:
		return '.'
	}
	return ','
}

// Digits reports whether text is one or more digits.
func Digits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

func parse(text string, decimal byte) (float64, bool) {
	sign, exponent := "", ""
	if text != "" && (text[0] == '-' || text[0] == '+') {
		sign, text = text[:1], text[1:]
	}
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		text, exponent = text[:at], text[at:]
	}
	whole, fraction, _ := strings.Cut(text, string(decimal))
	if at := strings.IndexAny(whole, "., "); at >= 0 {
		groups := strings.Split(whole, whole[at:at+1])
		if exponent != "" || !grouped(groups) {
			return 0, false
		}
		whole = strings.Join(groups, "")
	}
	if !Digits(whole + fraction) {
		return 0, false
	}
	v, err := strconv.ParseFloat(sign+whole+"."+fraction+exponent, 64)
	return v, err == nil
}

// grouped accepts threes, and the Indian twos before a last three.
func grouped(groups []string) bool {
	last := len(groups) - 1
	size := 3
	if last > 1 && len(groups[1]) == 2 {
		size = 2
	}
	for _, group := range groups[1:last] {
		if len(group) != size {
			return false
		}
	}
	return groups[0] != "" && groups[0][0] != '0' && len(groups[0]) <= size && len(groups[last]) == 3
}
