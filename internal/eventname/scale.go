package eventname

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/unit"
)

// A Scale turns a count into plain units, and a time into seconds. It is a
// fraction, because 0.001 is not exact as a float64 and dividing by 1000 is more
// accurate. The zero value says that no unit is given.
type Scale struct{ Times, Over float64 }

// IsGiven reports whether s is not the zero value.
func (s Scale) IsGiven() bool { return s != Scale{} }

// one is the scale of a count that is in plain units.
var one = times(1)

func times(factor float64) Scale { return Scale{Times: factor, Over: 1} }

// factorSign starts a scale that is written as a number, as in "×1024".
const factorSign = "×"

// ScaleOf reads a unit of time, or a multiple such as "K", "millions" or "Mcycles".
// It returns the zero Scale for any other word. That includes plain nouns and
// sizes, as they may tell two events apart: "LLC (hits)" is not "LLC (misses)".
func ScaleOf(word string) Scale {
	u, ok := ParseUnit(word)
	isPlainNoun := u.Scale == one && u.Quantity != Seconds && u.Quantity != Anything
	if !ok || isPlainNoun || u.IsPhysical() {
		return Scale{}
	}
	return u.Scale
}

// WithScale returns a name for counts of the event that are in this scale, in a form that Split reads back.
func WithScale(event string, s Scale) string {
	fraction := strconv.FormatFloat(s.Times, 'f', -1, 64)
	if s.Over != 1 {
		fraction += "/" + strconv.FormatFloat(s.Over, 'f', -1, 64)
	}
	return event + " (" + factorSign + fraction + ")"
}

func timeScale(word string) (Scale, bool) {
	perSecond := PerSecond(word)
	if perSecond > 0 {
		return Scale{Times: 1, Over: perSecond}, true
	}
	switch strings.ToLower(word) {
	case "min", "mins", "minute", "minutes":
		return times(60), true
	case "h", "hr", "hrs", "hour", "hours":
		return times(3600), true
	}
	return Scale{}, false
}

// multiple reads a word or a number that says how many units one count stands for.
func multiple(word string) (Scale, bool) {
	switch word { // only the capitals, as m could be milli or minutes
	case "M":
		return times(1e6), true
	case "T":
		return times(1e12), true
	}
	plain := strings.ReplaceAll(strings.ToLower(word), ",", "")
	switch strings.TrimLeft(plain, "x×' ") { // as in "x 1,000" and "'000"
	case "k", "kilo", "thousand", "thousands", "000", "000s", "1000", "1000s", "1e3", "10^3":
		return times(1e3), true
	case "mega", "million", "millions", "mio", "mn", "1000000", "1e6", "10^6":
		return times(1e6), true
	case "g", "giga", "billion", "billions", "bn", "1e9", "10^9":
		return times(1e9), true
	case "tera", "trillion", "trillions", "1e12", "10^12":
		return times(1e12), true
	}
	return factor(word)
}

// factor reads what WithScale writes.
func factor(word string) (Scale, bool) {
	fraction, ok := strings.CutPrefix(word, factorSign)
	if !ok {
		return Scale{}, false
	}
	above, below, _ := strings.Cut(fraction, "/")
	numerator, _ := strconv.ParseUint(above, 10, 63) // it is 0 if it is no number
	denominator, _ := strconv.ParseUint(cmp.Or(below, "1"), 10, 63)
	return Scale{Times: float64(numerator), Over: float64(denominator)}, numerator > 0 && denominator > 0
}

// PerSecond returns how many of a unit make a second, or 0 if it is not a second or a part of one.
func PerSecond(word string) float64 {
	switch strings.ToLower(word) {
	case "s", "sec", "secs", "second", "seconds":
		return 1
	case "ms", "msec", "msecs", "msecond", "mseconds",
		"millis", "millisec", "millisecs", "millisecond", "milliseconds":
		return 1e3
	case "us", "µs", "μs", "usec", "usecs", "usecond", "useconds", "µsec", "μsec",
		"micros", "microsec", "microsecs", "microsecond", "microseconds":
		return 1e6
	case "ns", "nsec", "nsecs", "nsecond", "nseconds",
		"nanos", "nanosec", "nanosecs", "nanosecond", "nanoseconds":
		return 1e9
	}
	return 0
}

// Into returns the scale that converts a column of scale s to the unit of an
// event. That is the unit in the event's name, or else eventUnit. A column that
// gives no unit is taken to be in the event's unit already.
func (s Scale) Into(event, eventUnit string) Scale {
	if !s.IsGiven() {
		return one
	}
	own := Split(event).Scale
	if !own.IsGiven() {
		own = declaredScale(eventUnit)
	}
	above := s.Times * own.Over
	below := s.Over * own.Times
	common := min(above, below)
	return Scale{Times: above / common, Over: below / common}
}

// declaredScale returns the scale of a unit in a catalog. One that is not understood has none.
func declaredScale(eventUnit string) Scale {
	if physical, ok := physicalUnit(eventUnit); ok {
		return physical.Scale
	}
	if scale, ok := timeScale(eventUnit); ok {
		return scale
	}
	declared, _ := unit.ParseExpanded(eventUnit)
	above, below := declared.Fraction()
	return Scale{Times: above, Over: below}
}

// Apply scales a count.
func (s Scale) Apply(count float64) float64 { return count * s.Times / s.Over }
