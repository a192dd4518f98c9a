package perf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/number"
)

// separated parses the output of -x, which neither quotes nor escapes:
//
//	[time] [place [cpus]] value unit event [cgroup] [variance%] run-time percent metric…
//
// The separator may also be inside a thread's name, an event or a number, so
// it reads the front by its grammar and finds the end of the event from the tail.
type separated struct {
	separator string
	tailed    bool // rows have the run time and the percentage, as from perf 4.1
	resaved   bool // by a spreadsheet, which drops the zeros that end a fraction, and may add exponents
	fields    []string
}

var markerGuard = strings.NewReplacer(notCounted, "\x01", notSupported, "\x02")

func (s *separated) split(line string) []string {
	if s.separator == " " {
		line = markerGuard.Replace(strings.TrimLeft(line, " "))
	}
	if strings.HasPrefix(s.separator, `"`) { // a spreadsheet has quoted every field
		line = strings.TrimSuffix(strings.TrimPrefix(line, `"`), `"`)
	}
	s.fields = s.fields[:0]
	for field := range strings.SplitSeq(line, s.separator) {
		switch field {
		case "\x01":
			field = notCounted
		case "\x02":
			field = notSupported
		}
		if s.resaved {
			field = withoutExponent(field)
		}
		if s.fields = append(s.fields, field); len(s.fields) == 256 { // more than any row has
			break
		}
	}
	return s.fields
}

// withoutExponent writes out a whole number such as 1.23457E+11, and leaves other text alone.
func withoutExponent(field string) string {
	mantissa, exponent, _ := strings.Cut(strings.TrimSpace(field), "E+")
	if decimals(mantissa) < 0 || len(exponent) != 2 {
		return field
	}
	if v, err := strconv.ParseFloat(strings.Replace(mantissa, ",", ".", 1)+"e"+exponent, 64); err == nil {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return field
}

// at returns a field without the spaces around it, or "" past the end.
func at(fields []string, i int) string {
	if i >= len(fields) {
		return ""
	}
	return strings.TrimSpace(fields[i])
}

func isValue(field string) bool { return decimals(field) >= 0 || isMarker(field) }

func (s *separated) parse(line string, to sink) error {
	fields := s.split(line)
	var r row
	first := at(fields, 0)
	if isStamp(first) || first == summaryStamp || (s.resaved || strings.Contains(first, ".")) && isValue(first) && (isValue(at(fields, 1)) || placeKind(at(fields, 1)) != "") {
		r.stamp, fields = first, fields[1:]
	}
	rest := fields
	if kind := placeKind(at(fields, 0)); kind != "" {
		r.place, rest = record.Label{Name: kind, Value: at(fields, 0)}, fields[1:]
		if kind != "cpu" && (isValue(at(rest, 1)) || at(rest, 1) == "" && at(rest, 2) == "") && len(rest) > 0 {
			rest = rest[1:] // the number of CPUs
		}
	}
	if at(rest, 0) == "" && !s.lacksValue(rest) { // a further metric of the row above
		return nil
	}
	if s.parseCount(rest, &r) {
		return to.addRow(r)
	}
	for i := range fields {
		if thread := fields[:i+1]; endsInTID(at(fields, i)) {
			r.place = record.Label{Name: "thread", Value: strings.TrimSpace(strings.Join(thread, s.separator))}
			if s.parseCount(fields[i+1:], &r) {
				return to.addRow(r)
			} else if at(fields, i+1) == "" {
				return nil
			}
		}
	}
	if tail, _, _ := s.findTail(fields, 2); s.tailed && (tail >= 0 || isStamp(r.stamp) || isValue(at(rest, 0)) && len(rest) > 1 && (at(rest, 1) == "" || isUnit(at(rest, 1)))) {
		return fmt.Errorf("%s is not a whole row of perf stat -x: a count, a unit, an event, the time that it ran and a percentage", record.Excerpt(strings.TrimSpace(line)))
	}
	return nil
}

// splitsNumbers reports whether a decimal comma would look like a separator.
func (s *separated) splitsNumbers() bool { return s.separator == "," && !s.resaved }

// lacksValue reports whether fields are an event's row with nothing where the count belongs.
func (s *separated) lacksValue(fields []string) bool {
	tail, _, _ := s.findTail(fields, 3)
	return tail >= 0 && at(fields, 2) != "" && !isValue(at(fields, 2))
}

// parseCount reads a row from its value on.
func (s *separated) parseCount(fields []string, r *row) bool {
	if r.value = at(fields, 0); !isValue(r.value) {
		return false
	}
	r.value, fields = strings.Replace(r.value, ",", ".", 1), fields[1:]
	if fraction := at(fields, 0); s.splitsNumbers() && number.Digits(r.value) && number.Digits(fraction) && (len(fraction) == 2 || len(fraction) == 6) {
		if unit := at(fields, 1); unit == "" && len(fraction) == 2 && !strings.Contains(at(fields, 2), "clock") {
			return false // only a scaled event has a fraction
		}
		r.value, fields = r.value+"."+fraction, fields[1:]
	}
	end, running, after := s.findTail(fields, 2)
	r.unit, r.running, r.variance = at(fields, 0), running, 0
	switch {
	case (end >= 0) != s.tailed || isValue(r.unit) || s.resaved && r.unit != "" && !isUnit(r.unit):
		return false
	case s.tailed:
		r.variance, _ = s.cutVariance(fields[after:min(after+1, len(fields))]) // where the manual puts it
		fields = fields[1:end]
	case r.unit == "" || isUnit(r.unit):
		fields = fields[min(1, len(fields)):]
	default:
		r.unit = ""
	}
	if variance, rest := s.cutVariance(fields); len(rest) < len(fields) {
		r.variance, fields = variance, rest
	}
	return s.parseEvent(fields, r)
}

// findTail returns where the run time is, or -1; the percentage; and the index after that.
func (s *separated) findTail(fields []string, from int) (tail int, running float64, after int) {
	for i := from; i+1 < len(fields); i++ {
		if !number.Digits(at(fields, i)) {
			continue
		}
		percent, after := at(fields, i+1), i+2
		if s.splitsNumbers() && number.Digits(percent) && len(at(fields, i+2)) == 2 {
			percent, after = percent+"."+at(fields, i+2), i+3
		}
		if running, ok := decimal(percent); ok && (decimals(percent) == 2 || s.resaved && decimals(percent) < 2 && running <= 100) {
			return i, running, after
		}
	}
	return -1, 100, 0
}

// cutVariance takes a percentage from the end of fields.
func (s *separated) cutVariance(fields []string) (float64, []string) {
	last := len(fields) - 1
	if last < 0 || !strings.HasSuffix(at(fields, last), "%") {
		return 0, fields
	}
	text := strings.TrimSuffix(at(fields, last), "%")
	if s.splitsNumbers() && last > 0 && number.Digits(text) {
		last--
		text = at(fields, last) + "." + text
	}
	if variance, ok := decimal(text); ok {
		return variance, fields[:last]
	}
	return 0, fields
}

// parseEvent reads an event, which the separator may have split, and any cgroup.
func (s *separated) parseEvent(fields []string, r *row) bool {
	n := 1
	switch {
	case at(fields, 0) == "" || isValue(at(fields, 0)):
		return false
	case strings.ContainsAny(s.separator, ":-_.="):
		n = len(fields)
	case s.separator == "/" && len(fields) >= 3 && fields[1] != "":
		n = 3
	case s.separator == " " && strings.IndexAny(at(fields, 1), "[(") == 0:
		n = 2
	case strings.Count(fields[0], "/") == 1:
		n += 1 + slices.IndexFunc(fields[1:], func(field string) bool { return strings.Contains(field, "/") })
	}
	r.event = strings.TrimSpace(strings.Join(fields[:n], s.separator))
	r.cgroup = strings.TrimSpace(strings.Join(fields[n:], s.separator))
	return s.tailed || len(fields) <= n+1 && !strings.Contains(r.event, " ") && !isValue(r.cgroup)
}
