// Package unit parses the units of a catalog and does arithmetic on them.
//
// A unit is held as one exponent for each base unit, one power of ten and one
// other factor, so "kbyte/second" is byte¹ second⁻¹ 10³, and "KiB" is byte¹ 1024.
// Multiplying units adds their exponents. A catalog can add base units of its
// own, and names for multiples of others; a [Table] holds them.
package unit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/metricc.git/internal/spell"
)

// prefixes maps each SI prefix to its power of ten.
var prefixes = map[string]int{
	"p": -12, "n": -9, "u": -6, "µ": -6, "m": -3,
	"k": 3, "M": 6, "G": 9, "T": 12, "P": 15,
}

// derivedNames lists, for messages, the built-in units that are made of base units.
var derivedNames = []string{"watt", "hertz", "KiB", "MiB", "GiB", "ms", "us", "ns"}

// roundingError is the relative difference below which two sizes are the same.
const roundingError = 1e-12

// A Unit is a product of base units and a size. The zero value is the unit 1.
type Unit struct {
	Dimensions Dimensions
	Scale      int // the power of ten: 3 for kbyte, -2 for %

	factor   float64 // the part of the size that is no power of ten, or 0 for none
	hasHertz bool    // so it stands for cycles a second as well as for 1/second
}

// A Table holds the units that a catalog defines, by name. A nil one has only the built-in units.
type Table map[string]Unit

// Parse is [Table.Parse] for the built-in units.
func Parse(text string) (Unit, error) { return Table(nil).Parse(text) }

// Parse reads a unit such as "instruction/cycle", "1/kinstruction" or "%".
// A "/" applies to the next factor alone, so "byte/second*cycle" multiplies by cycle.
func (t Table) Parse(text string) (Unit, error) {
	var product Unit
	power := 1
	for {
		end := strings.IndexAny(text, "*/")
		if end < 0 {
			end = len(text)
		}
		word := strings.TrimSpace(text[:end])
		factor, ok := t.lookup(word)
		if !ok {
			return Unit{}, t.unknown(word)
		}
		product = product.Times(factor, power)
		if end == len(text) {
			return product, nil
		}
		power = 1
		if text[end] == '/' {
			power = -1
		}
		text = text[end+1:]
	}
}

func (t Table) unknown(word string) error {
	names := slices.Concat(bases[:], derivedNames, slices.Sorted(maps.Keys(t)))
	return fmt.Errorf("unknown unit %q%s; declare it in a [unit] table, or use %s, 1 and %%, joined by * and /",
		word, spell.Hint(word, slices.Values(names)), strings.Join(names, ", "))
}

// lookup reads one word. A whole name wins over a prefix and a shorter name.
func (t Table) lookup(word string) (Unit, bool) {
	if u, ok := symbol(word); ok {
		return u, true
	}
	if u, ok := t.named(word); ok {
		return u, true
	}
	power, name, hasPrefix := cutPrefix(word)
	u, ok := t.named(name)
	u.Scale += power
	return u, ok && hasPrefix
}

// cutPrefix splits an SI prefix from the start of a word, and returns its power of ten.
func cutPrefix(word string) (power int, rest string, ok bool) {
	_, size := utf8.DecodeRuneInString(word)
	power, ok = prefixes[word[:size]]
	return power, word[size:], ok
}

// symbol returns a built-in unit that takes no prefix.
func symbol(word string) (Unit, bool) {
	switch word {
	case "1":
		return Unit{}, true
	case "%":
		return Unit{Scale: -2}, true
	case "KiB":
		return Unit{Dimensions: dimensionOf("byte"), factor: 1 << 10}, true
	case "MiB":
		return Unit{Dimensions: dimensionOf("byte"), factor: 1 << 20}, true
	case "GiB":
		return Unit{Dimensions: dimensionOf("byte"), factor: 1 << 30}, true
	case "ms", "us", "µs", "ns":
		power, _, _ := cutPrefix(word)
		return Unit{Dimensions: dimensionOf("second"), Scale: power}, true
	}
	return Unit{}, false
}

// named returns a unit that can take a prefix.
func (t Table) named(name string) (Unit, bool) {
	switch {
	case slices.Contains(bases[:], name):
		return Base(name), true
	case name == "watt":
		return Base("joule").Times(Base("second"), -1), true
	case name == "hertz":
		return Unit{hasHertz: true}.Times(Base("second"), -1), true
	}
	u, ok := t[name]
	return u, ok
}

// Base returns the base unit of this name. If the name is not built in, the unit is like no other.
func Base(name string) Unit { return Unit{Dimensions: dimensionOf(name)} }

// Multiple returns the unit that is size times the unit 1. size must be positive and finite.
func Multiple(size float64) Unit {
	power := math.Round(math.Log10(size))
	if math.Abs(math.Pow(10, power)/size-1) < roundingError {
		return Unit{Scale: int(power)}
	}
	return Unit{factor: size}
}

// Times returns u times v to the given power.
func (u Unit) Times(v Unit, power int) Unit {
	u.Dimensions = u.Dimensions.times(v.Dimensions, power)
	u.Scale += power * v.Scale
	u.hasHertz = u.hasHertz || v.hasHertz
	if v.factor == 0 {
		return u
	}
	product := u.otherFactor() * math.Pow(v.factor, float64(power))
	rest := Multiple(min(max(product, smallestSize), largestSize))
	u.Scale += rest.Scale
	u.factor = rest.factor
	return u
}

func (u Unit) otherFactor() float64 {
	if u.factor == 0 {
		return 1
	}
	return u.factor
}

// Pow returns u to a power. whole is false if a base unit would get an exponent that is
// not a whole number, as in the square root of cycle. Only the size of the result is then right.
func (u Unit) Pow(power float64) (result Unit, whole bool) {
	size := math.Pow(u.Size(), power)
	result = Multiple(min(max(size, smallestSize), largestSize))
	result.hasHertz = u.hasHertz
	for _, t := range u.Dimensions.terms() {
		exponent := float64(t.exponent) * power
		nearest := math.Round(exponent)
		if math.Abs(exponent-nearest) > roundingError {
			return result, false
		}
		result = result.Times(Base(t.name), int(nearest))
	}
	return result, true
}

// IsDecimal reports whether the size of u is a power of ten.
func (u Unit) IsDecimal() bool { return u.factor == 0 }

// Fraction returns the size of u in base units, as above / below. Dividing by 1000 is more accurate than
// multiplying by 0.001.
func (u Unit) Fraction() (above, below float64) {
	return u.otherFactor() * math.Pow10(max(0, u.Scale)), math.Pow10(max(0, -u.Scale))
}

// Size returns how many base units u is: 1024 for KiB.
func (u Unit) Size() float64 {
	above, below := u.Fraction()
	return above / below
}

// SameSize reports whether u and v are the same multiple of their base units.
func (u Unit) SameSize(v Unit) bool { return math.Abs(u.Times(v, -1).Size()-1) < roundingError }

// SameDimensions reports whether u and v measure the same thing. A hertz is both 1/second and cycle/second.
func (u Unit) SameDimensions(v Unit) bool {
	if u.hasHertz || v.hasHertz {
		return u.Dimensions.withoutCycles() == v.Dimensions.withoutCycles()
	}
	return u.Dimensions == v.Dimensions
}

// WithDimensionsOf returns a unit of the size of u that measures what v does.
func (u Unit) WithDimensionsOf(v Unit) Unit { return v.WithSizeOf(u) }

// WithSizeOf returns a unit of the size of v that measures what u does.
func (u Unit) WithSizeOf(v Unit) Unit {
	u.Scale = v.Scale
	u.factor = v.factor
	return u
}

// String spells u in base units, as in "4096 byte".
func (u Unit) String() string {
	if u.SameSize(Unit{}) {
		return u.Dimensions.String()
	}
	const digits = 15 // a float64 has a few more, which hold only rounding errors
	return strconv.FormatFloat(u.Size(), 'g', digits, 64) + " " + u.Dimensions.String()
}
