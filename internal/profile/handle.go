package profile

import "example.com/metricc.git/internal/label"

// An Opened is the profile of an open input. S is counts.Sample, which this package cannot import.
type Opened[S any] struct {
	*Profile
	// Samples turns a cost into samples like those of the input's reader, with their errors and notes. There
	// is one, unless the events have several privilege levels or kinds of core. The caller may keep them.
	Samples func(labels []label.Label, cost Cost) []S
}

// A Handle lets the packages of this module reach the profile behind a counts.Reader, which
// embeds one. It has no exported field or method, so it adds nothing to the public API.
type Handle[S any] struct{ opened *Opened[S] }

// NewHandle returns the handle of a profile.
func NewHandle[S any](opened *Opened[S]) Handle[S] { return Handle[S]{opened: opened} }

func (h Handle[S]) openedProfile() *Opened[S] { return h.opened }

// Of returns the profile behind a *counts.Reader, or nil if its input is no profile.
func Of[S any](holder interface{ openedProfile() *Opened[S] }) *Opened[S] {
	return holder.openedProfile()
}
