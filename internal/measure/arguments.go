package measure

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/model"
)

// arguments returns the Args and the Runs of a [Counting].
func (p *planner) arguments(parts []*part) (args []string, runs [][]string) {
	first := parts[0]
	switch first.machine.Tool {
	case model.ToolValgrind:
		args = first.names(slices.Concat(first.groups...))
		return args, [][]string{args}
	case model.ToolPfmon:
		for _, group := range first.groups {
			runs = append(runs, []string{"-e", strings.Join(first.names(group), ",")})
		}
		return nil, runs
	}
	return p.perfArguments(parts)
}

// names returns what the tool takes for the events. One option of Valgrind gives several events, and some need none.
func (pt *part) names(events []*model.Def) []string {
	var names []string
	for _, event := range events {
		name := pt.machine.Name(event)
		if name != "" {
			names = append(names, name)
		}
	}
	return list.Distinct(names)
}

// A perfList is some events as perf takes them.
type perfList struct {
	groups []string // each in braces
	loose  []string
}

func (p *planner) perfArguments(parts []*part) (args []string, runs [][]string) {
	var others []string
	var each []perfList // for each group
	for _, pt := range parts {
		others = append(others, p.spell(pt, pt.others)...)
		for _, group := range pt.groups {
			each = append(each, p.perfGroup(pt, group))
		}
	}
	var all perfList
	for _, group := range each {
		all.groups = append(all.groups, group.groups...)
		all.loose = append(all.loose, group.loose...)
		runs = append(runs, p.perfWords(group, others))
	}
	args = p.perfWords(all, others)
	if runs == nil && args != nil {
		runs = [][]string{args}
	}
	return args, runs
}

// perfGroup puts a group in braces. If the grouping is left to perf, only the events that need a leader get them.
func (p *planner) perfGroup(pt *part, group []*model.Def) perfList {
	if p.isGrouped() {
		return perfList{groups: []string{braced(p.spell(pt, group))}}
	}
	var spelled perfList
	ledBy := map[*model.Def][]*model.Def{}
	for _, event := range group {
		ledBy[event.Leader] = append(ledBy[event.Leader], event)
	}
	for _, event := range group {
		led := ledBy[event]
		switch {
		case len(led) > 0:
			members := slices.Concat([]*model.Def{event}, led)
			spelled.groups = append(spelled.groups, braced(p.spell(pt, members)))
		case event.Leader == nil:
			spelled.loose = append(spelled.loose, p.spell(pt, []*model.Def{event})...)
		}
	}
	return spelled
}

func braced(events []string) string { return "{" + strings.Join(events, ",") + "}" }

// perfWords gives each group its own -e, since perf 7.3 merges the groups of one -e that slots leads.
func (p *planner) perfWords(events perfList, others []string) []string {
	var words []string
	for _, group := range events.groups {
		words = append(words, "-e", group)
	}
	loose := list.Distinct(slices.Concat(events.loose, others))
	if len(loose) > 0 {
		words = append(words, "-e", strings.Join(loose, ","))
	}
	if p.AllCPUs && words != nil {
		return slices.Concat([]string{"-a"}, words)
	}
	return words
}

func (p *planner) spell(pt *part, events []*model.Def) []string {
	style := p.model.PMU.Style
	if p.Host != nil && p.Host.Contradicts(p.Catalog) {
		style = model.ByName // perf rejects another processor's name, but would count anything for its encoding
	}
	var spellings []string
	for _, event := range events {
		spellings = append(spellings, pt.machine.Spell(event, style, pt.core.pmu))
	}
	return list.Distinct(spellings)
}
