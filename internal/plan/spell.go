package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/model"
)

// PMUOf returns the PMU that an event needs, from its pmu key or else from a spelling such as
// power/energy-pkg/. It is "" for a software event, and for one that any kind of core can count.
func PMUOf(event *model.Def) string {
	pmu := event.PMU
	spelling := cmp.Or(event.Spelling, event.Name)
	if pmu == "" && strings.Count(spelling, "/") == 2 {
		pmu, _, _ = strings.Cut(spelling, "/")
	}
	if pmu == eventname.CorePMU {
		return ""
	}
	return pmu
}

// IsPrivileged reports whether the event has one of the terms that the catalog reserves for privileged users.
func (m Machine) IsPrivileged(event *model.Def) bool {
	_, spelled := eventname.Terms(event.Spelling)
	return m.IsOnCore(event) && slices.ContainsFunc(m.catalog.PMU.PrivilegedTerms, func(term string) bool {
		return event.Encoding[term] != 0 || spelled[term] != 0
	})
}

// Name returns what the tool's command line takes for the event, if the tool knows its name.
func (m Machine) Name(event *model.Def) string {
	switch {
	case event.Spelling != "" || m.Tool == model.ToolValgrind:
		return event.Spelling
	case m.Tool == model.ToolPerf && event.Name == strings.ToUpper(event.Name):
		return strings.ToLower(event.Name) // perf lists vendors' names in lower case
	}
	return event.Name
}

// Spell returns what perf takes for the event, in a form that the catalog reads back from perf's
// output. core is the PMU of the kind of core to count on, or "" where there is only one kind.
func (m Machine) Spell(event *model.Def, style model.Style, core string) string {
	name := m.Name(event)
	parts := eventname.Split(name)
	onCore := m.IsOnCore(event)
	// An encoding does not hold a modifier such as :k.
	isEncoded := style != model.ByName && len(event.Encoding) > 0 && parts.Scope == ""
	switch {
	case onCore && core != "" && isEncoded:
		// With name=, perf would not print the kind of core.
		return core + "/" + event.Encoding.String() + "/"
	case onCore && core != "":
		parts.PMU = core
		return parts.String()
	case !isEncoded:
		return name
	case !onCore && PMUOf(event) != "":
		return withTerms(PMUOf(event), event.Encoding, name)
	case !onCore:
		return name
	case style == model.ByCode:
		return withCode(m.catalog.PMU.Layout, event.Encoding, name)
	}
	return withTerms(eventname.CorePMU, event.Encoding, name)
}

// withTerms spells an event as pmu/event=0x76,name=NAME/.
func withTerms(pmu string, encoding eventname.Encoding, name string) string {
	if !isPlain(name) {
		return pmu + "/" + encoding.String() + "/"
	}
	return pmu + "/" + encoding.String() + ",name=" + name + "/"
}

// withCode spells an event as r76/name=NAME/, or by its name if the layout cannot hold its encoding.
func withCode(layout eventname.Layout, encoding eventname.Encoding, name string) string {
	code, ok := layout.Encode(encoding)
	if !ok {
		return name
	}
	if !isPlain(name) {
		return fmt.Sprintf("r%x", code)
	}
	return fmt.Sprintf("r%x/name=%s/", code, name)
}

// isPlain reports whether name= can carry a name. A colon rules that out, since perf
// then marks a count of user mode by appending "u" rather than ":u".
func isPlain(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return strings.IndexAny(name, letters) == 0 && strings.Trim(name, letters+"0123456789.-") == ""
}
