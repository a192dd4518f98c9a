package counts

import (
	"hash/fnv"
	"slices"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/note"
)

// An origin is the reader that a sample came from, and what that reader has declared.
type origin struct {
	roles  map[string]label.Role // as in record.Source
	cutOff string                // the note on a profile that is cut off, or ""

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
	isGrouping := func(name string) bool { return hasFold(source.GroupBy, name) }
	o.joinsFunctions = slices.ContainsFunc(by, isGrouping) && !hasFold(by, label.Function)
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
	return (&record.Source{Roles: o.roles}).RoleOf(name)
}

// IsSummary reports whether the sample is a row of a table that summarises other
// rows, such as a total, a subtotal or a mean. Such a row should not be added to the
// others, or judged as one of them.
//
// A label such as host=Total only raises the question, and the numbers decide it. So
// for such a row, certain is false until its reader has ended; a [Sample.Clone] can
// be asked then. For any other sample the answer is false and certain at once.
func (s *Sample) IsSummary() (isSummary, certain bool) {
	if s.claim == nil {
		return false, true
	}
	if !s.claim.IsFinal() {
		return false, false
	}
	return s.claim.Verdict(), true
}

// markGaps gives a gap to each count that a reader noted as partial, as it does when the input
// is cut off. Counts with the same note lack the same part.
func (s *Sample) markGaps() {
	for _, n := range s.Notes {
		if n.Code == note.Partial {
			hash := fnv.New64a()
			hash.Write([]byte(n.Message))
			s.Gaps = list.Widened(s.Gaps, len(s.Counts))
			s.Gaps[n.Column] += hash.Sum64()
		}
	}
}
