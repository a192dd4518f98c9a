// Package number reads numbers as people and spreadsheets write them, and
// writes them fast.
//
// The decimal mark may be a dot or a comma, and the other one may separate
// thousands. Parse tries both readings, and refuses to guess if both are valid
// and they differ.
package number

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
)

// The ways in which Parse fails. Each message follows the quoted text of the number.
var (
	ErrSyntax    = errors.New("is not a number")
	ErrAmbiguous = errors.New("is ambiguous: its dot or comma may be a thousands separator or a decimal mark; " +
		"say which with --decimal . or --decimal ,")
	ErrOtherMark = errors.New("has another decimal mark than the rest of the input; " +
		"say which is meant with --decimal . or --decimal ,")
)

// normalMarks turns each thousands separator that cannot be a decimal mark into
// a space, and the typographic minus sign into a hyphen.
var normalMarks = strings.NewReplacer(
	"\u00a0", " ", // no-break space
	"\u202f", " ", // narrow no-break space
	"\u2009", " ", // thin space
	"’", " ",
	"'", " ",
	"_", " ",
	"−", "-",
)

// Parse reads a number with any digit grouping. decimal is '.' or ',', or 0 if
// it is not known; then a number such as 1,234 is ambiguous.
func Parse(text string, decimal byte) (float64, error) {
	if decimal == '.' && onlyDigitsAndDots(text) { // the usual case needs only one reading
		v, err := strconv.ParseFloat(text, 64)
		if err == nil {
			return v, nil
		}
	}
	text = normalMarks.Replace(text)
	asDot, dotOK := parseWithMark(text, '.')
	asComma, commaOK := parseWithMark(text, ',')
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

func onlyDigitsAndDots(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) && text[i] != '.' {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// Is reports whether text is a number under either decimal mark.
func Is(text string) bool {
	_, err := Parse(text, 0)
	return !errors.Is(err, ErrSyntax)
}

// Mark returns the only decimal mark under which text is a number. It returns 0 if both fit, or neither.
func Mark(text string) byte {
	text = normalMarks.Replace(text)
	_, dotOK := parseWithMark(text, '.')
	_, commaOK := parseWithMark(text, ',')
	switch {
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
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

// parseWithMark reads text, in which normalMarks are already replaced, under one decimal mark.
func parseWithMark(text string, decimal byte) (float64, bool) {
	var sign, exponent string
	if text != "" && (text[0] == '-' || text[0] == '+') {
		sign, text = text[:1], text[1:]
	}
	exponentAt := strings.IndexAny(text, "eE")
	if exponentAt >= 0 {
		text, exponent = text[:exponentAt], text[exponentAt:]
	}
	whole, fraction, _ := strings.Cut(text, string(decimal))
	separatorAt := strings.IndexAny(whole, "., ")
	if separatorAt >= 0 {
		separator := whole[separatorAt : separatorAt+1]
		groups := strings.Split(whole, separator)
		if exponent != "" || !validGroups(groups) {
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

// validGroups reports whether two or more groups of digits have the sizes of
// 1,234,567 or of the Indian 12,34,567.
func validGroups(groups []string) bool {
	first := groups[0]
	middle := groups[1 : len(groups)-1]
	last := groups[len(groups)-1]
	size := 3
	if len(middle) > 0 && len(middle[0]) == 2 {
		size = 2
	}
	for _, group := range middle {
		if len(group) != size {
			return false
		}
	}
	return first != "" && first[0] != '0' && len(first) <= size && len(last) == 3
}

// Plain rewrites a number that [Parse] accepts with a decimal dot and no digit grouping. It keeps every digit.
func Plain(text string, decimal byte) string {
	if decimal == '.' && onlyDigitsAndDots(text) || Digits(text) {
		return text
	}
	if decimal == 0 {
		decimal = cmp.Or(Mark(text), '.')
	}
	return strings.Map(func(c rune) rune {
		switch c {
		case rune(decimal):
			return '.'
		case '.', ',', ' ':
			return -1
		}
		return c
	}, normalMarks.Replace(text))
}
