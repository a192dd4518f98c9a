package counts

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"example.com/metricc.git/internal/elapsed"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/graph"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// maxTimes is how many distinct times the clocks of one sum may hold.
const maxTimes = 30_000_000

// A labelLayout is what a Sum makes of the labels of samples that have the same names of labels from the same reader.
type labelLayout struct {
	origin *origin
	names  []string
	kept   []keptLabel // sorted by name, so that the order of a file's columns makes no difference
	isKept []bool      // for each of the names
	clock  *elapsed.Layout
	input  int // the number of the reader

	places       []keptLabel // sorted as kept is
	inputIsPlace bool
	time, date   int         // the indexes of those labels, or noLabel
	run          int         // likewise, if that label is a repeat
	repeats      []keptLabel // other than run and date; sorted as kept is
}

const noLabel = -1

type keptLabel struct {
	index int
	lower string // its name
}

func (s *Sum) newLayout(sample *Sample) *labelLayout {
	if _, known := s.inputs[sample.origin]; !known {
		s.inputs[sample.origin] = len(s.inputs)
		// What is lost from a profile could belong to any sum, also to one that has only other inputs' samples.
		if sample.origin != nil && sample.origin.cutOff != "" && !list.ContainsFold(s.opts.By, label.Input) {
			s.cutOff = append(s.cutOff, sample.origin.cutOff)
		}
	}
	s.isJoined = s.isJoined || sample.origin != nil && sample.origin.joinsFunctions
	layout := &labelLayout{origin: sample.origin, input: s.inputs[sample.origin]}
	by := list.NewFoldSet(s.opts.By)
	for i, l := range sample.Labels {
		layout.names = append(layout.names, l.Name)
		layout.isKept = append(layout.isKept, by.Has(l.Name))
		if layout.isKept[i] {
			layout.kept = append(layout.kept, keptLabel{index: i, lower: strings.ToLower(l.Name)})
		}
	}
	sortByName(layout.kept)
	roleOf := func(name string) label.Role { return s.roleOf(name, sample.origin, by) }
	layout.clock = elapsed.NewLayout(sample.Labels, roleOf)
	layout.findRoles(roleOf)
	return layout
}

// findRoles finds the labels that gauges and aggregates go by.
func (l *labelLayout) findRoles(roleOf func(name string) label.Role) {
	l.time = noLabel
	l.date = noLabel
	l.run = noLabel
	l.inputIsPlace = roleOf(label.Input) == label.Place
	for i, name := range l.names {
		lower := strings.ToLower(name)
		switch {
		case lower == label.Time, l.time == noLabel && roleOf(name) == label.Moment:
			l.time = i
		case lower == label.Date:
			l.date = i
		case lower == label.Run && roleOf(name) == label.Repeat:
			l.run = i
		case roleOf(name) == label.Repeat:
			l.repeats = append(l.repeats, keptLabel{index: i, lower: lower})
		}
		if roleOf(name) == label.Place {
			l.places = append(l.places, keptLabel{index: i, lower: lower})
		}
	}
	sortByName(l.places)
	sortByName(l.repeats)
}

func sortByName(labels []keptLabel) {
	slices.SortStableFunc(labels, func(a, b keptLabel) int { return cmp.Compare(a.lower, b.lower) })
}

// appendPlace appends bytes that are equal for the samples of one place, and none for a sample that has no place.
func (l *labelLayout) appendPlace(key []byte, labels []Label) []byte {
	if l.inputIsPlace {
		key = binary.AppendUvarint(key, uint64(l.input))
	}
	return appendValues(key, l.places, labels)
}

// roleOf returns what a label means for elapsed time. by has the labels that the sum keeps.
func (s *Sum) roleOf(name string, from *origin, by list.FoldSet) label.Role {
	declared := from.roleOf(name)
	if name == label.Input {
		declared = label.Repeat
	}
	role := label.Overrule(name, declared, s.opts.Concurrent, s.opts.Sequential)
	// A label that is kept has one value in each sum, so the clock need not follow it.
	// As a Stage, it neither splits the time nor is noted as an assumption.
	if role == label.Unknown && by.Has(name) {
		return label.Stage
	}
	return role
}

func (l *labelLayout) fits(sample *Sample) bool {
	hasName := func(name string, other Label) bool { return name == other.Name }
	return l.origin == sample.origin && slices.EqualFunc(l.names, sample.Labels, hasName)
}

// appendKey appends bytes that are equal for the samples of one sum. An empty label is like an absent one.
func (l *labelLayout) appendKey(key []byte, labels []Label) []byte {
	return appendValues(key, l.kept, labels)
}

func appendValues(key []byte, chosen []keptLabel, labels []Label) []byte {
	for _, kept := range chosen {
		if value := labels[kept.index].Value; value != "" {
			key = label.AppendKey(key, []Label{{Name: kept.lower, Value: value}})
		}
	}
	return key
}

// keptOf returns a copy of the labels that are kept, in their own order.
func (l *labelLayout) keptOf(labels []Label) []Label {
	kept := make([]Label, 0, len(l.kept))
	for i := range labels {
		if l.isKept[i] {
			kept = append(kept, labels[i])
		}
	}
	return kept
}

// addElapsed gives the group's clock the elapsed time of a sample, if it has one.
func (s *Sum) addElapsed(g *group, sample *Sample) error {
	if s.schema.wall == noColumn || s.opts.Mean {
		return nil
	}
	seconds := sample.Counts[s.schema.wall]
	if !graph.Finite(seconds) {
		return nil
	}
	if g.clock == nil {
		g.clock = &elapsed.Clock{}
	}
	growth := g.clock.Add(&elapsed.Row{
		Layout:  s.layout.clock,
		Labels:  sample.Labels,
		Input:   s.layout.input,
		Seconds: seconds,
		Span:    sample.span.asElapsed(),
		InOrder: sample.inOrder && s.opts.Concurrent == nil, // a run that is declared concurrent starts again at 0
	})
	s.places += growth.Places
	s.times += growth.Times
	if s.times > maxTimes {
		return failure.Errorf(ErrLimit, "more than the limit of %d distinct times in sums of elapsed time", maxTimes)
	}
	return record.CheckSize(s.places, 1)
}
