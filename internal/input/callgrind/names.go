package callgrind

import (
	"bytes"
	"fmt"
	"strconv"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/profile"
)

// names expands the file's own numbers for one kind of name: "(7) main" defines one, and "(7)" uses it.
type names struct {
	texts    *profile.Names
	byNumber map[uint64]profile.Name
	isUsed   bool // the file has a name of this kind
}

func newNames(texts *profile.Names) names {
	return names{texts: texts, byNumber: map[uint64]profile.Name{}}
}

// lookupOptional is lookup for a line that may name nothing, as "cob=" does. It then returns 0.
func (n *names) lookupOptional(value []byte) (profile.Name, error) {
	if len(bytes.TrimSpace(value)) == 0 {
		return 0, nil
	}
	return n.lookup(value)
}

// lookup returns the name for the value of a line such as "fn=(7) main".
func (n *names) lookup(value []byte) (profile.Name, error) {
	if err := record.CheckSize(len(n.byNumber), 1); err != nil {
		return 0, err
	}
	if err := n.texts.CheckSize(); err != nil {
		return 0, err
	}
	n.isUsed = true
	value = bytes.TrimSpace(value)
	end := bytes.IndexByte(value, ')')
	if end < 0 || value[0] != '(' {
		return n.texts.Intern(value), nil
	}
	number, err := strconv.ParseUint(string(value[1:end]), 10, 64)
	if err != nil { // such as "(below main)"
		return n.texts.Intern(value), nil //nolint:nilerr // it is a name
	}
	name := skipSpace(value[end+1:])
	if len(name) > 0 {
		id := n.texts.Intern(name)
		n.byNumber[number] = id
		return id, nil
	}
	id, ok := n.byNumber[number]
	if !ok {
		return 0, fmt.Errorf("the name (%d) has not been defined", number)
	}
	return id, nil
}
