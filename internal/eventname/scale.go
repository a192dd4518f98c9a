package eventname

import (
	"math"
	"strings"

	"example.com/metricc.git/internal/unit"
)

// A Scale turns a count into plain units, and a time into seconds. Its two
// parts keep 250 ms at exactly 0.25. The zero value says that no unit is given.
type Scale struct{ Times, Over float64 }

// ScaleOf reads a unit of time, or a multiple such as "K" or "millions".
func ScaleOf(word string) Scale {
	word = strings.TrimPrefix(strings.TrimSpace(word), "in ")
	if perSecond := PerSecond(word); perSecond > 0 {
		return Scale{1, perSecond}
	}
	if word == "M" { // m could be milli or minutes
		return Scale{1e6, 1}
	}
	switch strings.TrimLeft(strings.ReplaceAll(strings.ToLower(word), ",", ""), "x×' ") {
	case "min", "mins", "minute", "minutes":
		return Scale{60, 1}
	case "h", "hour", "hours":
		return Scale{3600, 1}
	case "k", "thousand", "thousands", "000", "000s", "1000", "1000s", "1e3", "10^3":
		return Scale{1e3, 1}
	case "million", "millions", "mio", "mn", "1000000", "1e6", "10^6":
		return Scale{1e6, 1}
	case "g", "billion", "billions", "bn", "1e9", "10^9":
		return Scale{1e9, 1}
	}
	return Scale{}
}

// PerSecond returns how many of a unit make a second, or 0 if it is not a second or a part of one.
func PerSecond(word string) float64 {
	switch strings.ToLower(word) {
	case "s", "sec", "secs", "second", "seconds":
		return 1
	case "ms", "msec", "msecs", "msecond", "millisecond", "milliseconds":
		return 1e3
	case "us", "µs", "μs", "usec", "usecs", "usecond", "microsecond", "microseconds":
		return 1e6
	case "ns", "nsec", "nsecs", "nsecond", "nanosecond", "nanoseconds":
		return 1e9
	}
	return 0
}

// Into returns what turns a column of this scale into the event with this name
// and unit, either of which may have a scale of its own.
func (s Scale) Into(event, eventUnit string) Scale {
	if s == (Scale{}) {
		return Scale{1, 1}
	}
	own := Split(event).Scale
	if own == (Scale{}) {
		declared, _ := unit.Parse(eventUnit) // one that is not understood has no scale
		own = Scale{math.Pow10(max(0, declared.Scale)), math.Pow10(max(0, -declared.Scale))}
	}
	times, over := s.Times*own.Over, s.Over*own.Times
	common := min(times, over)
	return Scale{times / common, over / common}
}

// Apply scales a count.
func (s Scale) Apply(count float64) float64 { return count * s.Times / s.Over }
