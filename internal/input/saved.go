package input

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"sync"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

// savedHeader matches the first line of saved counts. Anywhere else the tool's format would take that line
// for a comment, and the counts would be evaluated without their catalog and their params.
var savedHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(record.SavedMark + ` \d+ \{`) })

var errLateHeader = errors.New("saved counts start in this line, and nothing may come before them; " +
	"give each file on its own, as run --save wrote it, and not as part of a log")

// readSavedHeader takes the first lines of a file that metricc saved. The rest is in the measuring tool's own format.
func readSavedHeader(reader *text.Reader, ctx *record.Context) error {
	for ctx.OnSaved != nil && (reader.StartsWith(record.SavedMark) || reader.StartsWith(record.NoteMark)) {
		line, err := reader.Next()
		if err != nil {
			return err
		}
		if err := ctx.OnSaved(line); err != nil {
			return record.Errorf(reader.Line, "%w", err)
		}
		reader.Filter = refuseHeader // another file may be joined to this one, far past the head
	}
	return nil
}

// refuseHeader is a filter of lines, which fails on the header of saved counts.
func refuseHeader(line []byte) ([]byte, error) {
	if bytes.Contains(line, []byte(record.SavedMark)) && savedHeader().Match(line) {
		return nil, errLateHeader
	}
	return line, nil
}

// refuseHeaderIn fails if the head of an input has such a header. linesRead is how many lines came before the head.
func refuseHeaderIn(head string, linesRead int) error {
	if !strings.Contains(head, record.SavedMark) {
		return nil
	}
	span := savedHeader().FindStringIndex(head)
	if span == nil {
		return nil
	}
	line := linesRead + text.LineAt([]byte(head), span[0])
	return record.Errorf(line, "%w", errLateHeader)
}
