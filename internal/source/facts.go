package source

import (
	"slices"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// Setup returns what the inputs were measured on, as far as they say. If they
// differ among themselves, a name comes once for each of its values.
func (in *Inputs) Setup() []record.Setting {
	var setup []record.Setting
	for _, f := range in.files {
		for _, setting := range f.facts.Setup {
			isSame := func(other record.Setting) bool {
				return other.Name == setting.Name && other.Value == setting.Value
			}
			if !slices.ContainsFunc(setup, isSame) {
				setup = append(setup, setting)
			}
		}
	}
	return setup
}

// SharedSetup returns the name and the value of each setting that all the files of some inputs state alike.
func SharedSetup(all ...*Inputs) []label.Label {
	var files []*file
	for _, in := range all {
		files = append(files, in.files...)
	}
	if len(files) == 0 {
		return nil
	}
	var shared []label.Label
	for _, setting := range files[0].facts.Setup {
		lacksIt := func(f *file) bool { return !f.states(setting) }
		if !slices.ContainsFunc(files, lacksIt) {
			shared = append(shared, label.Label{Name: setting.Name, Value: setting.Value})
		}
	}
	return shared
}

// states reports whether the file has the setting, with the same value.
func (f *file) states(setting record.Setting) bool {
	return slices.ContainsFunc(f.facts.Setup, func(own record.Setting) bool {
		return own.Name == setting.Name && own.Value == setting.Value
	})
}

// IsSuite reports whether every input has the runs of benchmarks. Their counts are totals
// over as many operations as the tool chose to make, so only ratios of them can be compared.
func (in *Inputs) IsSuite() bool {
	return !slices.ContainsFunc(in.files, func(f *file) bool { return f.facts.Suite == nil })
}

// HasRepeatedBenchmarks reports whether some benchmark has more than one run.
func (in *Inputs) HasRepeatedBenchmarks() bool {
	return slices.ContainsFunc(in.files, func(f *file) bool { return f.facts.Suite != nil && f.facts.Suite.HasRepeats })
}

// MayLackBenchmarks reports whether the output of a benchmark tool stops before its closing line.
func (in *Inputs) MayLackBenchmarks() bool {
	return slices.ContainsFunc(in.files, func(f *file) bool { return f.facts.Suite != nil && f.facts.Suite.LacksEnd })
}

// Unmeasured returns the benchmarks that failed or were skipped, with the labels that their
// samples have or would have. It has those that --where leaves out too.
func (in *Inputs) Unmeasured() []record.Unmeasured {
	var all []record.Unmeasured
	for _, f := range in.files {
		suite := f.facts.Suite
		if suite == nil {
			continue
		}
		for _, each := range suite.Unmeasured {
			each.Labels = in.finalLabels(f, each.Labels)
			all = append(all, each)
		}
	}
	return all
}

// OwnCounters returns the events that benchmarks report beside the usual costs. No
// metric covers them, so they are shown as they are, unless the user chooses the metrics.
func (in *Inputs) OwnCounters() []string {
	var names []string
	for _, f := range in.files {
		if f.facts.Suite != nil {
			names = append(names, f.facts.Suite.OwnCounters...)
		}
	}
	return list.Distinct(names)
}

// Averages returns the events of benchmarks that a sum averages instead of adding them, such as rates.
func (in *Inputs) Averages() map[string]bool {
	averages := map[string]bool{}
	for _, f := range in.files {
		if f.facts.Suite == nil {
			continue
		}
		for event := range f.facts.Suite.Averages {
			averages[event] = true
		}
	}
	return averages
}
