// Package tomldoc decodes TOML into a tree that knows where each key and value is.
//
// BurntSushi/toml decides what is valid and what each value is, but keeps no
// positions, and deep nesting or long keys exhaust its memory. So a light scan
// goes first: it enforces the limits and records the offsets.
package tomldoc

import (
	"errors"
	"strings"

	"github.com/BurntSushi/toml"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. Other covers dates and times.
const (
	Table Kind = iota
	Array
	String
	Number
	Bool
	Other
)

// String describes the kind for a message, as in "must be a table".
func (k Kind) String() string {
	switch k {
	case Table:
		return "a table"
	case Array:
		return "an array"
	case String:
		return "a string"
	case Number:
		return "a number"
	case Bool:
		return "true or false"
	}
	return "a date"
}

// A Value is one TOML value. Positions are byte offsets.
type Value struct {
	Kind   Kind
	Key    string // "" for an element of an array
	KeyPos int
	Pos    int
	Text   string            // of a String
	Number float64           // 1 or 0 for a Bool
	Items  []*Value          // an array's elements, or a table's entries in file order
	byKey  map[string]*Value // an index of Items, in a large table only
}

// An Error is a fault at a byte offset.
type Error struct {
	Pos       int
	Message   string
	OverLimit bool // the document may be valid, but it nests too deeply or has too long a key
}

// Get returns the entry of a table, or nil.
func (v *Value) Get(key string) *Value {
	if v.byKey != nil {
		return v.byKey[key]
	}
	if v.Kind != Table {
		return nil
	}
	for _, item := range v.Items {
		if item.Key == key {
			return item
		}
	}
	return nil
}

// entry returns the entry of a table, and adds it if it is new.
func (v *Value) entry(key string, pos int, from *slab) *Value {
	const largestUnindexed = 16 // entries; so few are quicker to search than to index
	found := v.Get(key)
	if found != nil {
		return found
	}
	item := v.addItem(from)
	item.Key = key
	item.KeyPos = pos
	item.Pos = pos
	if v.byKey != nil {
		v.byKey[key] = item
	} else if len(v.Items) > largestUnindexed {
		v.byKey = map[string]*Value{}
		for _, each := range v.Items {
			v.byKey[each.Key] = each
		}
	}
	return item
}

// addItem appends an empty value to a table or an array.
func (v *Value) addItem(from *slab) *Value {
	if v.Items == nil {
		v.Items = from.items()
	}
	item := from.value()
	v.Items = append(v.Items, item)
	return item
}

// Parse decodes a document, which must not start with a byte order mark.
func Parse(text string) (*Value, *Error) {
	s := scanner{text: text, slab: &slab{}}
	root := s.document()
	if s.limit != nil {
		return nil, s.limit
	}
	if s.failed {
		// The decoder words the fault better. But the text after the fault has not been
		// checked against the limits, so the decoder gets only a little of it.
		text = text[:min(len(text), s.at+maxKeyLength)]
	}
	var decoded map[string]any
	if _, err := toml.Decode(text, &decoded); err != nil {
		return nil, locate(err, text)
	}
	if s.failed {
		return nil, &Error{Pos: min(s.at, len(text)), Message: "this is not valid TOML"}
	}
	root.fill(decoded)
	return root, nil
}

// locate converts an error of the decoder to one whose position is within text.
func locate(err error, text string) *Error {
	located, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return &Error{Message: err.Error()}
	}
	pos := max(0, min(located.Position.Start, len(text)))
	return &Error{Pos: pos, Message: lowerFirst(located.Message)}
}

// lowerFirst fixes the decoder's messages that start with a capital.
func lowerFirst(message string) string {
	if rest, ok := strings.CutPrefix(message, "Key "); ok {
		return "key " + rest
	}
	return message
}

// fill copies the decoder's values into the tree that the scan built.
func (v *Value) fill(decoded any) {
	switch d := decoded.(type) {
	case map[string]any:
		for _, item := range v.Items {
			item.fill(d[item.Key])
		}
	case []map[string]any:
		for i, item := range v.Items[:min(len(d), len(v.Items))] {
			item.fill(d[i])
		}
	case []any:
		for i, item := range v.Items[:min(len(d), len(v.Items))] {
			item.fill(d[i])
		}
	case string:
		v.Kind = String
		v.Text = d
	case int64:
		v.setNumber(float64(d))
	case float64:
		v.setNumber(d)
	case bool:
		v.setBool(d)
	default:
		v.Kind = Other
	}
}

func (v *Value) setNumber(number float64) {
	v.Kind = Number
	v.Number = number
}

func (v *Value) setBool(truth bool) {
	v.Kind = Bool
	if truth {
		v.Number = 1
	}
}
