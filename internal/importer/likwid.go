package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/syntax"
)

// A counter's options are part of its name in a formula.
var likwidName = pattern(`[A-Za-z_]\w*(?::\w+(?:=\w+)?)*`)

// A likwidGroup is one group file.
type likwidGroup struct {
	*draft
	group    string
	counters map[string]likwidEvent // with their options, and without
	boxes    map[string][]string    // of each event
	byText   map[string][]*def      // the metrics of all groups, by LIKWID's name
}

type likwidEvent struct{ name, box string }

func readLikwid(d *draft, files []file) error {
	d.title, d.url, d.license = "LIKWID's performance groups for "+d.name, "https://github.com/RRZE-HPC/likwid", "GPL-3.0-or-later"
	byText := map[string][]*def{}
	for _, f := range files {
		g := &likwidGroup{draft: d, group: validName(stem(f.path)), counters: map[string]likwidEvent{}, boxes: map[string][]string{}, byText: byText}
		if err := g.read(f); err != nil {
			return err
		}
	}
	return nil
}

func (g *likwidGroup) read(f file) error {
	section := ""
	for i, line := range strings.Split(string(f.data), "\n") {
		origin := fmt.Sprint(f.name(), ":", i+1)
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0][0] == '#' || section == "LONG":
		case words[0] == "SHORT":
			g.groups[g.group] = strings.Join(words[1:], " ")
		case slices.Contains([]string{"EVENTSET", "METRICS", "LONG", "REQUIRE_NOHT"}, words[0]):
			section = words[0]
		case section == "EVENTSET" && len(words) < 2:
			return fmt.Errorf("%s:%d: want a counter and an event", f.path, i+1)
		case section == "EVENTSET":
			g.addCounter(words[0], words[1])
		case section == "METRICS":
			g.addMetric(origin, words)
		}
	}
	if len(g.counters) == 0 {
		return f.foreign("a LIKWID group, which has an EVENTSET")
	}
	return nil
}

func (g *likwidGroup) addCounter(counter, name string) {
	bare, options, _ := strings.Cut(counter, ":")
	event := likwidEvent{strings.TrimSuffix(name+":"+options, ":"), eventname.LikwidBox(bare)}
	g.counters[counter], g.counters[bare] = event, event
	if !slices.Contains(g.boxes[event.name], event.box) {
		g.boxes[event.name] = append(g.boxes[event.name], event.box)
	}
}

// addMetric reads a line, whose last word is the formula.
func (g *likwidGroup) addMetric(origin string, words []string) {
	last := len(words) - 1
	text := strings.Join(words[:last], " ")
	expr, fault := g.parse(words[last], dialect{name: likwidName, resolve: g.resolve}, false)
	if last == 0 || strings.Count(text, "(") != strings.Count(text, ")") || strings.ContainsAny(text[len(text)-1:], "+*/") {
		fault = errors.New("the line is not a name and a formula without spaces")
	}
	if fault == nil {
		expr = g.foldBoxes(expr)
		for _, other := range g.byText[text] {
			if other.expr == expr {
				other.groups, other.merged = splitGroups(strings.Join(append(other.groups, g.group), ";")), other.merged+1
				return
			}
		}
	}
	name, unit := text, ""
	if open := strings.LastIndexByte(text, '['); open > 0 && strings.HasSuffix(text, "]") && !strings.ContainsAny(text[open+1:open+2], "0123456789") {
		name, unit = strings.TrimSpace(text[:open]), text[open+1:len(text)-1]
	}
	m := g.metric(origin, cmp.Or(text, words[0]))
	m.name, m.title, m.groups, m.expr, m.fault = validName(name), name, []string{g.group}, expr, fault
	if m.setUnit(unit); len(g.byText[text]) > 0 {
		m.name = validName(m.name + "_" + g.group)
	}
	if fault == nil {
		g.byText[text] = append(g.byText[text], m)
	}
}

func (g *likwidGroup) resolve(name string) (*syntax.Node, error) {
	switch name {
	case "time":
		return g.wallTime(), nil
	case "inverseClock":
		return g.ref(g.param(name, def{description: "The length of a nominal cycle in seconds: 1 over the CPU clock that LIKWID prints."})), nil
	case "num_numadomains", "num_sockets":
		return g.ref(g.param(name, def{description: "A fact about the machine, as LIKWID names it."})), nil
	}
	event, ok := g.counters[name]
	switch {
	case !ok:
		return nil, fmt.Errorf("the formula uses %s, which its EVENTSET lacks", name)
	case len(g.boxes[event.name]) > 1 && event.box != "":
		return g.eventRef(event.name + " [" + event.box + "]")
	}
	return g.eventRef(event.name)
}

// foldBoxes replaces a sum over all the boxes of an event with the event, which a reader sums over the boxes that the machine has.
func (g *likwidGroup) foldBoxes(n *syntax.Node) *syntax.Node {
	if n.Op != syntax.Add {
		if n.Args == nil {
			return n
		}
		args := make([]*syntax.Node, len(n.Args))
		for i, arg := range n.Args {
			args[i] = g.foldBoxes(arg)
		}
		return g.node(n.Op, args...)
	}
	terms := summands(nil, n)
	eventOf := func(term *syntax.Node) string {
		if term.Op != syntax.Name || !strings.HasSuffix(g.defs[term.Pos].name, "]") {
			return ""
		}
		event, _, _ := strings.Cut(g.defs[term.Pos].name, " [")
		return event
	}
	present, count := map[*syntax.Node]bool{}, map[string][2]int{} // of an event's terms, and of its distinct ones
	for _, term := range terms {
		c := count[eventOf(term)]
		if c[0]++; !present[term] {
			c[1]++
		}
		count[eventOf(term)], present[term] = c, true
	}
	var sum *syntax.Node
	folded := map[string]bool{}
	for _, term := range terms {
		event := eventOf(term)
		if boxes := len(g.boxes[event]); event == "" || count[event] != [2]int{boxes, boxes} {
			term = g.foldBoxes(term)
		} else if folded[event] {
			continue
		} else {
			term, _ = g.eventRef(event) // the name was valid with its box
			folded[event] = true
		}
		if sum == nil {
			sum = term
		} else {
			sum = g.node(syntax.Add, sum, term)
		}
	}
	return sum
}

func summands(terms []*syntax.Node, n *syntax.Node) []*syntax.Node {
	if n.Op != syntax.Add {
		return append(terms, n)
	}
	return summands(summands(terms, n.Args[0]), n.Args[1])
}
