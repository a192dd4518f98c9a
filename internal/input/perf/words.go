package perf

import (
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/number"
)

// cutWord splits at ASCII spaces only, because other spaces group digits.
func cutWord(text string) (word, rest string) {
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}

// cutPlace moves the time and the place from the start of a line into r.
func cutPlace(line string, r *row) string {
	word, rest := cutWord(line)
	if isStamp(word) {
		r.stamp = word
		line = rest
		word, rest = cutWord(line)
	}
	kind := placeKind(word)
	if kind == "" {
		return line
	}
	r.place = record.Label{Name: kind, Value: word}

	// A place that has several CPUs is followed by their number, and then by a value or only a metric.
	cpus, after := cutWord(rest)
	valueFollows := startsWithDigit(after) || strings.HasPrefix(after, "<")
	metricFollows := after == "" || strings.HasPrefix(after, "Topdown")
	if kind != label.CPU && number.Digits(cpus) && (valueFollows || metricFollows) {
		return after
	}
	return rest
}

// parseThread reads a row that starts with the name of a thread, which may have spaces.
func parseThread(line string, r *row) bool {
	const longestName = 40 // the kernel allows 15 bytes, and then comes the ID
	if r.place.Name != "" {
		return false
	}
	nameEnd := 0
	for nameEnd < len(line) && nameEnd < longestName {
		word, rest := cutWord(line[nameEnd:])
		nameEnd = len(line) - len(rest)
		if endsInTID(word) && parseCount(rest, r) {
			r.place = record.Label{Name: label.Thread, Value: strings.TrimSpace(line[:nameEnd])}
			return true
		}
	}
	return false
}

// parseCount reads a row from its value on, and reports whether it is one.
func parseCount(line string, r *row) bool {
	end := valueEnd(line)
	words := strings.Fields(line[end:])
	if end == 0 || len(words) == 0 {
		return false
	}
	r.unit = ""
	if startsWithUnit(words) {
		r.unit = words[0]
		words = words[1:]
	}
	r.event = words[0]
	words = words[1:]
	if len(words) > 0 && startsWithBracket(words[0]) {
		r.event += " " + words[0]
		words = words[1:]
	}
	isFigure := isValue(strings.TrimSuffix(r.event, "%"))
	if len(words) > 1 || isUnit(r.event) || isFigure || r.event[0] == '(' {
		return false
	}
	r.cgroup = strings.Join(words, " ")

	hasFraction := r.unit == "msec" || r.unit == "Joules" || strings.HasSuffix(r.event, "(msec)")
	value, ok := ungroup(line[:end], hasFraction)
	r.value = value
	return ok
}

// startsWithUnit reports whether the words after a value are a unit and then an event.
// A PMU may define any unit, so any plain word before "pmu/event/" is one.
func startsWithUnit(words []string) bool {
	if len(words) < 2 {
		return false
	}
	unit, event := words[0], words[1]
	isPMUEvent := strings.Count(event, "/") == 2 && event[0] != '/' && strings.HasSuffix(event, "/")
	return isUnit(unit) || isPMUEvent && !strings.ContainsAny(unit, "/-_.:")
}

// valueEnd returns the length of the marker or number at the start of line, or 0.
func valueEnd(line string) int {
	markerEnd := strings.IndexByte(line, '>') + 1
	if isMarker(line[:markerEnd]) {
		return markerEnd
	}
	if !startsWithDigit(line) {
		return 0
	}
	word, _ := cutWord(line)
	end := len(word)
	for startsWithGroup(line[end:]) {
		word, _ = cutWord(line[end+1:])
		end += 1 + len(word)
	}
	return end
}

// startsWithGroup reports whether text continues a number whose thousands are grouped by spaces.
func startsWithGroup(text string) bool {
	const length = len(" 000")
	return len(text) > length && text[0] == ' ' && number.Digits(text[1:length]) &&
		strings.IndexByte(" .,", text[length]) >= 0
}

// ungroup rewrites a number of any locale as digits, with a dot before any fraction. It leaves a marker alone.
func ungroup(text string, hasFraction bool) (string, bool) {
	if isMarker(text) {
		return text, true
	}
	mark := decimalMark(text, hasFraction)
	_, err := number.Parse(text, mark)
	if err != nil || strings.ContainsAny(text, "eE") {
		return "", false
	}
	return number.Plain(text, mark), true
}

// decimalMark works out the decimal mark of the locale from one number. perf prints 2 or 6 decimals,
// so 3 digits after the last dot or comma are a group, unless the number is known to have a fraction.
func decimalMark(text string, hasFraction bool) byte {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 {
		return '.'
	}
	endsInGroup := len(text[last+1:]) == 3 && !hasFraction && text[0] != '0'
	switch {
	case !endsInGroup:
		return text[last]
	case text[last] == '.':
		return ','
	}
	return '.'
}
