package bind

import (
	"slices"

	"example.com/metricc.git/internal/copies"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/note"
)

// A definition is first lowered over the first column of each event, which
// chooses its formula and shows which events it needs. If one of them has copies,
// it is lowered again over the first group that has them all, along with all that
// it uses. If no group has them, each definition that it uses finds a group of its own.

var (
	doubtNote = note.Note{Code: note.Duplicate, Message: copies.Doubt}
	splitNote = note.Note{
		Code:    note.Duplicate,
		Message: "an event was counted more than once, but no one group has all the events that this needs",
	}
)

// A placer holds the state of choosing among copies. The zero value is in no group.
type placer struct {
	firstCopies bool // the first lowering is under way
	number      int  // of the group that the formula being lowered reads from, or 0
	needs       map[*Binding]Set
	done        map[placement]*Binding
}

// A placement is a definition in the group with this number, or in none for 0.
type placement struct {
	def    *model.Def
	number int
}

func (b *Binder) choosesCopies() bool { return b.Columns.groups != nil && !b.placer.firstCopies }

// withFirstCopies runs lower, which then reads each event from its first column.
func (b *Binder) withFirstCopies(lower func()) {
	b.placer.firstCopies = true
	lower()
	b.placer.firstCopies = false
}

// inGroup runs lower, which then prefers the group with this number.
func (b *Binder) inGroup(number int, lower func()) {
	outer := b.placer.number
	b.placer.number = number
	lower()
	b.placer.number = outer
}

// group returns the group with this number, from 1. For 0 it returns nil, which has no events.
func (b *Binder) group(number int) group {
	if number == 0 {
		return nil
	}
	return b.Columns.groups[number-1]
}

// bindInGroup is Bind where events have copies.
func (b *Binder) bindInGroup(def *model.Def) *Binding {
	var first *Binding
	b.withFirstCopies(func() { first = b.Bind(def) })
	need := b.needOf(first)
	if !b.hasCopies(need) {
		return first
	}
	number := b.placer.number
	if !b.holds(number, need) {
		isOneCount := first.Formula == nil || def.Kind == model.Counter && len(need) == 1
		if isOneCount {
			return first // a count on its own belongs to no group, and keeps the note that it has copies
		}
		number = b.firstHolding(need)
	}
	key := placement{def: def, number: number}
	if b.placer.done[key] == nil {
		b.placer.done[key] = b.place(first, number)
	}
	return b.placer.done[key]
}

// place lowers a definition again, over the group that has all its events, or else over several.
func (b *Binder) place(first *Binding, number int) *Binding {
	result := &Binding{Def: first.Def, Column: NoColumn}
	switch {
	case first.Formula == nil:
		member := b.group(number)[first.Column]
		result.Column = member.Index
		result.Value = b.input(first.Def, member.Index)
	case number == 0:
		b.lowerAgain(result, first, b.holdingMost(b.singleEvents(first.Uses())))
		b.addNote(&result.Value, splitNote)
	default:
		b.lowerAgain(result, first, number)
	}
	need := b.needOf(first)
	if number != 0 && len(need) > 1 {
		for _, event := range need {
			member := b.group(number)[int(event)]
			result.Together = append(result.Together, member.Index)
			if member.Doubtful {
				b.addNote(&result.Value, doubtNote)
			}
		}
	}
	b.add(result)
	return result
}

// lowerAgain gives result the formula that was chosen for first.
func (b *Binder) lowerAgain(result, first *Binding, number int) {
	for _, alternative := range first.Def.Alternatives {
		if alternative.Formula == first.Formula.Source {
			b.inGroup(number, func() { result.Formula = b.Lower(alternative.Formula) })
			b.takeFormula(result, alternative)
			return
		}
	}
}

// LowerTogether lowers a threshold, or the sides of an invariant. The counts that
// they name come from one group where that is possible. A metric keeps its own group otherwise.
func (b *Binder) LowerTogether(sources ...*model.Formula) []*Formula {
	formulas := make([]*Formula, len(sources))
	lowerAll := func() {
		for i, source := range sources {
			formulas[i] = b.Lower(source)
		}
	}
	if !b.choosesCopies() {
		lowerAll()
		return formulas
	}
	b.withFirstCopies(lowerAll)
	var uses []*Binding
	for _, f := range formulas {
		uses = append(uses, f.Uses...)
	}
	b.inGroup(b.holdingMost(b.singleEvents(uses)), lowerAll)
	return formulas
}

// needOf returns the first columns of the events that a binding of the first lowering needs in one group.
func (b *Binder) needOf(first *Binding) Set {
	if b.placer.needs == nil {
		b.placer.needs = map[*Binding]Set{}
		b.placer.done = map[placement]*Binding{}
	}
	need, known := b.placer.needs[first]
	if known || first.Never {
		return need
	}
	if first.Column != NoColumn && (!first.Def.NeedsNoCounter() || b.Columns.repeated[first.Column]) {
		need = b.arena.Of(first.Column)
	}
	for _, used := range first.Uses() {
		need = b.arena.Union(need, b.needOf(used))
	}
	b.placer.needs[first] = need
	return need
}

// singleEvents returns the events of the bindings that need only one. Those cannot find the right group themselves.
func (b *Binder) singleEvents(firsts []*Binding) Set {
	var events Set
	for _, first := range firsts {
		need := b.needOf(first)
		if len(need) == 1 {
			events = b.arena.Union(events, need)
		}
	}
	return events
}

func (b *Binder) hasCopies(need Set) bool {
	isCutShort := len(need) == MaxSet
	return isCutShort || slices.ContainsFunc(need, func(event int32) bool { return b.Columns.repeated[int(event)] })
}

func (b *Binder) holds(number int, need Set) bool {
	return len(need) < MaxSet && b.group(number).count(need) == len(need)
}

// firstHolding returns the number of the first group that has all the events, or 0.
func (b *Binder) firstHolding(need Set) int {
	number := b.holdingMost(need)
	if !b.holds(number, need) {
		return 0
	}
	return number
}

// holdingMost returns the number of the first group that has the most of the events, or 0 if none has any.
func (b *Binder) holdingMost(events Set) int {
	best, most := 0, 0
	for i, g := range b.Columns.groups {
		count := g.count(events)
		if count > most {
			best = i + 1
			most = count
		}
	}
	return best
}
