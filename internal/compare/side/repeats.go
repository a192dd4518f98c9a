package side

import (
	"fmt"
	"hash/maphash"
	"strconv"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// A repeatCounter notices rows that have all the same labels. Nothing tells them
// apart, so they are repeats: the first is run 1, the second run 2, and so on.
type repeatCounter struct {
	seed   maphash.Seed
	seen   map[uint64]int // by a hash of the labels, which takes less memory than they do
	key    []byte
	labels []counts.Label
}

func newRepeatCounter() *repeatCounter {
	return &repeatCounter{seed: maphash.MakeSeed(), seen: map[uint64]int{}}
}

// count returns how many rows with these labels there have been, this one included.
func (r *repeatCounter) count(labels []counts.Label) int {
	r.key = label.AppendKey(r.key[:0], labels)
	hash := maphash.Bytes(r.seed, r.key)
	// Past the limit, memory stops growing, and only the labels seen so far can be found to repeat.
	if r.seen[hash] == 0 && len(r.seen) >= record.MaxGroups {
		return 1
	}
	r.seen[hash]++
	return r.seen[hash]
}

// withRun returns the sample with the label run. The result is valid until the next call.
func (r *repeatCounter) withRun(sample *counts.Sample, number int) *counts.Sample {
	run := counts.Label{Name: label.Run, Value: strconv.Itoa(number)}
	r.labels = append(r.labels[:0], sample.Labels...)
	r.labels = append(r.labels, run)
	numbered := *sample
	numbered.Labels = r.labels
	return &numbered
}

// repeatNames are labels that people number their runs with. They match rows one to one, unless a sum drops them.
var repeatNames = []string{"rep", "repeat", "repetition", "iter", "iteration", "trial", "attempt"}

// A tally is the rows that one side added together for a match.
type tally struct {
	rows     int
	repeats  bool    // some of them look like repeats, and not like parts of one run
	lastTime float64 // of the last of them
}

// tallyRow counts a row that is about to be summed. Its repeats are more than 1 if an earlier row had all its labels.
func (s *Side) tallyRow(sample *counts.Sample, repeats int) {
	key := Key(s.Matched(sample.Labels))
	t := s.tallies[key]
	t.rows++
	t.repeats = t.repeats || repeats > 1
	for _, l := range sample.Labels {
		if s.isMatched[l.Name] {
			continue
		}
		if list.ContainsFold(repeatNames, l.Name) {
			t.repeats = true
		}
		// A column of times that goes backwards holds how long each run took, and not when an interval ended.
		if l.Name == s.moment {
			time, err := strconv.ParseFloat(l.Value, 64)
			t.repeats = t.repeats || err == nil && time < t.lastTime && s.dropsOnlyMoment
			t.lastTime = time
		}
	}
	s.tallies[key] = t
}

// UnequalRepeats returns why the sums of a match cannot be compared, or "". If repeats
// are summed, as under --by and --total, three slow runs add up to less than five fast ones.
func UnequalRepeats(oldSide, newSide *Side, labels []counts.Label) string {
	if len(oldSide.tallies) == 0 {
		return ""
	}
	key := Key(labels)
	before := oldSide.tallies[key]
	after := newSide.tallies[key]
	areUnequal := before.rows > 0 && after.rows > 0 && before.rows != after.rows
	if !areUnequal || !before.repeats && !after.repeats {
		return ""
	}
	return fmt.Sprintf("the sums are of unequal numbers of rows that look like repeats, %d in the old input and %d "+
		"in the new; to compare them as repeats, number them in a column named run", before.rows, after.rows)
}
