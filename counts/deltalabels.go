package counts

import (
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
)

const (
	maxWatchedLabels   = 8      // that have a watch of their own
	maxWatchedFamilies = 10_000 // in each watch
)

// A labelWatch looks for labels that cut one series into pieces, as a load average or a state does.
//
// The rows that agree in all the other labels are a family. If the watched labels name
// separate counters, as a host does, some family has rows that run side by side. If no
// family does, and the counters go on where a label changes, a step is lost there.
type labelWatch struct {
	watched      []int // indexes a record's labels
	isUndeclared bool  // they are numbers, and are labels only because the catalog does not know them

	families map[string]*familyRow // the last row of each; nil once rows have run side by side
	cuts     int
	first    cut
}

// A familyRow is the last row of a family.
type familyRow struct {
	series
	values []string // of the watched labels
}

// A cut is a change of labels between two rows, across which the counters went on.
type cut struct {
	names    []string
	from, to int // lines
}

// startWatches watches the undeclared labels together, and each label with no known role by itself.
func (d *differ) startWatches(undeclared []string) {
	if d.timeLabel == noLabel {
		return // nothing would show which rows ran side by side
	}
	var together []int
	for i, name := range d.labels {
		if i == d.dateLabel || label.RoleOf(name) != label.Unknown {
			continue
		}
		isUndeclared := slices.Contains(undeclared, name)
		if isUndeclared {
			together = append(together, i)
		}
		if len(d.watches) < maxWatchedLabels {
			d.watches = append(d.watches, newLabelWatch([]int{i}, isUndeclared))
		}
	}
	if together != nil {
		d.watches = append(d.watches, newLabelWatch(together, true))
	}
}

func newLabelWatch(watched []int, isUndeclared bool) *labelWatch {
	return &labelWatch{watched: watched, isUndeclared: isUndeclared, families: map[string]*familyRow{}}
}

// watch shows a row to w. before is the last row of its series, or nil.
func (d *differ) watch(w *labelWatch, labels []Label, before, now *series) {
	if w.families == nil {
		return
	}
	d.familyKey = d.appendKey(d.familyKey[:0], labels, w.watched)
	last := w.families[string(d.familyKey)]
	if last == nil {
		if len(w.families) < maxWatchedFamilies {
			last = &familyRow{series: *now, values: make([]string, len(w.watched))}
			last.takeValues(w.watched, labels)
			w.families[string(d.familyKey)] = last
		}
		return
	}
	changed := last.takeValues(w.watched, labels)
	if changed != nil {
		goesOn := d.goesOn(&last.series, now)
		resumesOwnSeries := before != nil && !goesOn && d.goesOn(before, now)
		if resumesOwnSeries || now.moment.Compare(last.moment.Reading) <= 0 {
			w.families = nil
			w.cuts = 0
			return
		}
		if goesOn {
			w.addCut(cut{names: changed, from: last.Line, to: now.Line})
		}
	}
	last.series = *now
}

// takeValues sets the values to those of the watched labels, and returns the names of those that changed.
func (f *familyRow) takeValues(watched []int, labels []Label) (changed []string) {
	for i, index := range watched {
		if f.values[i] != labels[index].Value {
			f.values[i] = labels[index].Value
			changed = append(changed, labels[index].Name)
		}
	}
	return changed
}

func (w *labelWatch) addCut(c cut) {
	if w.cuts == 0 {
		w.first = c
	}
	w.cuts++
}

// goesOn reports whether no counter fell from one row to the other.
func (d *differ) goesOn(from, to *series) bool {
	for column, counter := range d.counters {
		before := from.Readings[column]
		now := to.Readings[column]
		if counter != nil && before.IsNumber() && now.IsNumber() && now.Compare(before) < 0 {
			return false
		}
	}
	return true
}

// mostCutting returns the watch of this kind that saw the most cuts, or nil if none saw any.
func (d *differ) mostCutting(isUndeclared bool) *labelWatch {
	var found *labelWatch
	most := 0
	for _, w := range d.watches {
		if w.isUndeclared == isUndeclared && w.cuts > most {
			found = w
			most = w.cuts
		}
	}
	return found
}

// judgeSeries is for the end of the input. It warns of the readings that gave no
// difference, and fails if a column that was not meant as a label is to blame.
func (r *Reader) judgeSeries() error {
	d := r.differ
	if w := d.mostCutting(true); w != nil {
		return record.Errorf(w.first.to, "the catalog does not know %s, whose change from line %d starts a new "+
			"series, so --delta would lose steps; remove the column, or declare it as a gauge in the catalog, "+
			"or name it in --by if it tells counters apart", phrase.Printable(phrase.List(w.first.names)), w.first.from)
	}
	if !d.hasRows && len(d.series) > 0 {
		r.warn("%s", r.whyNoDifferences())
		return nil
	}
	if w := d.mostCutting(false); w != nil {
		r.warn("the label %s changes from line %d to line %d, which starts another series; "+
			"if both lines are readings of the same counters, remove the column, or that step is not counted right",
			phrase.Printable(phrase.List(w.first.names)), w.first.from, w.first.to)
	}
	r.warnOfLoneReadings()
	return nil
}

func (r *Reader) warnOfLoneReadings() {
	d := r.differ
	var first *series
	var firstKey string
	lone := 0
	for key, s := range d.series {
		if s.hasStep {
			continue
		}
		lone++
		if first == nil || s.order < first.order {
			first = s
			firstKey = key
		}
	}
	if first == nil {
		return
	}
	name := label.Describe(d.labelsOfKey(firstKey))
	if lone == 1 {
		r.warn("1 series has only one reading, and so gives no row: %s on line %d", name, first.Line)
		return
	}
	r.warn("%d series have only one reading, and so give no row; the first is %s on line %d", lone, name, first.Line)
}

// appendKey appends the values of the labels, apart from the time, the date and those at the indexes in without.
func (d *differ) appendKey(key []byte, labels []Label, without []int) []byte {
	for i, l := range labels {
		if i != d.timeLabel && i != d.dateLabel && !slices.Contains(without, i) {
			key = append(key, l.Value...)
		}
		key = append(key, 0)
	}
	return key
}

// labelsOfKey undoes appendKey. The labels that it left out are empty.
func (d *differ) labelsOfKey(key string) []Label {
	labels := make([]Label, len(d.labels))
	for i, name := range d.labels {
		labels[i].Name = name
		labels[i].Value, key, _ = strings.Cut(key, "\x00")
	}
	return labels
}
