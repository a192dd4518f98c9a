package suite

import (
	"math"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
)

// A Value is one number of a run.
type Value struct {
	Kind   Kind
	Name   string
	Number float64
	Note   note.Note // a caveat, unless it is the zero value
	Minor  bool      // it is shown only if the user asks for it
}

// A Kind says what a value is, and so which events it gives.
type Kind int

// The kinds. For all but Cost, the benchmark's author chose the name.
const (
	Cost  Kind = iota // the mean of an event of the built-in catalogs for one operation; a time is in seconds
	PerOp             // the mean of something else for one operation, such as passes
	Rate              // something for each second
	Level             // something that is not for one operation, such as a percentile
	Other             // the tool does not say
)

// takenSuffix is added to the name of a benchmark's own counter if that has another meaning.
const takenSuffix = "_counter"

// A row is a record that is being filled.
type row struct {
	record.Record
	weight     string // the event that has the operations
	operations float64
}

// measured returns the record of a run that has values, without its labels. It is valid until the next call.
func (b *Builder) measured(result *Result) record.Record {
	r := &row{weight: eventname.Operations, operations: result.Operations}
	r.Events = b.last.Events[:0]
	r.Counts = b.last.Counts[:0]
	if result.Operations == 0 {
		r.weight = eventname.PerOpDivisor
		r.operations = 1
	}
	r.put(r.weight, r.operations, note.Note{})
	for _, value := range result.Values {
		switch value.Kind {
		case Cost:
			r.put(value.Name, value.Number*r.operations, value.Note)
		case PerOp:
			b.putPerOp(r, value)
		case Rate:
			b.putAverage(r, value, eventname.WallTime)
		case Level:
			b.putAverage(r, value, "")
		case Other:
			b.putOther(r, value)
		}
	}
	b.last = r.Record
	return r.Record
}

// put adds an event. If the row has it already, the first count stays.
func (r *row) put(event string, count float64, caveat note.Note) {
	if slices.Contains(r.Events, event) {
		return
	}
	if math.IsNaN(count) || math.IsInf(count, 0) {
		count = math.NaN()
		caveat = note.Note{Code: note.MissingEvent, Message: "the benchmark gave no finite number for " + event}
	}
	if caveat.Code != "" {
		r.Notes = append(r.Notes, note.OnColumn{Column: len(r.Events), Code: caveat.Code, Message: caveat.Message})
	}
	r.Events = append(r.Events, event)
	r.Counts = append(r.Counts, count)
}

// putPerOp gives passes/op both as the total passes and as the average passes_per_op.
func (b *Builder) putPerOp(r *row, value Value) {
	total := value.Number * r.operations
	perOp := PlainName(value.Name) + eventname.PerOpSuffix
	cost := eventname.CostOf(perOp)
	if cost == eventname.CycleCount || cost == eventname.InstructionCount {
		r.put(cost, total, value.Note)
		return
	}
	// The total is left out if its name already means something else, as ipc does.
	switch {
	case b.meaningOf(value.Name) == record.CountedEvent:
		r.put(value.Name, total, value.Note)
	case b.meaningOf(PlainName(value.Name)) == record.FreeName:
		r.put(PlainName(value.Name), total, value.Note)
	}
	value.Name = perOp
	b.putAverage(r, value, r.weight)
}

// putOther takes a counter with the name of a hardware event for its mean in one
// operation, which is how --benchmark_perf_counters gives it. Any other is an average.
func (b *Builder) putOther(r *row, value Value) {
	if b.meaningOf(value.Name) != record.CountedEvent {
		b.putAverage(r, value, "")
		return
	}
	if value.Name != strings.ToUpper(value.Name) { // libpfm's names are in capitals, so this may be the user's own
		message := "the counter " + value.Name + " is taken to be for one operation"
		value.Note = note.Note{Code: note.Assumed, Message: message}
	}
	b.putPerOp(r, value)
}

// putAverage adds a value as it is. weight is the event that its mean is weighted by, or "".
func (b *Builder) putAverage(r *row, value Value, weight string) {
	name := value.Name
	withoutParts := eventname.Name{Event: name}
	if eventname.Split(name) != withoutParts { // a part of it would be read as a scope or a unit
		name = PlainName(name)
	}
	for name == "" || b.meaningOf(name) != record.FreeName || slices.Contains(r.Events, name) {
		name = PlainName(name) + takenSuffix
	}
	r.put(name, value.Number, value.Note)
	b.suite.Averages[name] = weight
	if !value.Minor && !b.isOwn[name] {
		b.isOwn[name] = true
		b.suite.OwnCounters = append(b.suite.OwnCounters, name)
	}
}

func (b *Builder) meaningOf(name string) record.Meaning {
	meaning, isKnown := b.meanings[name]
	if isKnown {
		return meaning
	}
	lower := strings.ToLower(name)
	switch {
	case lower == eventname.CycleCount, lower == eventname.InstructionCount:
		meaning = record.CountedEvent
	case lower == eventname.WallTime, lower == eventname.CPUTime,
		eventname.IsBenchmarkCounter(name), eventname.CostOf(name) != "":
		meaning = record.TakenName
	case b.ctx.MeaningOf != nil:
		meaning = b.ctx.MeaningOf(name)
	}
	b.meanings[name] = meaning
	return meaning
}

// PlainName turns a unit or a counter's name into one that a formula can use without
// quotes. So "hit-%" becomes hit_pct, and "frames/s" becomes frames_per_s.
func PlainName(name string) string {
	name = strings.ReplaceAll(name, "/", " per ")
	name = strings.ReplaceAll(name, "%", " pct ")
	name = phrase.Underscored(name)
	if name == "" || name[0] >= '0' && name[0] <= '9' {
		return "n" + name
	}
	return name
}
