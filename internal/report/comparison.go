package report

import (
	"io"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/report/benchlines"
	"example.com/metricc.git/internal/report/encode"
)

// remarkCaveats passes on every caveat of a comparison for a format that has no place for notes.
// The other formats show their notes, but sides that are not alike deserve a warning too.
func remarkCaveats(opts Options, caveats []*analysis.Caveat) {
	var chosen []*analysis.Caveat
	for _, caveat := range caveats {
		areUnlike := caveat.Code == note.DifferentFormula || caveat.Code == note.DifferentSetup
		if opts.Format.hasOnlyValues() || areUnlike {
			chosen = append(chosen, caveat)
		}
	}
	analysis.NewCaveatLog(opts.remark).Say(chosen)
}

// encodeComparison writes a format for programs, a pair at a time.
func encodeComparison(out io.Writer, opts Options, c *analysis.Comparison) error {
	const flushSize = 64 << 10
	var data []byte
	var appendPair func([]byte, *analysis.Pair) []byte
	switch opts.Format {
	case CSV:
		encoder := encode.NewCSV(c.Header, opts.isTerminal())
		data = encoder.AppendComparisonHeader(data)
		appendPair = encoder.AppendPair
	case Benchfmt:
		encoder := benchlines.NewEncoder(c.Header)
		data = encoder.AppendHeader(data)
		appendPair = encoder.AppendPair
	default:
		appendPair = encode.NewJSON(c.Header).AppendPair
	}
	unshown := unshownOfPairs{coverage: 1, oldBounds: gapBounds{}, newBounds: gapBounds{}}
	for pair := range c.Pairs.All() {
		data = appendPair(data, pair)
		if opts.Format.hasOnlyValues() {
			unshown.find(pair)
		}
		if len(data) < flushSize {
			continue
		}
		if _, err := out.Write(data); err != nil {
			return err
		}
		data = data[:0]
	}
	if _, err := out.Write(data); err != nil {
		return err
	}
	unshown.oldBounds.say(opts, c.Header.Metrics, "old: ")
	unshown.newBounds.say(opts, c.Header.Metrics, "new: ")
	remarkFooter(opts, c.Header, c.Footer, unshown.coverage)
	return nil
}

// unshownOfPairs collects the coverage and the bounds that CSV and Go's benchmark format have no place for.
type unshownOfPairs struct {
	coverage             float64 // the lowest of any side that has a value
	oldBounds, newBounds gapBounds
}

func (u *unshownOfPairs) find(pair *analysis.Pair) {
	for i := range pair.Changes {
		change := &pair.Changes[i]
		u.oldBounds.find(i, &change.Old.Result)
		u.newBounds.find(i, &change.New.Result)
		if change.Old.Status == catalog.OK {
			u.coverage = min(u.coverage, change.Old.Coverage)
		}
		if change.New.Status == catalog.OK {
			u.coverage = min(u.coverage, change.New.Coverage)
		}
	}
}

func withPrintableRemarks(c *analysis.Comparison) *analysis.Comparison {
	printable := *c
	printable.Footer.Remarks = phrase.EachPrintable(c.Footer.Remarks)
	return &printable
}
