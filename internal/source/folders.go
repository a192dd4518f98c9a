package source

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/label"
)

// CutInputFilters is for a job that opens the files of a folder one at a time. It returns a test of whether
// the conditions of --where on the label input keep the file of a name, and the other conditions.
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
		return !slices.ContainsFunc(onInput, func(f filter) bool { return !f.keeps(name) })
	}
	return keeps, others, nil
}
