package summary

import (
	"strings"
	"unicode/utf8"
)

// A statistic is what a row may claim to be, of the other rows.
type statistic int

const (
	total statistic = iota + 1
	mean
	geometricMean
	minimum
	maximum
	deviation
	variance
	variation // the deviation over the mean
	percentile
	rowCount
)

// A word is a label value, or its first or last word, that makes such a claim.
type word struct {
	statistic statistic
	fraction  float64 // of the rows that are below a percentile
	isBlank   bool    // it is no word, but a label left empty, which may be a total or a mean
	// isUnambiguous marks a word that hardly ever names real data, unlike "sum", which may be a benchmark.
	isUnambiguous bool
}

// strength orders words by how likely they are to mean a summary.
func (w word) strength() int {
	switch {
	case w.isUnambiguous:
		return 3
	case w.statistic == mean:
		return 2
	case w.statistic == total:
		return 1
	}
	return 0
}

// wordFor takes lower case. Spreadsheets translate their words, so the most common translations are here too.
func wordFor(text []byte) (w word, ok bool) {
	switch string(text) {
	case "total", "totals", "subtotal", "sub-total", "grandtotal", "grand_total", "summary", "overall",
		"gesamt", "gesamtergebnis", "ergebnis", "zwischensumme", "totale", "totaal", "sous-total":
		return word{statistic: total, isUnambiguous: true}, true
	case "sum", "all", "aggregate", "combined", "summe", "somme", "suma", "soma":
		return word{statistic: total}, true
	case "mean", "average", "avg", "mittelwert", "moyenne", "promedio":
		return word{statistic: mean}, true
	case "geomean":
		return word{statistic: geometricMean}, true
	case "median", "p50", "50%":
		return word{statistic: percentile, fraction: 0.5}, true
	case "p25", "25%":
		return word{statistic: percentile, fraction: 0.25}, true
	case "p75", "75%":
		return word{statistic: percentile, fraction: 0.75}, true
	case "p90", "90%":
		return word{statistic: percentile, fraction: 0.9}, true
	case "p95", "95%":
		return word{statistic: percentile, fraction: 0.95}, true
	case "p99", "99%":
		return word{statistic: percentile, fraction: 0.99}, true
	case "cv":
		return word{statistic: variation}, true
	case "min", "minimum":
		return word{statistic: minimum}, true
	case "max", "maximum":
		return word{statistic: maximum}, true
	case "stddev", "stdev", "std", "dev", "deviation":
		return word{statistic: deviation}, true
	case "variance":
		return word{statistic: variance}, true
	case "count":
		return word{statistic: rowCount}, true
	}
	return word{}, false
}

// An assertion is a label value that makes a claim.
type assertion struct {
	word
	subject string // the rest of the value, such as "web" in "web Total"
}

// parse reads values such as "Total:", "web Total", "Total for web" and "(all)". It is called for
// every label of every row, so it must be quick for those that claim nothing.
func parse(value string) (a assertion, ok bool) {
	value = trimDecoration(value)
	lastSpace := strings.LastIndexByte(value, ' ')
	if last, ok := lookUp(value[lastSpace+1:]); ok {
		return assertion{word: last, subject: trimDecoration(value[:lastSpace+1])}, true
	}
	if lastSpace < 0 {
		return parseSuffix(value)
	}
	firstWord, rest, _ := strings.Cut(value, " ")
	first, ok := lookUp(trimDecoration(firstWord))
	subject := trimDecoration(strings.TrimPrefix(rest, "for "))
	return assertion{word: first, subject: subject}, ok && first.isUnambiguous
}

// isNumberedName is a shortcut for the most usual labels, such as "cpu12" and "10.5". It reports whether a value
// is one word that ends in a digit, and not in a percentile such as "p50". Then it claims nothing.
func isNumberedName(value string) bool {
	if value == "" || !isDigit(value[len(value)-1]) {
		return false
	}
	percentileAt := len(value) - len("p50")
	if percentileAt >= 0 && (value[percentileAt] == 'p' || value[percentileAt] == 'P') {
		return false
	}
	for i := range len(value) {
		if value[i] == ' ' {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// parseSuffix reads values such as "sort_mean". Many real names end like that, as requests_total does.
func parseSuffix(value string) (a assertion, ok bool) {
	joint := strings.LastIndexByte(value, '_')
	if joint < 0 {
		return assertion{}, false
	}
	last, ok := lookUp(value[joint+1:])
	last.isUnambiguous = false
	return assertion{word: last, subject: value[:joint]}, ok
}

// isBlank reports whether a label value says "any", as those of the totals of SQL's ROLLUP do.
func isBlank(value string) bool {
	switch value {
	case "", "NULL", "null", "NA", `\N`, "*", "-", "-1":
		return true
	}
	return false
}

func lookUp(text string) (w word, ok bool) {
	var lower [len("gesamtergebnis")]byte
	if len(text) < len("cv") || len(text) > len(lower) {
		return word{}, false
	}
	for i := range len(text) {
		c := text[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return wordFor(lower[:len(text)])
}

// trimDecoration removes the punctuation that people put around a word.
func trimDecoration(text string) string {
	for text != "" && isDecoration(text[0]) {
		text = text[1:]
	}
	for text != "" && isDecoration(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func isDecoration(c byte) bool {
	isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c >= utf8.RuneSelf
	return !isLetter && !isDigit(c) && c != '%'
}
