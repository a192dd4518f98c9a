package counts

import (
	"slices"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/note"
)

// An origin is the reader that a sample came from, and what that reader has declared.
type origin struct {
	roles  label.Roles // as in record.Source
	cutOff string      // the note on a profile that is cut off, or ""

	averages map[string]string // as in record.Suite

	joinsFunctions bool // each sample of the profile is the sum of several functions
}

func newOrigin(source *record.Source, by []string) *origin {
	o := &origin{roles: source.Roles}
	if source.Facts.Suite != nil {
		o.averages = source.Facts.Suite.Averages
	}
	if source.Total == nil {
		return o
	}
	isGrouping := func(name string) bool { return list.ContainsFold(source.GroupBy, name) }
	o.joinsFunctions = slices.ContainsFunc(by, isGrouping) && !list.ContainsFold(by, label.Function)
	for _, n := range source.Total.Notes {
		if n.Code == note.Partial {
			o.cutOff = n.Message
		}
	}
	return o
}

// roleOf goes by the name alone for a sample that no reader made.
func (o *origin) roleOf(name string) label.Role {
	if o == nil {
		return label.RoleOf(name)
	}
	return o.roles.Of(name)
}
