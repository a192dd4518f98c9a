// Package callgrind reads the profiles of Callgrind and Cachegrind, and of
// other tools that write their format.
//
// A profile is recognised by its header: "key: value" lines, with "events:"
// among them. In the body, lines such as "fn=main" set the context, and each
// line of numbers gives a position and then a cost for each event.
//
// The parser goes through the lines once (parse.go, costs.go). It adds each cost
// to its function in a [profile.Graph], or to whatever else the caller groups by, so
// the memory that it needs depends on the rows and not on the size of the file.
// It checks the sums against the file's own totals (totals.go). At the end, it
// adds the events that the file defines by formulas (formula.go).
package callgrind

import (
	"strings"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

// Judge matches a profile by its header.
func Judge(head format.Head, _ *record.Context) format.Match {
	if !head.Chosen && !hasSignature(head.Text) {
		return format.Match{}
	}
	return format.Match{Confidence: format.Certain, Open: read, HasCalls: true}
}

// hasSignature reports whether head is the start of a profile: header lines, and then the body.
func hasSignature(head string) bool {
	hasEvents := false
	for line := range text.Lines(head) {
		key, delimiter := cutKey(line)
		isContext := delimiter == '=' && (key == "fl" || key == "fi" || key == "fe" || key == "fn" || key == "ob")
		if isContext || line == firstComment || strings.HasPrefix(line, "creator: callgrind") {
			return true
		}
		isHeader := delimiter == ':' || line[0] == '#' || strings.HasPrefix(line, xdebugRule)
		if !isHeader {
			isCosts := strings.Trim(line, "0123456789abcdefx+-* ") == ""
			return hasEvents && isCosts
		}
		if key == "events" {
			hasEvents = true
		}
	}
	return hasEvents
}

// cutKey returns the first word of a line, and the colon, equals sign or space after it, or 0.
func cutKey(line string) (key string, delimiter byte) {
	end := strings.IndexAny(line, ":= ")
	if end <= 0 {
		return line, 0
	}
	return line[:end], line[end]
}
