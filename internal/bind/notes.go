package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/syntax"
)

// addNote gives v a note. Equal notes share an index, so a value carries each one once.
func (b *Binder) addNote(v *Value, n note.Note) {
	index, known := b.noteIDs[n]
	if !known {
		index = len(b.Notes)
		b.noteIDs[n] = index
		b.Notes = append(b.Notes, n)
	}
	v.Notes = b.arena.Union(v.Notes, b.arena.Of(index))
}

func assumedNote(def *model.Def) note.Note {
	value := syntax.FormatNumber(def.Value)
	if def.Boolean {
		value = fmt.Sprint(def.Value == 1)
	}
	message := fmt.Sprintf("assumes %s = %s; set that param to be sure", def.Name, value)
	return note.Note{Code: note.Assumed, Message: message}
}

func duplicateNote(used, ignored string) note.Note {
	message := fmt.Sprintf("%s and %s are one event; the first is used", used, ignored)
	return note.Note{Code: note.Duplicate, Message: message}
}

func erratumNote(erratum *model.Erratum) note.Note {
	description := cmp.Or(erratum.Description, "an event behind this may miscount")
	return note.Note{Code: note.Erratum, Message: "erratum " + erratum.Name + ": " + description}
}

func approximateNote(def *model.Def, chosen model.Alternative) note.Note {
	message := def.Name
	switch chosen.Bound {
	case model.Lower:
		message += " is a lower bound"
	case model.Upper:
		message += " is an upper bound"
	default:
		message += " is approximate"
	}
	if chosen.Approx != "" {
		message += ": " + chosen.Approx
	}
	return note.Note{Code: note.Approximate, Message: message}
}

// NotesOf returns the notes that v carries in every row. If v never has a value, they say why.
func (b *Binder) NotesOf(v Value) []note.Note {
	if v.Never {
		return b.LackNotes(v.Lacks)
	}
	var notes []note.Note
	for _, index := range v.Notes {
		notes = append(notes, b.Notes[index])
	}
	if len(v.Dropped) > 0 {
		notes = append(notes, b.partialNote(v.Dropped))
	}
	return notes
}

// partialNote names the optional terms that count as 0.
func (b *Binder) partialNote(dropped Set) note.Note {
	var terms []string
	for _, index := range dropped {
		term := b.describeDrop(b.Drops[index])
		if !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	// A compiled program is shared by goroutines, so this must not write to the binder's arena.
	lacks := b.lacksOf(dropped, new(Arena))
	message := "partial: counts " + phrase.List(terms) + " as 0, which the input lacks" + b.hints(lacks)
	return note.Note{Code: note.Partial, Message: message}
}

// describeDrop returns a dropped term, with the events that it lacks unless it is that event itself.
func (b *Binder) describeDrop(drop Drop) string {
	events := phrase.List(b.Names(drop.Lacks))
	if events == drop.Term {
		return drop.Term
	}
	// The term goes into a list that has an "and" of its own.
	return drop.Term + " (" + strings.Replace(events, " and ", ", ", 1) + ")"
}

// Names returns the names of a set of bindings.
func (b *Binder) Names(bindings Set) []string {
	var names []string
	for _, index := range bindings {
		names = append(names, b.Bindings[index].Def.Name)
	}
	return names
}

// LackNotes says what is absent, a note for each kind of thing.
func (b *Binder) LackNotes(lacks Set) []note.Note {
	var events, params, unbound, aggregates []string
	for _, index := range lacks {
		def := b.Bindings[index].Def
		switch {
		case b.Bindings[index].isAggregate:
			aggregates = append(aggregates, def.Name)
		case def.Kind == model.Event:
			events = append(events, def.Name)
		case def.Kind == model.Param:
			params = append(params, def.Name)
		default:
			unbound = append(unbound, def.Name)
		}
	}
	var notes []note.Note
	if events != nil {
		message := "the input lacks " + phrase.List(events) + b.hints(lacks)
		notes = append(notes, note.Note{Code: note.MissingEvent, Message: message})
	}
	if unbound != nil {
		message := "the input lacks " + phrase.List(unbound) + ", for which this catalog has no events"
		notes = append(notes, note.Note{Code: note.MissingEvent, Message: message})
	}
	if aggregates != nil {
		notes = append(notes, absentAggregatesNote(phrase.List(aggregates)))
	}
	if params != nil {
		message := "needs a value for the param " + phrase.List(params)
		notes = append(notes, note.Note{Code: note.MissingParam, Message: message})
	}
	return notes
}

// hints returns the end of a message that says how to record what is lacking, or "".
func (b *Binder) hints(lacks Set) string {
	var hints []string
	for _, index := range lacks {
		hint := b.Bindings[index].Def.Hint
		if hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	if hints == nil {
		return ""
	}
	return "; record with " + phrase.List(hints)
}

// ZeroDivisorNote names the divisor of a division.
func (b *Binder) ZeroDivisorNote(division graph.ID) note.Note {
	divisor, ok := b.Divisors[division]
	if !ok {
		return note.Note{Code: note.ZeroDivisor, Message: "a divisor is zero"}
	}
	return note.Note{Code: note.ZeroDivisor, Message: "the divisor " + b.describeOperand(divisor) + " is zero"}
}

// describeOperand returns the text of an operand, with its input column if that has another name.
func (b *Binder) describeOperand(operand Operand) string {
	const maxBytes = 160
	text := phrase.Clip(operand.Node.String(), maxBytes)
	if operand.Name == nil {
		return text
	}
	n := b.Graph.Nodes[operand.Name.Node]
	if n.Op != graph.Input {
		return text
	}
	column := b.Columns.Names[n.Index]
	if strings.EqualFold(column, operand.Name.Def.Name) {
		return text
	}
	return text + " (" + column + ")"
}
