package analysis

import "iter"

// Pairs is a list of pairs that are made when they are asked for. A [Change] is over ten times
// as large as the counts behind it, so a long comparison holds only those. The zero value is empty.
type Pairs struct {
	length int
	at     func(index int) *Pair
}

// NewPairs returns a list of that length. at must be safe for concurrent use.
func NewPairs(length int, at func(index int) *Pair) Pairs { return Pairs{length: length, at: at} }

// Len returns the number of pairs.
func (p Pairs) Len() int { return p.length }

// At returns one pair, which the caller may keep but must not change. Each call may compute it anew.
func (p Pairs) At(index int) *Pair { return p.at(index) }

// All yields the pairs in order.
func (p Pairs) All() iter.Seq[*Pair] {
	return func(yield func(*Pair) bool) {
		for index := range p.length {
			if !yield(p.at(index)) {
				return
			}
		}
	}
}
