package bind

import (
	"slices"

	"example.com/metricc.git/internal/model"
)

// An Elsewhere has the lists of events of the other samples of a job. A formula may name a column that only
// those have, and its result is then missing, where a name that no sample has is an error. catalog.Options
// embeds one. It has no exported field or method, so it adds nothing to the public API.
type Elsewhere struct{ lists [][]string }

func (e *Elsewhere) elsewhere() *Elsewhere { return e }

// SetElsewhere gives the lists to a *catalog.Options, which keeps them.
func SetElsewhere(options interface{ elsewhere() *Elsewhere }, lists [][]string) {
	options.elsewhere().lists = lists
}

// AdoptAbsent returns an event without a column if one of the lists in a *catalog.Options has the name, or else nil.
func AdoptAbsent(options interface{ elsewhere() *Elsewhere }, name string) *model.Def {
	for _, events := range options.elsewhere().lists {
		if slices.Contains(events, name) {
			return &model.Def{Kind: model.Event, Name: name}
		}
	}
	return nil
}
