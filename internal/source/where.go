package source

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
)

// A filter is one --where.
type filter struct {
	label   string
	negated bool
	value   string
	pattern *regexp.Regexp // takes the place of value, unless it is nil
}

// parseFilter reads LABEL=VALUE, LABEL!=VALUE, LABEL~REGEX or LABEL!~REGEX.
func parseFilter(text string) (filter, error) {
	operator := strings.IndexAny(text, "=~")
	if operator < 0 {
		return filter{}, badFilter(text)
	}
	name, negated := strings.CutSuffix(text[:operator], "!")
	f := filter{label: strings.TrimSpace(name), negated: negated, value: text[operator+1:]}
	if f.label == "" {
		return f, badFilter(text)
	}
	if text[operator] == '=' {
		return f, nil
	}
	var err error
	f.pattern, err = regexp.Compile(f.value)
	if err != nil {
		literal := text[:operator+1] + regexp.QuoteMeta(f.value)
		asText := hint.Edit("to match that text as it is", func(c hint.Command) hint.Command {
			return c.Renamed(text, literal, "--where")
		})
		return f, hint.With(fmt.Errorf("--where %s: %w", text, err), asText)
	}
	return f, nil
}

func badFilter(text string) error {
	err := fmt.Errorf("--where %s: want LABEL=VALUE, LABEL!=VALUE, LABEL~REGEX or LABEL!~REGEX, "+
		"as in function=main", text)
	return hint.With(err, seeLabels)
}

// seeLabels is the step of showing the rows that --where can choose from.
func seeLabels(typed hint.Command) string {
	if typed.Verb == "run" || typed.Verb == "diff" { // eval reads neither a program nor a folder
		return hint.Drop("--where")(typed)
	}
	return hint.Plain(typed)
}

func parseFilters(texts []string) ([]filter, error) {
	var filters []filter
	for _, text := range texts {
		f, err := parseFilter(text)
		if err != nil {
			return nil, err
		}
		filters = append(filters, f)
	}
	return filters, nil
}

// FilteredLabels returns the labels that the conditions of --where test.
func FilteredLabels(where []string) ([]string, error) {
	filters, err := parseFilters(where)
	return labelsOf(filters), err
}

// EqualLabels returns the labels to which the conditions of --where give one value.
func EqualLabels(where []string) ([]string, error) {
	filters, err := parseFilters(where)
	var names []string
	for _, f := range filters {
		if f.pattern == nil && !f.negated {
			names = append(names, f.label)
		}
	}
	return names, err
}

// keeps takes a label that a sample lacks as empty.
func (f *filter) keeps(value string) bool {
	if f.pattern != nil {
		return f.pattern.MatchString(value) != f.negated
	}
	return (value == f.value) != f.negated
}

func labelsOf(filters []filter) []string {
	var names []string
	for _, f := range filters {
		names = append(names, f.label)
	}
	return names
}

// readerLabels returns the labels that the readers must give. A profile gives only those that it is asked for.
func (in *Inputs) readerLabels() []string {
	wanted := slices.Concat(labelsOf(in.filters), in.spec.ParamLabels)
	if len(in.spec.By) > 0 {
		return slices.Concat(in.spec.By, wanted)
	}
	splitsFunctions := slices.ContainsFunc(wanted, func(name string) bool {
		return list.ContainsFold([]string{label.Thread, label.Part, label.Line}, name)
	})
	if splitsFunctions {
		return append(wanted, label.Function)
	}
	// Asking a profile for its files would give a row for each file, and its functions have their files anyway.
	return slices.DeleteFunc(wanted, func(name string) bool {
		return list.ContainsFold([]string{label.Function, label.File, label.Object}, name)
	})
}

// resolveFilters gives the labels of --where the inputs' spelling. A misspelt one would keep everything or nothing.
func (in *Inputs) resolveFilters() error {
	labels := append(in.Labels(), label.Input)
	for i, f := range in.filters {
		spelling, found := list.FindFold(labels, f.label)
		if !found {
			return fmt.Errorf("--where: %w", noSuchLabel(f.label, in.Labels()))
		}
		in.filters[i].label = spelling
		if err := in.checkEachFileHas(spelling); err != nil {
			return err
		}
		isKept := list.ContainsFold(in.spec.By, spelling)
		if in.spec.Overlaps() && len(in.spec.By) > 0 && !isKept && spelling != label.Input {
			err := errors.New("inclusive costs overlap, so --where can pick only by a label that the rows keep; " +
				"add " + spelling + " to --by")
			return hint.With(err, hint.Set("try", "--by", strings.Join(in.spec.By, ",")+","+spelling))
		}
	}
	return nil
}

// checkEachFileHas refuses a filter that would keep or drop a whole file only because the file lacks the label.
func (in *Inputs) checkEachFileHas(name string) error {
	if name == label.Input {
		return nil
	}
	for _, f := range in.files {
		if !list.ContainsFold(f.labels, name) {
			return fmt.Errorf("--where: %s: %w", f.name, noSuchLabel(name, f.labels))
		}
	}
	return nil
}

// pick removes the samples that a filter does not keep.
func (in *Inputs) pick(f *file, samples []counts.Sample) []counts.Sample {
	if in.filters == nil {
		return samples
	}
	return slices.DeleteFunc(samples, func(sample counts.Sample) bool {
		for i := range in.filters {
			value := sample.Label(in.filters[i].label)
			if in.filters[i].label == label.Input {
				value = cmp.Or(value, f.name)
			}
			if !in.filters[i].keeps(value) {
				return true
			}
		}
		return false
	})
}

// NoSamplesError says that there is nothing to evaluate, and names the conditions that may be the cause.
func (in *Inputs) NoSamplesError() error {
	if in.filters == nil {
		return hint.With(errors.New("the input has no samples"), hint.FirstOf(hint.Drop("--delta"), hint.Head))
	}
	err := errors.New("the input has no sample with " + phrase.List(in.spec.Where))
	return hint.With(err, hint.ValuesOf(list.Distinct(labelsOf(in.filters))))
}

// NoSamples is [Inputs.NoSamplesError] as a remark.
func (in *Inputs) NoSamples() string {
	err := in.NoSamplesError()
	return in.spec.Command.Advise(err.Error(), hint.StepsOf(err)...)
}

// resolveParamLabels checks the labels that params are taken from. A sum has one value of each, so it keeps them.
func (in *Inputs) resolveParamLabels() error {
	for _, name := range in.spec.ParamLabels {
		spelling, found := list.FindFold(in.Labels(), name)
		switch {
		case in.IsProfile():
			return errors.New("-p: a profile's total has no labels, so it cannot take a param from one")
		case !found:
			return fmt.Errorf("-p: %w", noSuchLabel(name, in.Labels()))
		case in.spec.Sums() && !slices.Contains(in.KeptLabels(), spelling):
			in.spec.Remark("a param comes from the label " + spelling + ", so each of its values has its own sum")
			in.spec.By = append(slices.Clip(in.spec.By), spelling)
		}
	}
	return nil
}
