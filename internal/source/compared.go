package source

import (
	"strings"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/profile"
)

// CutInputFilters is for a job that opens the files of a folder one at a time. It splits the conditions of --where.
// keeps reports whether a file's name passes all those on the label input, and others are the rest.
func CutInputFilters(where []string) (keeps func(name string) bool, others []string, err error) {
	var onInput []filter
	for _, text := range where {
		f, err := parseFilter(text)
		if err != nil {
			return nil, nil, err
		}
		if strings.EqualFold(f.label, label.Input) {
			onInput = append(onInput, f)
		} else {
			others = append(others, text)
		}
	}
	keeps = func(name string) bool {
		for _, f := range onInput {
			if !f.keeps(name) {
				return false
			}
		}
		return true
	}
	return keeps, others, nil
}

// MayKeep is false if --where leaves out every sample that has these labels, whatever its others are.
func (in *Inputs) MayKeep(labels []counts.Label) bool {
	for _, f := range in.filters {
		for _, l := range labels {
			if l.Name == f.label && !f.keeps(l.Value) {
				return false
			}
		}
	}
	return true
}

// Format returns the format of the first input. It is only for telling which inputs are of one kind.
func (in *Inputs) Format() counts.Format { return in.files[0].format }

// Release closes the inputs and frees their profiles, of which a folder may have many. Call it when all is read.
// [Inputs.Profiles] then has only their outlines.
func (in *Inputs) Release() {
	in.Close()
	for _, f := range in.files {
		if f.profile != nil {
			f.profile = &profile.Opened[counts.Sample]{Profile: f.profile.Outline()}
		}
		f.reader = nil
	}
}
