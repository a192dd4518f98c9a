package text

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A gzipped input may expand to freeExpansion bytes, and past that to maxRatio times its size.
const (
	freeExpansion = 256 << 20
	maxRatio      = 200
)

// Open returns a reader of the UTF-8 text in source, which may be gzipped.
// encoding is a name such as "latin1", or "" for UTF-8; a byte order mark overrides it.
func Open(source io.Reader, encoding string) (*Reader, error) {
	buffered := bufio.NewReader(source)
	if startsWith(buffered, "\x1f\x8b") {
		packed := &counter{source: buffered}
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			return nil, fmt.Errorf("cannot unpack the gzip data: %w", err)
		}
		buffered = bufio.NewReader(&expansion{counter{source: unpacked}, packed})
	}
	decoding := unicode.UTF8
	switch {
	case encoding != "":
		var err error
		if decoding, err = htmlindex.Get(encoding); err != nil {
			return nil, fmt.Errorf("unknown encoding %q; try a name such as utf-16le, windows-1252 or shift_jis", encoding)
		}
	case !startsWith(buffered, "\xff\xfe") && !startsWith(buffered, "\xfe\xff"):
		if startsWith(buffered, "\ufeff") {
			_, _ = buffered.Discard(len("\ufeff")) // they are buffered
		}
		return &Reader{source: buffered}, nil
	}
	return &Reader{source: transform.NewReader(buffered, unicode.BOMOverride(decoding.NewDecoder()))}, nil
}

func startsWith(r *bufio.Reader, prefix string) bool {
	start, _ := r.Peek(len(prefix)) // the next read meets the error again
	return bytes.Equal(start, []byte(prefix))
}

type counter struct {
	source io.Reader
	n      int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.n += int64(n)
	return n, err
}

type expansion struct {
	unpacked counter
	packed   *counter
}

func (e *expansion) Read(p []byte) (int, error) {
	if e.unpacked.n > max(freeExpansion, maxRatio*e.packed.n) {
		return 0, fmt.Errorf("the gzip data expands past the limit of %d MiB and %d times its size; unpack it first", freeExpansion>>20, maxRatio)
	}
	n, err := e.unpacked.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the gzip data is cut off")
	}
	return n, err
}
