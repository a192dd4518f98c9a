package csv

import (
	"cmp"
	"slices"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
)

// Judge matches any table of names and numbers. It is the surer, the more clearly the table names events.
func Judge(head format.Head, ctx *record.Context) format.Match {
	l := findLayout(head.Text, ctx)
	if l == nil || l.certainty < eventCells {
		l = cmp.Or(findAligned(head.Text, ctx), l)
	}
	match := l.match(head.Chosen)
	if match.Confidence == format.None || match.Tentative {
		// A row past the limit on columns hides its table, and is the better thing to report.
		// Another format may still claim the line, as a deep folded stack has as many semicolons.
		if err := checkWidth(head.Text); err != nil {
			return format.Match{Confidence: format.Possible, Refusal: err}
		}
	}
	return match
}

// match says how sure a layout is. l is nil if there is no table.
func (l *layout) match(chosen bool) format.Match {
	if l == nil {
		return format.Match{}
	}
	hasRows := len(l.rows) > 0
	match := format.Match{
		Name:    format.CSV,
		Open:    l.open,
		Streams: hasRows && l.isWide(),
	}
	switch {
	case l.gaps != nil && !chosen: // other tools print columns too, and know their own better
		match.Confidence = format.Possible
		match.Tentative = true
	case chosen || l.certainty >= eventHeader:
		match.Confidence = format.Header
		match.Tentative = !hasRows
		l.fromVTune = slices.ContainsFunc(l.header, isVTuneEvent)
	case l.certainty == eventCells:
		match.Confidence = format.KnownEvents
	default:
		match.Confidence = format.Possible
		match.Tentative = true
	}
	if l.fromVTune {
		match.Name = format.VTune
	}
	return match
}
