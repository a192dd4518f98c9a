package counts

import (
	"slices"

	"example.com/metricc.git/internal/label"
)

// A Kind says what the samples of an input are.
type Kind string

// The kinds of input. A later version may add kinds; treat one that you do not know as Rows.
const (
	Rows    Kind = "rows"    // samples with no known order, such as CPUs or the rows of a table
	Series  Kind = "series"  // intervals of time, one after another
	Repeats Kind = "repeats" // several runs of one workload
	Profile Kind = "profile" // the parts of one program, such as its functions; see [Reader.Total]
)

// A Role says how samples that differ in a label relate in time. It is "" if that is not known.
type Role string

// The roles of labels. A later version may add roles.
const (
	Place  Role = "place"  // the samples ran side by side, as on two CPUs
	Moment Role = "moment" // the samples are the intervals of one series
	Repeat Role = "repeat" // the samples are runs of one workload
)

// A Description says what the samples of an input are and what their labels
// mean. Code that acts on it, and not on [Reader.Format], works for every format.
type Description struct {
	// Kind is Profile for a profile. Otherwise it is Series if a label is a
	// Moment, else Repeats if a label is a Repeat, else Rows.
	Kind Kind
	// Roles has the role of each of [Reader.Labels], under the input's spelling
	// of its name. Unless the format says otherwise, the name decides: time is a
	// Moment, run is a Repeat, and cpu, thread and the like are Places.
	Roles map[string]Role
	// Catalog names the built-in catalog that the format's own events need, such
	// as "kcachegrind" for Callgrind. It is "" if the format has no events of its own.
	Catalog string
	// GroupBy lists the labels that Options.By may ask a profile for, including
	// those that its samples do not have now. It is nil for other inputs.
	GroupBy []string
	// Saved is nil, unless `metricc run --save` wrote the input. All descriptions of one input share it.
	Saved *Saved
}

// Describe returns what is known of the input at the start. Reading does not
// change it. The caller may keep the result, and may change all of it but Saved.
func (r *Reader) Describe() Description {
	d := Description{
		Kind:    Rows,
		Roles:   make(map[string]Role, len(r.labels)),
		Catalog: r.source.Catalog,
		Saved:   r.saved,
		GroupBy: slices.Clone(r.source.GroupBy),
	}
	hasRole := map[label.Role]bool{}
	for _, name := range r.labels {
		role := r.source.Roles.Of(name)
		if role == label.Stage { // it matters only to Sum, so it is not exported
			role = label.Unknown
		}
		d.Roles[name] = Role(role)
		hasRole[role] = true
	}
	switch {
	case r.source.Profile:
		d.Kind = Profile
	case hasRole[label.Moment]:
		d.Kind = Series
	case hasRole[label.Repeat]:
		d.Kind = Repeats
	}
	return d
}
