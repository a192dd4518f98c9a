package cli

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/input/record"
)

// orderFlags are --sort and --top.
type orderFlags struct {
	sort      string
	ascending bool
	top       int
	topGiven  func() bool
}

func (f *orderFlags) register(cmd *cobra.Command, sortUsage string) {
	cmd.Flags().StringVar(&f.sort, "sort", "", sortUsage)
	cmd.Flags().BoolVar(&f.ascending, "ascending", false, "put the smallest first")
	cmd.Flags().IntVar(&f.top, "top", 0, "keep the first `N` rows; 0 keeps all (default all, or 20 for a profile as text or Markdown)")
	f.topGiven = func() bool { return cmd.Flags().Changed("top") }
}

func (f *orderFlags) resolve(format string, isProfile bool) error {
	if f.top < 0 {
		return errors.New("--top must not be negative")
	}
	if isProfile && !f.topGiven() && (format == "text" || format == "markdown") {
		f.top = profileRows
	}
	return nil
}

// compare puts what has no value last.
func (f *orderFlags) compare(a, b float64) int {
	if f.ascending && !math.IsNaN(a) && !math.IsNaN(b) {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

// A ranking keeps the top samples, in memory that follows their number.
type ranking struct {
	*orderFlags
	kept  []ranked
	count int
}

type ranked struct {
	key    float64
	sample *counts.Sample
}

func (r *ranking) add(key float64, sample *counts.Sample) error {
	r.count++
	if r.top > 0 && len(r.kept) >= 2*r.top+1024 {
		r.trim()
	}
	// After a trim, the sample at the cut is the one to beat.
	if r.top > 0 && r.count > len(r.kept)+1 && r.compare(key, r.kept[r.top-1].key) >= 0 {
		return nil
	}
	r.kept = append(r.kept, ranked{key, sample.Clone()})
	if err := record.CheckSize(len(r.kept), len(sample.Counts)); err != nil {
		return errors.Join(err, errors.New("to sort so many rows, give --top"))
	}
	return nil
}

func (r *ranking) trim() {
	slices.SortStableFunc(r.kept, func(a, b ranked) int { return r.compare(a.key, b.key) })
	if r.top > 0 && len(r.kept) > r.top {
		r.kept = r.kept[:r.top]
	}
}

func (r *ranking) samples(yield func(*counts.Sample) bool) {
	for _, each := range r.kept {
		if !yield(each.sample) {
			return
		}
	}
}
