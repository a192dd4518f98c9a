package source

import (
	"slices"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/profile"
)

// A Profile is the model of one input, which has the detail that Spec.ProfileNeeds asked for.
// It has all of the input: Spec.Where does not apply to it.
type Profile struct {
	*profile.Opened[counts.Sample]
	Name string // of the input
}

// Profiles returns the model of each input that is a profile.
func (in *Inputs) Profiles() []Profile {
	var profiles []Profile
	for _, f := range in.files {
		if f.profile != nil {
			profiles = append(profiles, Profile{Opened: f.profile, Name: f.name})
		}
	}
	return profiles
}

// AnySampled reports whether any of the profiles comes from a sampling profiler.
func AnySampled(profiles []Profile) bool {
	return slices.ContainsFunc(profiles, func(p Profile) bool { return p.IsSampled() })
}

// ProfileRequest returns what the spec asks of a profile, apart from the labels that Where needs.
func (s *Spec) ProfileRequest() profile.Request {
	return profile.Request{
		By:        s.By,
		Inclusive: s.Inclusive,
		Callers:   s.Callers,
		Callees:   s.Callees,
		Needs:     s.ProfileNeeds,
	}
}

// Overlaps reports whether a cost of a profile may be in several rows, so that they cannot be summed.
func (s *Spec) Overlaps() bool {
	request := s.ProfileRequest()
	return request.Overlaps()
}

// overlappingFlag names the flag that makes [Spec.Overlaps] true.
func (s *Spec) overlappingFlag() string {
	switch {
	case s.Callers != "":
		return "--callers"
	case s.Callees != "":
		return "--callees"
	}
	return "--inclusive"
}

// ProfileTotals returns the cost of all the profiles together, for each privilege
// level and kind of core that they have. Under Spec.Merge it is their mean.
func (in *Inputs) ProfileTotals() ([]*counts.Sample, error) {
	var totals []*counts.Sample
	for _, p := range in.Profiles() {
		for _, total := range p.Samples(nil, p.Total()) {
			total.IsTotal = true
			totals = append(totals, &total)
		}
	}
	if len(in.files) == 1 {
		return totals, nil
	}
	sum := counts.NewSum(&counts.SumOptions{Catalog: in.catalog, Mean: in.spec.Merge})
	for _, total := range totals {
		if err := sum.Add(total); err != nil {
			return nil, err
		}
	}
	return slices.Collect(sum.Samples()), nil
}
