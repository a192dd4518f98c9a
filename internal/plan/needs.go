package plan

import (
	"slices"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/model"
)

// Needs are the events that a program reads. Each list is in the order of the program's columns.
type Needs struct {
	Each [][]*model.Def // for each output, up to bind.MaxSet; nil for one that never has a value
	All  []*model.Def
}

// NeedsOf returns what a *catalog.Program reads. events has the event in each of its columns.
func NeedsOf(program bind.Program, events []*model.Def) Needs {
	binder, outputs := bind.Of(program)
	available := slices.DeleteFunc(slices.Clone(outputs), func(output *bind.Binding) bool { return output.Never })
	var arena bind.Arena
	var all bind.Set
	behind := make([]bind.Set, len(binder.Bindings)) // the bindings that columns give, behind each binding
	for _, binding := range binder.Reach(available...) {
		if binding.Column != bind.NoColumn {
			behind[binding.Index] = arena.Of(binding.Index)
			all = append(all, int32(binding.Index))
		}
		for _, used := range binding.Uses() {
			behind[binding.Index] = arena.Union(behind[binding.Index], behind[used.Index])
		}
	}
	needs := Needs{Each: make([][]*model.Def, len(outputs)), All: eventsOf(binder, all, events)}
	for i, output := range outputs {
		if !output.Never {
			needs.Each[i] = eventsOf(binder, behind[output.Index], events)
		}
	}
	return needs
}

func eventsOf(binder *bind.Binder, inputs bind.Set, events []*model.Def) []*model.Def {
	var columns []int
	for _, index := range inputs {
		columns = append(columns, binder.Bindings[index].Column)
	}
	slices.Sort(columns)
	var found []*model.Def
	for _, column := range slices.Compact(columns) {
		found = append(found, events[column])
	}
	return found
}

// Names returns the name of each event.
func Names(events []*model.Def) []string {
	var names []string
	for _, event := range events {
		names = append(names, event.Name)
	}
	return names
}
