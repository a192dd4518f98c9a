package compare

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/label"
)

// The names, in lower case, of the files that people keep beside their results.
var (
	documentStems      = []string{"readme", "license", "licence"}
	documentExtensions = []string{".md", ".html", ".pdf", ".png", ".svg", ".jpg"}
)

// isDocument reports whether the name of a file says that it is for people.
func isDocument(name string) bool {
	base := strings.ToLower(path.Base(name))
	extension := path.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	return slices.Contains(documentStems, stem) || slices.Contains(documentExtensions, extension)
}

// isAbsentOrNotCounts reports whether the folder lacks the file, or has something that is in no known format.
func (a attempt) isAbsentOrNotCounts() bool {
	if a.fault == nil {
		return a.side == nil
	}
	return errors.Is(a.fault, counts.ErrFormat) || errors.Is(a.fault, errNotRegular)
}

// hasNoCounts reports whether a file is no input in either folder. A document is none, whatever its faults are.
func hasNoCounts(name string, before, after attempt) bool {
	if isDocument(name) {
		return before.side == nil && after.side == nil
	}
	return before.isAbsentOrNotCounts() && after.isAbsentOrNotCounts()
}

// setAside records a file that has no counts. With --fail-if, only a document is skipped.
// Any other file is a problem then, since it may be all that a crashed benchmark has left.
func (r *folderReader) setAside(name string, before, after attempt) {
	if isDocument(name) || len(r.spec.FailIf) == 0 {
		r.summary.Skipped = append(r.summary.Skipped, name)
		return
	}
	fault := cmp.Or(after.fault, before.fault)
	r.addProblem(fmt.Sprintf("%v; if the file has no results, leave it out with --where '%s!=%s'",
		fault, label.Input, name))
}
