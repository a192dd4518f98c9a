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

func (k Kind) String() string {
	return [...]string{"a table", "an array", "a string", "a number", "true or false", "a date"}[k]
}

// A Value is one TOML value. Positions are byte offsets.
type Value struct {
	Kind   Kind
	Key    string
	KeyPos int
	Pos    int
	Text   string
	Number float64  // 1 or 0 for a Bool
	Items  []*Value // an array's elements, or a table's entries in file order
	byKey  map[string]*Value
}

// An Error is a fault at a byte offset.
type Error struct {
	Pos     int
	Message string
}

// Get returns the entry of a table, or nil.
func (v *Value) Get(key string) *Value {
	if v.byKey != nil {
		return v.byKey[key]
	}
	for _, item := range v.Items {
		if item.Key == key && v.Kind == Table {
			return item
		}
	}
	return nil
}

func (v *Value) entry(key string, pos int) *Value {
	if found := v.Get(key); found != nil {
		return found
	}
	item := &Value{Key: key, KeyPos: pos, Pos: pos}
	v.Items = append(v.Items, item)
	const searchable = 16
	if v.byKey != nil {
		v.byKey[key] = item
	} else if len(v.Items) > searchable {
		v.byKey = map[string]*Value{}
		for _, each := range v.Items {
			v.byKey[each.Key] = each
		}
	}
	return item
}

// Parse decodes a document, which must not start with a byte order mark.
func Parse(text string) (*Value, *Error) {
	s := scanner{text: text}
	root := s.document()
	if s.limit != nil {
		return nil, s.limit
	}
	if s.failed {
		// What follows the fault was not held to the limits.
		text = text[:min(len(text), s.at+maxKeyLength)]
	}
	var decoded map[string]any
	if _, err := toml.Decode(text, &decoded); err != nil {
		var located toml.ParseError
		if errors.As(err, &located) {
			return nil, &Error{max(0, min(located.Position.Start, len(text))), lowerFirst(located.Message)}
		}
		return nil, &Error{0, err.Error()}
	}
	if s.failed {
		return nil, &Error{min(s.at, len(text)), "this is not valid TOML"}
	}
	root.fill(decoded)
	return root, nil
}

func lowerFirst(message string) string {
	if rest, ok := strings.CutPrefix(message, "Key "); ok {
		return "key " + rest
	}
	return message
}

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
		v.Kind, v.Text = String, d
	case int64:
		v.Kind, v.Number = Number, float64(d)
	case float64:
		v.Kind, v.Number = Number, d
	case bool:
		if v.Kind = Bool; d {
			v.Number = 1
		}
	default:
		v.Kind = Other
	}
}
