package text

import (
	"bytes"
	"io"

	"example.com/metricc.git/internal/failure"
)

// ReadAll returns all of an input, unless that is more than limit bytes, which must be whole MiB.
// what names the input in the error.
func ReadAll(input io.Reader, limit int, what string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(input, int64(limit)+1))
	if len(data) > limit {
		return nil, failure.Errorf(failure.ErrLimit, "%s is larger than the limit of %d MiB", what, limit>>20)
	}
	return data, err
}

// LineAt returns the line of a byte of data, from 1. An offset outside data counts as its nearer end.
func LineAt(data []byte, offset int) int {
	before := data[:max(0, min(offset, len(data)))]
	return 1 + bytes.Count(before, []byte("\n"))
}
