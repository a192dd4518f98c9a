package source

import (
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

// Overlaps reports whether a cost of a profile may be in several rows, so that they cannot be summed.
func (s *Spec) Overlaps() bool { return s.Inclusive || s.Callers != "" || s.Callees != "" }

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
