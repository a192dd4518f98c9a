package perfscript

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/profile"
)

const nanosecondsPerSecond = 1e9

// An event is one that the samples or the header name.
type event struct {
	name        string
	column      int
	fixedPeriod uint64 // from the header, or 0
	copies      int    // how often the header lists it

	isSampled bool // it has a sample, and so a column
	hasPeriod bool // its samples state their periods
}

// events are those of one input.
type events struct {
	byName  map[string]*event
	all     []*event
	columns []*event // those that have samples
}

func (e *events) named(name []byte) (*event, error) {
	if known := e.byName[string(name)]; known != nil {
		return known, nil
	}
	if len(e.all) == profile.MaxEvents {
		return nil, profile.ErrTooManyEvents
	}
	added := &event{name: string(name)}
	e.byName[added.name] = added
	e.all = append(e.all, added)
	return added, nil
}

// declare reads a line of the header. One that describes an event is like
// "# event : name = cycles, , size = 112, { sample_period, sample_freq } = 4000, freq = 1".
func (e *events) declare(comment string) error {
	description, isEvent := strings.CutPrefix(comment, "# event : name = ")
	if !isEvent {
		return nil
	}
	name, attributes, _ := strings.Cut(description, ", ")
	declared, err := e.named([]byte(name))
	if err != nil {
		return err
	}
	// The header of a further recording lists its events again.
	if len(e.columns) == 0 {
		declared.copies++
	}
	_, period, _ := strings.Cut(attributes, "sample_freq } = ")
	period, _, _ = strings.Cut(period, ",")
	declared.fixedPeriod = 0
	if !strings.Contains(attributes, ", freq = 1") {
		declared.fixedPeriod, _ = strconv.ParseUint(period, 10, 64) // it stays 0 if there is none
	}
	return nil
}

// weigh returns the column of a sample's event, and the sample's period, which is 1 if that is not known.
func (e *events) weigh(h *header) (column int, period float64, err error) {
	ev, err := e.named(h.event)
	if err != nil {
		return 0, 0, err
	}
	hasPeriod := h.hasPeriod || ev.fixedPeriod > 0
	if !ev.isSampled {
		ev.isSampled = true
		ev.hasPeriod = hasPeriod
		ev.column = len(e.columns)
		e.columns = append(e.columns, ev)
	}
	switch {
	case hasPeriod != ev.hasPeriod:
		return 0, 0, fmt.Errorf("some samples of %s have a period, and some have none", phrase.Printable(ev.name))
	case h.hasPeriod:
		return ev.column, float64(h.period), nil
	}
	return ev.column, float64(max(ev.fixedPeriod, 1)), nil
}

// finish gives the profile its events, with their notes.
func (e *events) finish(model *profile.Profile, warn func(format string, args ...any)) {
	e.addUnsampled()
	for column, ev := range e.columns {
		described := profile.Event{Name: strings.TrimSuffix(ev.name, ":S"), PerUnit: 1, CountsSamples: true}
		switch {
		case !ev.hasPeriod && len(e.columns) == 1:
			described.Name = profile.SamplesEvent
		case !ev.hasPeriod:
			described.Name = ev.name + " " + profile.SamplesEvent
		case isClock(ev.name):
			described.Unit = string(eventname.Seconds)
			described.PerUnit = nanosecondsPerSecond
		}
		if !ev.hasPeriod {
			warn("the samples of %s have no periods, so only their number is known; use perf script -F +period",
				ev.name)
		}
		if ev.copies > 1 { // the text does not say which copy a sample belongs to
			described.PerUnit *= float64(ev.copies)
			message := fmt.Sprintf("%s was recorded %d times; the mean of the copies is used", ev.name, ev.copies)
			model.Notes = append(model.Notes, note.OnColumn{Column: column, Code: note.Duplicate, Message: message})
		}
		model.Events = append(model.Events, described)
	}
}

// addUnsampled gives a column of zeros to each event that was recorded, but too rare to be sampled.
// It does nothing if the header spells the events in another way than the samples do.
func (e *events) addUnsampled() {
	if slices.ContainsFunc(e.columns, func(ev *event) bool { return ev.copies == 0 || !ev.hasPeriod }) {
		return
	}
	for _, ev := range e.all {
		isTracker := strings.HasPrefix(ev.name, "dummy") // perf adds it to follow processes, and it never counts
		if !ev.isSampled && !isTracker {
			ev.hasPeriod = true
			e.columns = append(e.columns, ev)
		}
	}
}

// isClock reports whether the periods of an event are nanoseconds. Its name may have terms or modifiers.
func isClock(name string) bool {
	base, _, _ := strings.Cut(name, "/")
	base, _, _ = strings.Cut(base, ":")
	return eventname.IsClock(base)
}
