package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/internal/syntax"
)

type armFile struct {
	Document struct{ Copyright, License, Description string }
	Events   map[string]struct{ Code, Title string }
	Metrics  map[string]struct{ Title, Formula, Description, Units string }
	Groups   struct {
		Metrics map[string]struct {
			Description string
			Metrics     []string
		}
	}
	Methodologies struct {
		Topdown struct {
			Tree armTree `json:"decision_tree"`
		} `json:"topdown_methodology"`
	}
}

type armTree struct {
	Roots   []string `json:"root_nodes"`
	Metrics []struct {
		Name string
		Next []string `json:"next_items"`
	}
}

var plainName = pattern(`[A-Za-z_]\w*`)

func readArm(d *draft, files []file) error {
	const what = "a file of Arm's telemetry specification"
	if len(files) > 1 {
		return errors.New("each of Arm's files is one processor; import one at a time")
	}
	content, err := decode[armFile](files[0], what)
	if err != nil {
		return err
	}
	if content.Events == nil || content.Metrics == nil {
		return files[0].foreign(what)
	}
	d.title, d.url, d.rawLayout = content.Document.Description, "https://gitlab.arm.com/telemetry-solution/telemetry-solution", `{ event = "0-15" }`
	d.license, d.notices = cmp.Or(content.Document.License, "Apache-2.0"), []string{content.Document.Copyright}
	for name, event := range content.Events {
		d.eventInfo[strings.ToLower(name)] = &eventInfo{EventCode: looseText(event.Code), BriefDescription: event.Title}
	}
	resolve := func(name string) (*syntax.Node, error) {
		if _, ok := content.Events[name]; !ok {
			return nil, fmt.Errorf("the formula uses %s, which is none of the file's events", name)
		}
		return d.eventRef(name)
	}
	tree, byName := content.Methodologies.Topdown.Tree, map[string]*def{}
	for _, name := range slices.Concat(tree.Roots, slices.Sorted(maps.Keys(content.Metrics))) {
		if source, ok := content.Metrics[name]; ok && byName[name] == nil {
			m := d.metric(files[0].name(), name)
			m.title, m.description, byName[name] = source.Title, source.Description, m
			m.setUnit(source.Units)
			m.expr, m.fault = d.parse(source.Formula, dialect{name: plainName, resolve: resolve}, false)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(content.Groups.Metrics)) {
		d.groups[clean(group)] = content.Groups.Metrics[group].Description
		for _, name := range content.Groups.Metrics[group].Metrics {
			if m := byName[name]; m != nil {
				m.groups = append(m.groups, splitGroups(group)...)
			}
		}
	}
	tree.link(byName)
	d.markTree(func(m *def) bool { return slices.Contains(tree.Roots, m.vendorName) })
	return nil
}

// link sets the parents. A node may also lead to groups, which then are its advice.
func (t armTree) link(byName map[string]*def) {
	for _, node := range t.Metrics {
		var groups []string
		for _, next := range node.Next {
			if child := byName[next]; child == nil {
				groups = append(groups, next)
			} else if child.parent == nil {
				child.parent = byName[node.Name]
			}
		}
		if m := byName[node.Name]; m != nil && groups != nil {
			m.advice = "Look next at the groups " + strings.Join(groups, ", ") + "."
		}
	}
}
