package hotspot

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// Profiles are inputs that were opened for their models, and not for their rows.
type Profiles struct {
	Inputs    *source.Inputs
	Selection *selection.Selection // without share_pct
	Cost      string               // as from [Cost], or else the first event

	request selection.Request
}

// Open reads inputs that must all be profiles, and selects their metrics. user names
// what needs them, as in "annotate", for the error if they are something else.
func Open(spec source.Spec, request selection.Request, user string) (*Profiles, error) {
	request.Metrics = list.Without(request.Metrics, []string{analysis.ShareMetric})
	spec.Columns = catalogs.NamesUsed(&request.Options)
	spec.Formulas = request.Formulas
	spec.Params = request.Params
	inputs, err := source.Open(spec)
	if err != nil {
		return nil, err
	}
	defer inputs.Close()
	if err := readProfiles(inputs, user); err != nil {
		return nil, err
	}
	request.Params, err = inputs.Params(request.Params)
	if err != nil {
		return nil, err
	}
	p := &Profiles{Inputs: inputs, request: request}
	p.Selection, err = request.Select(inputs.Catalog(), inputs.EventLists())
	if err != nil {
		return nil, spec.Catalog.WithHint(err, &request.Options)
	}
	if err := p.chooseCost(); err != nil {
		return nil, err
	}
	return p, nil
}

// readProfiles reads the rows to their end, since the inputs pass on the warnings of their readers only then.
func readProfiles(inputs *source.Inputs, user string) error {
	if !inputs.IsProfile() {
		return fmt.Errorf("%s needs profiles, as from perf record, pprof or Callgrind, and cannot use the counts of %s",
			user, phrase.List(namesOfOthers(inputs)))
	}
	rows, _, err := inputs.Samples()
	if err != nil {
		return err
	}
	return rows.Each(func(*counts.Sample) error { return nil })
}

// namesOfOthers returns the names of the inputs that are no profiles.
func namesOfOthers(inputs *source.Inputs) []string {
	var profiles []string
	for _, p := range inputs.Profiles() {
		profiles = append(profiles, p.Name)
	}
	return list.Without(inputs.Names(), profiles)
}

func (p *Profiles) chooseCost() error {
	if err := ShowOwnEvents(p.Selection); err != nil {
		return err
	}
	var err error
	p.Cost, err = Cost(p.Selection)
	if err != nil || p.Cost != "" {
		return err
	}
	events, err := p.Events()
	if len(events) == 0 {
		return cmp.Or(err, fmt.Errorf("%s has no samples", phrase.List(p.Inputs.Names())))
	}
	p.Cost = events[0]
	return nil
}

// Events returns the recorded events, by the names that they have as metrics.
func (p *Profiles) Events() ([]string, error) {
	var names []string
	for _, event := range list.Distinct(slices.Concat(p.Selection.Lists...)) {
		metric, err := p.Selection.Describe(event)
		if err != nil {
			return nil, err
		}
		names = append(names, metric.Name)
	}
	return names, nil
}

// Narrow replaces the selection by one of these metrics alone. They must include those of the user's formulas.
func (p *Profiles) Narrow(metrics []string) error {
	request := p.request
	request.Groups = nil
	request.Level = 0
	request.Default = metrics
	if p.Selection.Chosen {
		request.Metrics = slices.Clone(metrics)
	}
	var err error
	p.Selection, err = request.Select(p.Inputs.Catalog(), p.Inputs.EventLists())
	return err
}
