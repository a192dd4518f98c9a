package eventname

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// An Encoding maps perf's term names (event, umask, cmask, …) to their values.
type Encoding map[string]uint64

// termSynonyms maps Intel's and LIKWID's words for a term to perf's.
var termSynonyms = map[string]string{
	// Intel
	"c":           "cmask",
	"e":           "edge",
	"i":           "inv",
	"u":           "umask",
	"ocr_msr_val": "offcore_rsp",
	"filter1":     "config1",
	// LIKWID
	"threshold":  "cmask",
	"edgedetect": "edge",
	"invert":     "inv",
	"anythread":  "any",
}

// Terms splits an event into its lower-case name, which is "" for a bare
// encoding, and the terms that change what it counts. The name of an event of
// another PMU than the core's starts with that PMU, as in "imc/cas_count_read".
func Terms(event string) (base string, terms Encoding) {
	event = strings.ToLower(event)
	if _, rest, ok := strings.Cut(event, "::"); ok { // libpfm's PMU prefix
		event = rest
	}
	if !strings.ContainsAny(event, "/:") {
		return event, nil
	}
	spec, _ := cutSlashes(event)
	isSeparator := func(r rune) bool { return r == ',' || r == ':' }
	var words []string
	terms = Encoding{}
	for i, part := range strings.FieldsFunc(spec.body+":"+spec.modifiers, isSeparator) {
		part = strings.TrimSpace(part)
		name, value, ok := parseTerm(part)
		// Without "=", the first part is the event's name even if it looks like a term, such as c1.
		isTerm := ok && (i > 0 || strings.Contains(part, "="))
		switch {
		case strings.HasPrefix(part, "name=") || name == "period" || part == "perf_metrics":
			// These do not change what is counted.
		case isTerm:
			terms[name] = value
		default:
			words = append(words, part)
		}
	}
	base = strings.Join(words, ".")
	pmu := strings.TrimPrefix(spec.pmu, "uncore_")
	if pmu != "" && pmu != CorePMU {
		base = strings.TrimSuffix(pmu+"/"+base, "/")
	}
	return base, terms
}

// parseTerm reads a term such as "cmask=1", "c1" or "edge", and returns perf's name for it.
func parseTerm(part string) (name string, value uint64, ok bool) {
	name, digits, explicit := strings.Cut(part, "=")
	if !explicit {
		name, digits = splitShortTerm(part)
	}
	if synonym, ok := termSynonyms[name]; ok {
		name = synonym
	}
	value, err := strconv.ParseUint(digits, 0, 64)
	return name, value, err == nil && name != ""
}

// splitShortTerm splits a term that has no "=": a flag, whose value is 1, or
// Intel's short form such as "c1" or "u0x80". digits is "" for anything else.
func splitShortTerm(part string) (name, digits string) {
	switch part {
	case "edge", "inv", "any", "edgedetect", "invert", "anythread", "percore":
		return part, "1"
	}
	firstDigit := strings.IndexAny(part, decimalDigits)
	if firstDigit > 0 {
		switch part[:firstDigit] {
		case "c", "e", "i", "u", "eq":
			return part[:firstDigit], part[firstDigit:]
		}
	}
	return part, ""
}

// ParseEncoding reads terms such as "event=0xc2,umask=0x01".
func ParseEncoding(text string) (Encoding, error) {
	terms := Encoding{}
	for part := range strings.SplitSeq(strings.ToLower(text), ",") {
		name, value, ok := parseTerm(strings.ReplaceAll(part, " ", ""))
		if !ok {
			return nil, fmt.Errorf(`%q is not a term such as "event=0xc2" or "cmask=1"`, part)
		}
		terms[name] = value
	}
	return terms, nil
}

// String lists the terms as perf takes them, event and umask first.
func (e Encoding) String() string {
	names := slices.SortedFunc(maps.Keys(e), func(a, b string) int {
		return cmp.Or(termRank(a)-termRank(b), strings.Compare(a, b))
	})
	for i, name := range names {
		names[i] = name + "=0x" + strconv.FormatUint(e[name], 16)
	}
	return strings.Join(names, ",")
}

func termRank(name string) int {
	switch name {
	case "event":
		return 0
	case "umask":
		return 1
	}
	return 2
}

// Key is equal for encodings that program the same event. A term of 0 is the same as an absent one.
func (e Encoding) Key() string {
	var terms []string
	for name, value := range e {
		if value != 0 {
			terms = append(terms, name+"="+strconv.FormatUint(value, 16))
		}
	}
	slices.Sort(terms)
	return strings.Join(terms, ",")
}

// A Layout gives the bits of a raw code that each term takes, low bits first.
// The term "ignored" holds control bits that do not change the count.
type Layout map[string][]int

// Decode unpacks a raw code. It fails if a bit is set that no term explains.
func (l Layout) Decode(code uint64) (Encoding, bool) {
	terms := Encoding{}
	unexplained := code
	for name, bits := range l {
		for i, bit := range bits {
			value := (code >> bit) & 1
			terms[name] |= value << i
			unexplained &^= 1 << bit
		}
	}
	delete(terms, "ignored")
	return terms, unexplained == 0 && len(l) > 0
}

// Encode packs terms into a raw code. It fails if a value does not fit the bits of its term.
func (l Layout) Encode(terms Encoding) (code uint64, ok bool) {
	for name, value := range terms {
		for _, bit := range l[name] {
			code |= (value & 1) << bit
			value >>= 1
		}
		if value != 0 {
			return 0, false
		}
	}
	return code, true
}

// RawCode reads perf's spelling of a raw event, such as r01c2.
func RawCode(base string) (uint64, bool) {
	digits, ok := strings.CutPrefix(base, "r")
	code, err := strconv.ParseUint(strings.TrimPrefix(digits, "0x"), 16, 64)
	return code, ok && err == nil
}
