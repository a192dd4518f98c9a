// Package flaglist turns options back into the flags that ask for them, for messages and for the HTML page.
package flaglist

import (
	"strconv"
	"strings"

	"example.com/metricc.git/internal/phrase"
)

// A List has each flag with its value, quoted for a shell. Its methods leave out a flag that has its zero value.
type List []string

// Add adds the flag once for each of the values.
func (l *List) Add(name string, values ...string) {
	for _, value := range values {
		if value != "" {
			*l = append(*l, phrase.ShellLine([]string{name, value}))
		}
	}
}

// AddJoined adds a flag whose values are separated by commas.
func (l *List) AddJoined(name string, values []string) { l.Add(name, strings.Join(values, ",")) }

// AddNumber adds a flag that takes a whole number.
func (l *List) AddNumber(name string, value int) {
	if value != 0 {
		l.Add(name, strconv.Itoa(value))
	}
}

// AddIf adds the flag as it is written.
func (l *List) AddIf(flag string, isGiven bool) {
	if isGiven {
		*l = append(*l, flag)
	}
}
