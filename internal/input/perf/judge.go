package perf

import (
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
)

// Judge matches the output of perf stat in any notation, and that of pfmon, which it reports under that name.
func Judge(head format.Head, ctx *record.Context) format.Match {
	signed := hasSignature(head.Text)
	if !signed && head.ToBeat >= format.Grammar {
		return format.Match{}
	}
	l := findLayout(head.Text, ctx)
	if l == nil {
		return format.Match{}
	}
	match := format.Match{
		Open:      l.open,
		Streams:   l.hasStamps,
		Tentative: !l.certain && !l.hasStamps,
	}
	switch {
	case signed:
		match.Confidence = format.Certain
	case l.certain:
		match.Confidence = format.Grammar
	case l.isLikely() || head.Chosen:
		match.Confidence = format.Likely
	default:
		return format.Match{}
	}
	if !head.Chosen && l.isPfmon() {
		match.Name = format.Pfmon
	}
	return match
}

// JudgeSigned is [Judge] for output that has perf's own heading. It is quick to say
// no, so it can be asked before the judges that are slow to.
func JudgeSigned(head format.Head, ctx *record.Context) format.Match {
	if !hasSignature(head.Text) {
		return format.Match{}
	}
	return Judge(head, ctx)
}

// JudgePfmon matches only if the user chose pfmon. Otherwise [Judge] tells the two tools apart.
func JudgePfmon(head format.Head, ctx *record.Context) format.Match {
	if !head.Chosen {
		return format.Match{}
	}
	return Judge(head, ctx)
}
