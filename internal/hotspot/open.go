package hotspot

import (
	"fmt"
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/selection"
	"example.com/metricc.git/internal/source"
)

// Profiles are inputs that were opened for their models, and not for their rows.
type Profiles struct {
	Inputs    *source.Inputs
	Selection *selection.Selection // without share_pct
	Cost      string               // the metric of [RankingCost]; never ""

	request selection.Request
}

// Open reads inputs that must all be profiles, and selects their metrics. user names
// what needs them, as in "annotate", for the error if they are something else.
func Open(spec source.Spec, request selection.Request, user string) (*Profiles, error) {
	request.Metrics = list.Without(request.Metrics, []string{analysis.ShareMetric})
	inputs, err := request.Open(spec)
	if err != nil {
		return nil, err
	}
	defer inputs.Close()
	if err := readProfiles(inputs, user); err != nil {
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
		err := fmt.Errorf("%s needs profiles, as from perf record, pprof or Callgrind, and cannot use the counts of %s",
			user, phrase.List(namesOfOthers(inputs)))
		return hint.With(err, hint.Plain)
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
	if err := Fit(p.Selection, p.Inputs.Profiles()); err != nil {
		return err
	}
	cost, err := RankingCost(p.Selection, p.Inputs.Profiles())
	if err != nil {
		return err
	}
	if cost == "" {
		return fmt.Errorf("%s: there is no cost to rank by; name an event with -m", phrase.List(p.Inputs.Names()))
	}
	metric, err := p.Selection.Describe(cost)
	p.Cost = metric.Name
	return err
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
	if err != nil {
		return err
	}
	takeUnits(p.Selection, p.Inputs.Profiles())
	return nil
}

// Show adds metrics to the selection.
func (p *Profiles) Show(metrics ...string) error {
	if err := showAll(p.Selection, metrics); err != nil {
		return err
	}
	takeUnits(p.Selection, p.Inputs.Profiles())
	return nil
}
