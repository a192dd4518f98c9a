package export

import (
	"strings"

	"example.com/metricc.git/internal/phrase"
)

// wrapConsequence ends the comment on a counter that wraps.
const wrapConsequence = "but Prometheus takes a wrap for a reset, so its increase is too low in a window that has one"

// printWrapCaveats prints a comment for each counter that the rules read and that can wrap.
func (p *rulePrinter) printWrapCaveats() {
	for _, column := range p.program.Graph.Columns(p.roots()) {
		name := p.program.Columns[column]
		width := p.program.Widths[column]
		if width > 0 {
			p.printf("# %s wraps at 2^%d, %s.\n", phrase.OneLine(name), width, wrapConsequence)
		}
	}
}

// WrapCaveats returns what the rules from [Prometheus] say of counters that wrap, as sentences without a full stop.
func WrapCaveats(rules string) []string {
	var caveats []string
	for line := range strings.Lines(rules) {
		comment, isInHeader := strings.CutPrefix(line, "# ")
		if !isInHeader {
			break
		}
		sentence := strings.TrimSuffix(comment, ".\n")
		if strings.HasSuffix(sentence, wrapConsequence) {
			caveats = append(caveats, sentence)
		}
	}
	return caveats
}
