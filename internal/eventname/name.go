// Package eventname takes apart event names as perf, VTune, LIKWID and libpfm spell them.
//
// One event has many spellings, and a spelling may also say where the event was
// counted: at which privilege level, on which kind of core, or on which box (one
// of several identical uncore units, such as a memory channel). Split separates
// those parts from the event. Terms then separates the event's name from its
// terms, such as cmask=1, and Key puts it all in one form for comparing.
package eventname

import (
	"cmp"
	"strconv"
	"strings"
)

// CorePMU is perf's name for the counters of a core that is not hybrid.
const CorePMU = "cpu"

const (
	// powerPMU is the PMU of POWER's hypervisor, which counts on each chip or core.
	powerPMU = "hv_24x7"

	decimalDigits = "0123456789"
)

// The modifiers of an event, as perf-list(1) gives them.
const (
	allModifiers = "ukhIGHpPSDWebR"
	// scopeModifiers restrict where an event counts. A Name's Scope has them in this order.
	scopeModifiers = "ukhGHI"
	// latencyModifier asks for the retire latency, which is another quantity than the count.
	latencyModifier = "R"
)

// A Name is an event name, split into what was counted and where.
type Name struct {
	Event string
	Scope string // perf's privilege modifiers, such as "u" or "k"
	PMU   string // the kind of core, on a hybrid processor
	Box   string // one of several identical uncore units
	Scale Scale  // of the name's own unit, as in "task-clock (msec)"
}

// A slashedName is perf's form pmu/body/modifiers, as in cpu/event=0x3c/u.
type slashedName struct{ pmu, body, modifiers string }

// cutSlashes splits perf's form. A name in any other form is returned whole, as the body.
func cutSlashes(name string) (slashedName, bool) {
	first := strings.IndexByte(name, '/')
	last := strings.LastIndexByte(name, '/')
	if first <= 0 || first == last {
		return slashedName{body: name}, false
	}
	return slashedName{pmu: name[:first], body: name[first+1 : last], modifiers: name[last+1:]}, true
}

// Split takes a name apart. Modifiers that do not change the count, such as :p, are dropped.
func Split(raw string) Name {
	var n Name
	name := n.cutTag(strings.TrimSpace(raw))
	if spec, ok := cutSlashes(name); ok {
		n.Event = n.cutPlaces(spec)
		return n
	}
	n.Event = n.cutModifiers(name)
	clock := libpfmClock(n.Event)
	if clock != "" {
		n.Event = clock
		n.Scale = cmp.Or(n.Scale, ScaleOf("ns"))
	}
	return n
}

// cutPlaces moves the scope, the kind of core and the box of a slashed name into n, and returns the event.
func (n *Name) cutPlaces(spec slashedName) string {
	body := n.cutModifiers(spec.body)
	modifiers := strings.TrimPrefix(spec.modifiers, ":")
	if modifiers != "" {
		modifiers = n.cutModifiers(":" + modifiers)
	}
	if spec.pmu == powerPMU {
		if event, instance, ok := strings.Cut(body, ","); ok { // as in EVENT,chip=0
			_, box, _ := strings.Cut(instance, "=")
			n.Box = strings.TrimSuffix(box, "?")
			body = event
		}
	}
	pmu := n.cutPMU(spec.pmu)
	if pmu == CorePMU && !strings.ContainsAny(body, ",=") {
		return body + modifiers // cpu/cycles/ is plain cycles
	}
	return pmu + "/" + body + "/" + strings.TrimPrefix(modifiers, ":")
}

// cutPMU moves a kind of core, or the number of a box as in uncore_imc_0, into n. It returns the general PMU.
func (n *Name) cutPMU(pmu string) string {
	if IsCoreKind(pmu) {
		n.PMU = pmu
		return CorePMU
	}
	underscore := strings.LastIndexByte(pmu, '_')
	suffix := pmu[underscore+1:]
	if underscore <= 0 || !isNumber(suffix) || strings.Contains(pmu, ".") {
		return pmu
	}
	n.Box = suffix
	return pmu[:underscore]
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

// cutTag moves a trailing (unit), [unit], [pmu] or [box] into n, and returns the
// rest. Any other words may change what the count means, so they stay.
func (n *Name) cutTag(name string) string {
	closed := strings.HasSuffix(name, "]") || strings.HasSuffix(name, ")")
	if !closed {
		return name
	}
	open := strings.LastIndexAny(name, "[(")
	if open <= 0 {
		return name
	}
	inParentheses := name[open] == '('
	if inParentheses && name[open-1] != ' ' {
		return name
	}
	tag := name[open+1 : len(name)-1]
	scale := ScaleOf(tag)
	switch {
	case scale.IsGiven():
		n.Scale = scale
	case inParentheses || looksLikeUnit(tag):
		return name
	case IsCoreKind(tag):
		n.PMU = tag
	case strings.ContainsAny(tag, decimalDigits):
		n.Box = tag
	}
	return strings.TrimSpace(name[:open])
}

// looksLikeUnit reports whether a tag is like "MB/s", "%" or "J", and so cannot be the name of a PMU.
func looksLikeUnit(tag string) bool {
	return strings.ContainsAny(tag, " /%^*") || len(tag) == 1 && !isNumber(tag)
}

// cutModifiers removes trailing modifiers such as :u or :k:pp, and adds those that set a scope to n.
func (n *Name) cutModifiers(name string) string {
	colon := strings.LastIndexByte(name, ':')
	if colon < 0 {
		return name
	}
	event := name[:colon]
	letters := name[colon+1:]
	switch strings.ToUpper(letters) { // Intel's words for the privilege levels
	case "SUP":
		letters = "k"
	case "USER":
		letters = "u"
	}
	if !areModifiers(letters) {
		return name
	}
	for _, letter := range scopeModifiers {
		if strings.ContainsRune(letters, letter) {
			n.Scope += string(letter)
		}
	}
	if strings.Contains(letters, latencyModifier) {
		return event + ":" + latencyModifier
	}
	return n.cutModifiers(event)
}

// areModifiers reports whether the letters after a colon are perf's modifiers.
func areModifiers(letters string) bool {
	switch letters {
	case "P", "G", "H", "HG", "GH":
		return true
	}
	// Other capitals on their own, such as :S, are more likely a libpfm unit mask.
	return strings.ContainsAny(letters, "ukhp") && strings.Trim(letters, allModifiers) == ""
}

// IsCoreKind reports whether a PMU is that of one kind of core, on Intel, Arm or Apple processors.
func IsCoreKind(pmu string) bool {
	switch pmu {
	case "cpu_core", "cpu_atom", "cpu_lowpower":
		return true
	}
	isArm := strings.HasPrefix(pmu, "armv") && strings.Contains(pmu, "_")
	return isArm || strings.HasPrefix(pmu, "apple_")
}

func isNumber(text string) bool {
	_, err := strconv.ParseUint(text, 10, 32)
	return err == nil
}

// String joins the parts again, in a form that Split reads back.
func (n Name) String() string {
	name := n.Event
	spec, slashed := cutSlashes(name)
	if n.PMU != "" {
		name = n.PMU + "/" + spec.body + "/" + spec.modifiers
		slashed = true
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
func Key(name string) string {
	if isBare(name) { // as most of a catalog's are
		return strings.ToLower(name)
	}
	return Split(name).Key()
}

// isBare reports whether a name has only letters, digits, "_", "." and "-", and so has no parts to split off.
func isBare(name string) bool {
	for _, c := range []byte(name) {
		isAlphanumeric := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
		if !isAlphanumeric && c != '_' && c != '.' && c != '-' {
			return false
		}
	}
	return true
}

// LikwidBox returns the uncore unit of a LIKWID counter, such as MBOX1 for MBOX1C0, or "".
func LikwidBox(counter string) string {
	unnumbered := strings.TrimRight(counter, decimalDigits)
	for _, suffix := range []string{"FIX", "C"} {
		box, found := strings.CutSuffix(unnumbered, suffix)
		endsInDigit := box != "" && isNumber(box[len(box)-1:])
		if found && endsInDigit {
			return box
		}
	}
	return ""
}
