// Package eventname takes apart event names as perf, VTune, LIKWID and libpfm spell them.
package eventname

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// WallTime is the event that holds elapsed time, in seconds.
const WallTime = "duration_time"

// A Name is an event name without what only says where it was counted.
type Name struct {
	Event string
	Scope string // perf's privilege modifiers, such as "u" or "k"
	PMU   string // the kind of core, on a hybrid processor
	Box   string // one of several like uncore units
	Scale Scale  // of the name's own unit, as in "task-clock (msec)"
}

// Split takes a name apart. Modifiers that do not change the count, such as :p, are dropped.
func Split(raw string) Name {
	var n Name
	n.Event = n.cutTag(strings.TrimSpace(raw))
	pmu, body, modifiers, slashed := cutSlashes(n.Event)
	if !slashed {
		n.Event = n.cutModifiers(n.Event)
		if clock := libpfmClock(n.Event); clock != "" {
			n.Event, n.Scale = clock, cmp.Or(n.Scale, ScaleOf("ns"))
		}
		return n
	}
	body = n.cutModifiers(body)
	if modifiers = strings.TrimPrefix(modifiers, ":"); modifiers != "" {
		modifiers = n.cutModifiers(":" + modifiers)
	}
	if event, instance, found := strings.Cut(body, ","); found && pmu == "hv_24x7" { // POWER counts on each chip or core
		_, box, _ := strings.Cut(instance, "=")
		body, n.Box = event, strings.TrimSuffix(box, "?")
	}
	if isCoreKind(pmu) {
		n.PMU, pmu = pmu, "cpu"
	} else if i := strings.LastIndexByte(pmu, '_'); i > 0 && isNumber(pmu[i+1:]) && !strings.Contains(pmu, ".") {
		pmu, n.Box = pmu[:i], pmu[i+1:]
	}
	if pmu == "cpu" && !strings.ContainsAny(body, ",=") {
		n.Event = body + modifiers
	} else {
		n.Event = pmu + "/" + body + "/" + strings.TrimPrefix(modifiers, ":")
	}
	return n
}

// libpfmClock returns perf's name for a clock that PAPI counts in nanoseconds, or "".
func libpfmClock(event string) string {
	if !strings.Contains(event, "::") {
		return ""
	}
	switch strings.ToLower(event) {
	case "perf::task-clock", "perf::perf_count_sw_task_clock":
		return "task-clock"
	case "perf::cpu-clock", "perf::perf_count_sw_cpu_clock":
		return "cpu-clock"
	}
	return ""
}

func cutSlashes(name string) (pmu, body, modifiers string, ok bool) {
	first, last := strings.IndexByte(name, '/'), strings.LastIndexByte(name, '/')
	if first <= 0 || first == last {
		return "", name, "", false
	}
	return name[:first], name[first+1 : last], name[last+1:], true
}

// cutTag removes a trailing (unit), [unit], [pmu] or [box]. Any other words may change what the count means, so they stay.
func (n *Name) cutTag(name string) string {
	open := strings.LastIndexAny(name, "[(")
	if open <= 0 || !strings.HasSuffix(name, "]") && !strings.HasSuffix(name, ")") {
		return name
	}
	switch tag := name[open+1 : len(name)-1]; {
	case name[open] == '(' && name[open-1] != ' ':
		return name
	case ScaleOf(tag) != Scale{}:
		n.Scale = ScaleOf(tag)
	case name[open] == '(' || strings.ContainsAny(tag, " /%^*") || len(tag) == 1 && !isNumber(tag):
		return name
	case isCoreKind(tag):
		n.PMU = tag
	case strings.ContainsAny(tag, "0123456789"):
		n.Box = tag
	}
	return strings.TrimSpace(name[:open])
}

func (n *Name) cutModifiers(name string) string {
	colon := strings.LastIndexByte(name, ':')
	if colon < 0 {
		return name
	}
	letters := name[colon+1:]
	switch strings.ToUpper(letters) {
	case "SUP":
		letters = "k"
	case "USER":
		letters = "u"
	}
	// A lone capital such as :S is more likely a libpfm unit mask.
	known := strings.ContainsAny(letters, "ukhp") || slices.Contains([]string{"P", "G", "H", "HG", "GH"}, letters)
	if !known || strings.Trim(letters, "ukhIGHpPSDWebR") != "" {
		return name
	}
	for _, letter := range "ukhGHI" {
		if strings.ContainsRune(letters, letter) {
			n.Scope += string(letter)
		}
	}
	if strings.Contains(letters, "R") {
		return name[:colon] + ":R"
	}
	return n.cutModifiers(name[:colon])
}

func isCoreKind(pmu string) bool {
	return pmu == "cpu_core" || pmu == "cpu_atom" || pmu == "cpu_lowpower" ||
		(strings.HasPrefix(pmu, "armv") || strings.HasPrefix(pmu, "apple_")) && strings.Contains(pmu, "_")
}

func isNumber(text string) bool {
	_, err := strconv.ParseUint(text, 10, 32)
	return err == nil
}

// String joins the parts again, in a form that Split reads back.
func (n Name) String() string {
	name := n.Event
	_, body, modifiers, slashed := cutSlashes(name)
	if n.PMU != "" {
		name, slashed = n.PMU+"/"+body+"/"+modifiers, true
	}
	if n.Scope != "" && !slashed {
		name += ":"
	}
	name += n.Scope
	if n.Box != "" {
		name += " [" + n.Box + "]"
	}
	return name
}

// Key is equal for two spellings of one name: it ignores letter case, the
// order and base of terms, and how modifiers are written.
func (n Name) Key() string {
	base, terms := Terms(n.Event)
	if len(terms) == 0 && n.Scope == "" && n.PMU == "" && n.Box == "" {
		return base
	}
	return strings.Join([]string{base, terms.String(), n.Scope, n.PMU, strings.ToLower(n.Box)}, "|")
}

// Key is Split(name).Key().
func Key(name string) string { return Split(name).Key() }

// LikwidBox returns the uncore unit of a LIKWID counter, such as MBOX1 for MBOX1C0, or "".
func LikwidBox(counter string) string {
	box := strings.TrimRight(counter, "0123456789")
	for _, suffix := range []string{"FIX", "C"} {
		if box, ok := strings.CutSuffix(box, suffix); ok && box != "" && isNumber(box[len(box)-1:]) {
			return box
		}
	}
	return ""
}
