package perfscript

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/profile"
)

// pageSize is the least step by which the address of an object differs from one process to the next.
const pageSize = 4096

// A symbolName is all that the rows of a profile know of a function.
type symbolName struct{ function, object profile.Name }

// A nameUse has what the samples show of the functions that have one name.
type nameUse struct {
	symbolName
	start    uint64 // of the function of the latest sample, within its page
	hasStart bool
	isShared bool // another function starts elsewhere
	samples  float64
}

// namesakes finds the names that several functions of one object have, as static functions and overloads do.
// Only their addresses tell them apart, so it needs the offsets of the field symoff.
type namesakes map[symbolName]*nameUse

func (n namesakes) useOf(name symbolName) *nameUse {
	if n[name] == nil {
		n[name] = &nameUse{symbolName: name}
	}
	return n[name]
}

// add counts a sample at an address that is offset bytes into its function.
func (u *nameUse) add(at *address, offset uint64) {
	start := (at.withinPage() - offset) % pageSize // the difference may wrap, which leaves the remainder right
	if u.hasStart && start != u.start {
		u.isShared = true
	}
	u.start = start
	u.hasStart = true
	u.samples++
}

// withinPage returns the address modulo pageSize.
func (a *address) withinPage() uint64 {
	const pageDigits = 3
	digits := bytes.TrimRight(a[:], "\x00")
	digits = digits[max(0, len(digits)-pageDigits):]
	inPage, _ := strconv.ParseUint(string(digits), 16, 64) // a frame has only hexadecimal digits there
	return inPage
}

// report warns of the shared names that have enough of all the samples to matter.
func (n namesakes) report(warn func(format string, args ...any), names *profile.Names, samples float64) {
	const leastShare = 0.01
	var shared []*nameUse
	for _, use := range n {
		if use.isShared && use.samples >= leastShare*samples && !isFromJIT(names.Text(use.object)) {
			shared = append(shared, use)
		}
	}
	if shared == nil {
		return
	}
	slices.SortFunc(shared, func(a, b *nameUse) int {
		return cmp.Or(cmp.Compare(b.samples, a.samples), cmp.Compare(a.function, b.function))
	})
	var listed []string
	for _, use := range shared {
		listed = append(listed, phrase.Printable(names.Text(use.function)))
	}
	warn("functions that have the same name, as static ones and overloads may, are counted as one: %s; "+
		"their source lines tell them apart, as with --by function,line", phrase.List(listed))
}

// isFromJIT is true for a perf map, in which one function has a new address each time that it is compiled.
func isFromJIT(object string) bool { return strings.HasSuffix(object, ".map") }
