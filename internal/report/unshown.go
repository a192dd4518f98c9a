package report

import "example.com/metricc.git/internal/analysis"

// An unshownFinder collects what a format that has only values cannot show of its rows:
// their notes, coverage, bounds and uncertain bottlenecks. Each goroutine needs its own.
type unshownFinder struct {
	header    *analysis.Header
	caveats   *analysis.CaveatFinder
	gapBounds gapBounds
	doubts    doubtLog
}

func newUnshownFinder(header *analysis.Header) unshownFinder {
	return unshownFinder{header: header, caveats: analysis.NewCaveatFinder(header.Metrics), gapBounds: gapBounds{}}
}

func (f *unshownFinder) find(row *analysis.Row) {
	f.caveats.FindNotes(row)
	for i := range row.Results {
		f.gapBounds.find(i, &row.Results[i])
	}
	f.doubts.find(f.header, row)
}

// moveTo hands what was found to the sink, which remarks on new notes at once and on the rest at its end.
func (f *unshownFinder) moveTo(sink *programSink) {
	sink.caveats.Say(f.caveats.Take())
	sink.coverage = min(sink.coverage, f.caveats.Coverage())
	f.gapBounds.moveTo(sink.gapBounds)
	f.doubts.moveTo(&sink.doubts)
}
