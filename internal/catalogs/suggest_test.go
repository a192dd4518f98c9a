package catalogs_test

import (
	"regexp"
	"strings"
	"testing"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/testenv"
)

const armTopDown = "cpu_cycles op_spec op_retired stall_slot stall_slot_frontend stall_slot_backend br_mis_pred"

func suggestFor(t testing.TB, events string) string {
	return catalogs.Suggest(testenv.Must(catalog.Builtin("generic"))(t), strings.Fields(events), hint.Command{})
}

// catalogsIn returns what a message gives after each -c.
func catalogsIn(message string) string {
	var names []string
	for _, match := range regexp.MustCompile(`-c ([\w-]+)`).FindAllStringSubmatch(message, -1) {
		names = append(names, match[1])
	}
	return strings.Join(names, " ")
}

func TestSuggestNamesEveryBuiltinThatKnowsTheEvents(t *testing.T) {
	const withSlots = "neoverse-n2 neoverse-v1 neoverse-v2 host"
	const bestFirst = "neoverse-v2 neoverse-n2 neoverse-v1 host"
	for _, c := range []struct{ why, events, want string }{
		{why: "N1 has no slot events", events: armTopDown, want: withSlots},
		{why: "one more event does not identify V2", events: armTopDown + " dmb_spec", want: bestFirst},
		{why: "every core has these", events: "cycles inst_retired l2d_cache", want: "neoverse-n1 " + withSlots},
		{why: "only V2's catalog has these", events: "sve_pred_spec sve_pred_full_spec", want: "neoverse-v2 host"},
		{why: "the host is never an Itanium", events: "L1I_FILLS IA64_INST_RETIRED", want: "itanium2"},
		{why: "generic events say nothing of the processor", events: "cycles L1-icache-loads iTLB-loads", want: ""},
		{why: "no built-in knows it", events: "cycles no_such_event", want: ""},
	} {
		message := suggestFor(t, c.events)
		if catalogsIn(message) != c.want {
			t.Errorf("%s: want %q, got %s", c.why, c.want, message)
		}
	}
}

func TestSuggestSaysWhatEachBuiltinIsFor(t *testing.T) {
	message := suggestFor(t, armTopDown)
	for _, want := range []string{"The choice matters", "knows 7", "Cobalt 100", "Graviton3", "Graviton4"} {
		if !strings.Contains(message, want) {
			t.Errorf("%q is not in %s", want, message)
		}
	}
}

func TestAHintNamesNoParent(t *testing.T) {
	opts := &catalog.Options{Metrics: []string{"mix_sve_pct"}}
	_, unknown := testenv.Must(catalog.Builtin("generic"))(t).Compile(nil, opts)
	hint := catalogs.Choice{}.WithHint(unknown, opts).Error()
	if catalogsIn(hint) != "neoverse-n2 neoverse-v1 neoverse-v2" {
		t.Errorf("got %s", hint)
	}
}

func BenchmarkSuggest(b *testing.B) {
	for b.Loop() {
		suggestFor(b, armTopDown)
	}
}
