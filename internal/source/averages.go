package source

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
