package series

import (
	"math"
	"strings"
	"time"

	"example.com/metricc.git/internal/number"
)

// A Scale is a kind of time.
type Scale string

// The scales.
const (
	Number    Scale = "number" // in the input's own unit, mostly seconds
	Date      Scale = "date"   // seconds since 1970, in the time zone of the first row
	TimeOfDay Scale = "clock"  // seconds since the midnight before the first row
	Order     Scale = "order"  // the times cannot be read, so only their order is known
)

const secondsPerDay = 24 * 60 * 60

// The layouts of a date with a time, and of a time alone. Package time takes a fraction after any seconds.
var (
	dateLayouts = []string{
		"2006-1-2 15:04:05Z07:00", "2006-1-2 15:04:05Z0700", "2006-1-2 15:04:05", "2006-1-2 15:04:05 MST",
		"2006-1-2 15:04:05 -0700", "2006-1-2 15:04", "2006-1-2", "2006/1/2 15:04:05", "2.1.2006 15:04:05",
	}
	dayLayouts = []string{"15:04:05", "3:04:05 PM", "15:04"}
)

// A Clock reads the times of one input. The first that it can read decides the scale. The zero value is ready.
type Clock struct {
	Scale Scale // "" until it has read a time

	zoneOffset int     // of the first date, in seconds
	previous   float64 // the last time of day that it returned
}

// Read returns the place of a row on the axis of time, or NaN. date is "" unless it has a label of its own.
func (c *Clock) Read(date, moment string) float64 {
	moment = strings.ToUpper(strings.TrimSpace(moment))
	if date != "" {
		return c.readDate(strings.TrimSpace(date) + " " + moment)
	}
	if v, ok := readNumber(moment); ok {
		return c.onScale(Number, v)
	}
	if t, ok := readTime(dayLayouts, moment); ok {
		return c.onScale(TimeOfDay, c.afterPrevious(t))
	}
	return c.readDate(withSpaceForT(moment))
}

func (c *Clock) readDate(text string) float64 {
	t, ok := readTime(dateLayouts, text)
	if !ok {
		return math.NaN()
	}
	if c.Scale == "" {
		_, c.zoneOffset = t.Zone()
	}
	return c.onScale(Date, float64(t.Unix()+int64(c.zoneOffset))+fraction(t))
}

func (c *Clock) onScale(scale Scale, v float64) float64 {
	if c.Scale == "" {
		c.Scale = scale
	}
	if c.Scale != scale {
		return math.NaN()
	}
	return v
}

// afterPrevious takes a step back of more than half a day for the passing of midnight.
func (c *Clock) afterPrevious(t time.Time) float64 {
	hour, minute, second := t.Clock()
	seconds := float64((hour*60+minute)*60+second) + fraction(t)
	days := max(0, math.Round((c.previous-seconds)/secondsPerDay))
	c.previous = seconds + days*secondsPerDay
	return c.previous
}

func fraction(t time.Time) float64 { return time.Duration(t.Nanosecond()).Seconds() }

func readNumber(text string) (float64, bool) {
	mark := byte('.')
	if strings.Contains(text, ",") && !strings.Contains(text, ".") {
		mark = ','
	}
	v, err := number.Parse(text, mark)
	return v, err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
}

func readTime(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// withSpaceForT replaces the T between the date and the time of RFC 3339.
func withSpaceForT(text string) string {
	date, rest, hasT := strings.Cut(text, "T")
	if hasT && !strings.Contains(date, " ") {
		return date + " " + rest
	}
	return text
}
