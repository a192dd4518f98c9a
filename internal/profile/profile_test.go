package profile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/profile"
	"example.com/metricc.git/internal/testenv"
)

func open(t *testing.T, text string) *profile.Profile {
	t.Helper()
	opts := &counts.Options{}
	record.SetPurpose(opts, record.Purpose{ProfileNeeds: profile.Needs{Calls: true, Lines: true}})
	return profile.Of(testenv.Must(counts.NewReader(strings.NewReader(text), opts))(t)).Profile
}

// first returns the cost in the first event.
func first(cost profile.Cost) float64 {
	if len(cost) == 0 {
		return 0
	}
	return cost[0].Sum
}

func expect[T map[string]float64 | map[string]string](t *testing.T, what string, want, got T) {
	t.Helper()
	diff := cmp.Diff(want, got)
	if diff != "" {
		t.Errorf("%s: %s", what, diff)
	}
}

func stacksOf(p *profile.Profile) map[string]float64 {
	stacks := map[string]float64{}
	for s := range p.Stacks() {
		var names []string
		for _, frame := range s.Frames {
			names = append(names, frame.Function.Name)
		}
		stacks[strings.Join(names, ";")] += first(s.Cost)
	}
	return stacks
}

func edgesOf(p *profile.Profile) map[string]float64 {
	edges := map[string]float64{}
	for _, e := range p.Edges() {
		edges[e.Caller.Name+">"+e.Callee.Name] += first(e.Cost)
	}
	return edges
}

// selfAndInclusive describes each cost as "self/inclusive".
func selfAndInclusive(costs []profile.FrameCost) map[string]string {
	described := map[string]string{}
	for _, c := range costs {
		place := c.Function.Name
		if c.Line > 0 {
			place += fmt.Sprint(" ", c.File, ":", c.Line)
		}
		if first(c.Inclusive) != 0 {
			described[place] = fmt.Sprint(first(c.Self), "/", first(c.Inclusive))
		}
	}
	return described
}

func TestRecursionCountsOnceForEachStack(t *testing.T) {
	p := open(t, "main;a;b;a;b 5\nmain;a;a 3\nmain;b 2\nmain;a;a 1\n")
	expect(t, "functions", map[string]string{"main": "0/11", "a": "4/9", "b": "7/7"}, selfAndInclusive(p.Functions()))
	expect(t, "edges", map[string]float64{"main>a": 9, "main>b": 2, "a>b": 5, "b>a": 5}, edgesOf(p))
	expect(t, "stacks", map[string]float64{"main;a;b;a;b": 5, "main;a;a": 4, "main;b": 2}, stacksOf(p))
	if p.StacksAreEstimates() {
		t.Error("sampled stacks are called estimates")
	}
}

// In diamond, a makes a quarter of the calls to c, by their cost. c has code from an inlined file.
const diamond = `events: Ir
fl=m.c
fn=main
1 1
cfn=a
calls=1 10
2 27
cfn=b
calls=1 20
3 78
fn=a
10 2
cfn=c
calls=1 30
10 25
fn=b
20 3
cfn=c
calls=3 30
21 75
fn=c
30 40
fi=in.h
7 20
fe=m.c
cfn=d
calls=4 40
30 40
fn=d
40 40
`

func TestAGraphAnswersTheSameQuestions(t *testing.T) {
	p := open(t, diamond)
	expect(t, "functions", map[string]string{"main": "1/106", "a": "2/27", "b": "3/78", "c": "60/100", "d": "40/40"},
		selfAndInclusive(p.Functions()))
	expect(t, "lines", map[string]string{
		"main m.c:1": "1/1", "main m.c:2": "0/27", "main m.c:3": "0/78", "a m.c:10": "2/27", "b m.c:20": "3/3",
		"b m.c:21": "0/75", "c m.c:30": "40/80", "c in.h:7": "20/20", "d m.c:40": "40/40",
	}, selfAndInclusive(p.Lines()))
	expect(t, "edges", map[string]float64{"main>a": 27, "main>b": 78, "a>c": 25, "b>c": 75, "c>d": 40}, edgesOf(p))
	expect(t, "stacks", map[string]float64{
		"main": 1, "main;a": 2, "main;b": 3, "main;a;c": 15, "main;b;c": 45, "main;a;c;d": 10, "main;b;c;d": 30,
	}, stacksOf(p))
	if !p.StacksAreEstimates() {
		t.Error("stacks from arcs are not called estimates")
	}
}

// Whatever the graph, cycles and all, estimated stacks keep every self cost and use only arcs that exist.
func TestEstimatedStacksKeepSelfCosts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		functions := 2 + random.IntN(30)
		text := "events: Ir\n"
		want := map[string]float64{}
		arcs := map[string]bool{}
		for f := range functions {
			self := 1 + random.IntN(100_000)
			want[fmt.Sprint("f", f)] = float64(self)
			text += fmt.Sprintf("fn=f%d\n1 %d\n", f, self)
			for range random.IntN(4) {
				callee := random.IntN(functions)
				arcs[fmt.Sprintf("f%d>f%d", f, callee)] = true
				text += fmt.Sprintf("cfn=f%d\ncalls=1 1\n1 %d\n", callee, random.IntN(100_000))
			}
		}
		got := map[string]float64{}
		for stack, cost := range stacksOf(open(t, text)) {
			names := strings.Split(stack, ";")
			got[names[len(names)-1]] += cost
			for i := range names[1:] {
				if !arcs[names[i]+">"+names[i+1]] || cost < 0 {
					t.Fatalf("the stack %s costs %v in\n%s", stack, cost, text)
				}
			}
		}
		expect(t, text, want, got)
	}
}

// Each of the 60 layers doubles the number of paths.
func TestEstimatedStacksAreBounded(t *testing.T) {
	var text strings.Builder
	text.WriteString("events: Ir\n")
	for layer := range 60 {
		for _, name := range []string{"a", "b"} {
			fmt.Fprintf(&text, "fn=%s%d\n", name, layer)
			fmt.Fprintf(&text, "cfn=a%d\ncalls=1 1\n1 100\ncfn=b%[1]d\ncalls=1 1\n1 100\n", layer+1)
		}
	}
	text.WriteString("fn=a60\n1 1000000000000000\n")
	stacks := 0
	for range open(t, text.String()).Stacks() {
		stacks++
	}
	if stacks < 1000 || stacks > 100_000 {
		t.Errorf("got %d stacks, though each should have about a 100,000th of the cost or more", stacks)
	}
}

func TestFind(t *testing.T) {
	p := open(t, "events: Ir\nfl=src/a.c\nfn=init\n1 1\nfn=scale(int)\n1 1\nfn=scale(double)\n1 1\nfn=main.spin\n1 1\n"+
		"fl=src/b.c\nfn=init\n1 1\nfn=sum(int)\n1 1\n")
	for name, want := range map[string][]string{
		"init (b.c)":     {"found init src/b.c"},
		"init (src/a.c)": {"found init src/a.c"},
		"sum":            {"found sum(int) src/b.c"},
		"init":           {"ambiguous", `"init (a.c)"`, `"init (b.c)"`},
		"scale":          {"ambiguous", `"scale(int)"`, `"scale(double)"`},
		"spin":           {`no function "spin"`, `closest: "main.spin"`},
		"inti":           {`closest: "init (a.c)" and "init (b.c)"`},
		"zzz":            {"it has", `"sum(int)"`},
	} {
		function, err := p.Find(name)
		got := "found " + function.Name + " " + function.File
		if err != nil {
			got = err.Error()
		}
		if slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(got, part) }) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
