package eventname

import (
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
	"c": "cmask", "e": "edge", "i": "inv", "u": "umask", "ocr_msr_val": "offcore_rsp",
	"threshold": "cmask", "edgedetect": "edge", "invert": "inv", "anythread": "any", "filter1": "config1",
}

// Terms splits an event into its lower-case name, which is "" for a bare
// encoding, and the terms that change what it counts.
func Terms(event string) (base string, terms Encoding) {
	event = strings.ToLower(event)
	if _, rest, ok := strings.Cut(event, "::"); ok { // libpfm's PMU prefix
		event = rest
	}
	if !strings.ContainsAny(event, "/:") {
		return event, nil
	}
	pmu, body, modifiers, _ := cutSlashes(event)
	var words []string
	terms = Encoding{}
	for i, part := range strings.FieldsFunc(body+":"+modifiers, func(r rune) bool { return r == ',' || r == ':' }) {
		part = strings.TrimSpace(part)
		name, value, ok := parseTerm(part)
		switch {
		case strings.HasPrefix(part, "name=") || name == "period" || part == "perf_metrics":
		case ok && (i > 0 || strings.Contains(part, "=")):
			terms[name] = value
		default:
			words = append(words, part)
		}
	}
	base = strings.Join(words, ".")
	if pmu = strings.TrimPrefix(pmu, "uncore_"); pmu != "" && pmu != "cpu" {
		base = strings.TrimSuffix(pmu+"/"+base, "/")
	}
	return base, terms
}

func parseTerm(part string) (name string, value uint64, ok bool) {
	name, digits, explicit := strings.Cut(part, "=")
	if !explicit {
		switch i := strings.IndexAny(part, "0123456789"); {
		case i > 0 && slices.Contains([]string{"c", "e", "i", "u", "eq"}, part[:i]):
			name, digits = part[:i], part[i:]
		case slices.Contains([]string{"edge", "inv", "any", "edgedetect", "invert", "anythread", "percore"}, part):
			digits = "1"
		}
	}
	if synonym, ok := termSynonyms[name]; ok {
		name = synonym
	}
	value, err := strconv.ParseUint(digits, 0, 64)
	return name, value, err == nil && name != ""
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
	order := func(name string) string { return map[string]string{"event": " 1", "umask": " 2"}[name] + name }
	names := slices.SortedFunc(maps.Keys(e), func(a, b string) int { return strings.Compare(order(a), order(b)) })
	for i, name := range names {
		names[i] = name + "=0x" + strconv.FormatUint(e[name], 16)
	}
	return strings.Join(names, ",")
}

// Key is equal for encodings that program the same event: a term of 0 is no term.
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
	rest := code
	for name, bits := range l {
		for i, bit := range bits {
			terms[name] |= code >> bit & 1 << i
			rest &^= 1 << bit
		}
	}
	delete(terms, "ignored")
	return terms, rest == 0 && len(l) > 0
}

// RawCode reads perf's spelling of a raw event, such as r01c2.
func RawCode(base string) (uint64, bool) {
	digits, ok := strings.CutPrefix(base, "r")
	code, err := strconv.ParseUint(strings.TrimPrefix(digits, "0x"), 16, 64)
	return code, ok && err == nil
}
