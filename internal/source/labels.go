package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/spell"
)

// respell gives the labels of a file the letter case that they had in the files before it.
func (in *Inputs) respell(f *file) {
	f.respelled = map[string]string{}
	f.original = map[string]string{}
	isOwn := map[string]bool{}
	for _, name := range f.labels {
		isOwn[name] = true
	}
	for _, name := range f.labels {
		first, seen := in.spellings[strings.ToLower(name)]
		if !seen {
			in.spellings[strings.ToLower(name)] = name
		} else if !isOwn[first] {
			f.respelled[name] = first
			f.original[first] = name
		}
	}
}

func (f *file) spelling(name string) string { return cmp.Or(f.respelled[name], name) }

// Labels returns the names of the labels that the samples have before they are summed.
func (in *Inputs) Labels() []string {
	var names []string
	if in.namesFiles {
		names = append(names, label.Input)
	}
	for _, f := range in.files {
		for _, name := range f.labels {
			names = append(names, f.spelling(name))
		}
	}
	return list.Distinct(names)
}

// DeclaredRole returns what one of the labels means, as the first reader that has it declares.
func (in *Inputs) DeclaredRole(name string) counts.Role {
	for _, f := range in.files {
		own := cmp.Or(f.original[name], name)
		if role, ok := f.described.Roles[own]; ok {
			return role
		}
	}
	return counts.Role(label.RoleOf(name))
}

// By returns the labels to sum by, as the inputs spell them.
func (in *Inputs) By() []string { return in.spec.By }

// resolveBy gives the labels of --by the inputs' spelling, and refuses those that they lack.
func (in *Inputs) resolveBy() error {
	labels := in.Labels()
	by := in.spec.By
	filtered, _ := FilteredLabels(in.spec.Where) // a malformed condition is refused where it is applied
	for i, name := range by {
		flag := "--by"
		if slices.Contains(filtered, name) { // explain has no --by, and sums by the labels of --where
			flag = "--where"
		}
		spelling, found := list.FindFold(labels, name)
		switch {
		case found:
			by[i] = spelling
		case name == label.Input:
			in.namesFiles = true
		case in.IsProfile():
			choices := in.files[0].described.GroupBy
			err := fmt.Errorf("%s: a profile has no label %q; it has %s", flag, name, phrase.List(choices))
			return hint.With(err, hint.Choose(flag, name, choices))
		default:
			return fmt.Errorf("%s: %w", flag, noSuchLabel(name, labels))
		}
	}
	// A line number means nothing without its file.
	if in.IsProfile() && slices.Contains(by, label.Line) && !slices.Contains(by, label.File) {
		in.spec.By = slices.Insert(by, 0, label.File)
	}
	return nil
}

func noSuchLabel(name string, labels []string) error {
	guess := spell.Hint(name, slices.Values(labels))
	err := fmt.Errorf("the input has no label %q%s; it has %s", name, guess, cmp.Or(phrase.List(labels), "none"))
	flags := []string{"--by", "--where", "--concurrent", "--sequential", "-p"}
	return hint.With(err, hint.FirstOf(hint.Respell(name, labels, flags...), hint.DropUses(name, flags...)))
}

// checkTiming refuses a misspelt label in --concurrent or --sequential, which would otherwise change nothing.
func (in *Inputs) checkTiming() error {
	labels := in.Labels()
	for _, name := range slices.Concat(in.spec.Concurrent, in.spec.Sequential) {
		if !list.ContainsFold(labels, name) && !strings.EqualFold(name, label.Input) {
			return fmt.Errorf("--concurrent or --sequential: %w", noSuchLabel(name, labels))
		}
	}
	return nil
}

// KeptLabels returns the labels that the results have.
func (in *Inputs) KeptLabels() []string {
	labels := in.Labels()
	if !in.spec.Sums() {
		return labels
	}
	mergesOnly := in.spec.Merge && len(in.spec.By) == 0 && !in.spec.Total
	kept := slices.Clone(in.spec.By)
	for _, name := range labels {
		namesRun := strings.EqualFold(name, label.Run) || name == label.Input
		if label.KeepsApart(name) || mergesOnly && !namesRun {
			kept = append(kept, name)
		}
	}
	return list.Distinct(kept)
}

// Moment returns the one of the labels that makes samples a series in time, or "".
func (in *Inputs) Moment(labels []string) string {
	for _, name := range labels {
		if in.DeclaredRole(name) == counts.Moment {
			return name
		}
	}
	return ""
}

// relabel finishes the labels of a file's samples.
func (in *Inputs) relabel(f *file, samples []counts.Sample) {
	if len(f.respelled) == 0 && !in.namesFiles {
		return
	}
	for i := range samples {
		samples[i].Labels = in.finalLabels(f, samples[i].Labels)
	}
}

func (in *Inputs) finalLabels(f *file, own []counts.Label) []counts.Label {
	labels := make([]counts.Label, 0, len(own)+1)
	if in.namesFiles {
		labels = append(labels, counts.Label{Name: label.Input, Value: f.name})
	}
	for _, l := range own {
		l.Name = f.spelling(l.Name)
		if in.namesFiles && l.Name == label.Input {
			labels[0].Value += ": " + l.Value // the file has a column of that name too
		} else {
			labels = append(labels, l)
		}
	}
	return labels
}
