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

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/phrase/hint"
)

// A gzipped input may expand to freeExpansion bytes, and past that to maxRatio times its size.
const (
	freeExpansion = 256 << 20
	maxRatio      = 200
)

// The bytes that start a gzip stream, and the byte order marks.
const (
	gzipMagic   = "\x1f\x8b"
	markUTF8    = "\ufeff"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

var errGzipCut = errors.New("the gzip data is cut off")

// Open returns a reader of the text in source. It is [Unpack] and then [Decode].
func Open(source io.Reader, encoding string) (*Reader, error) {
	unpacked, err := Unpack(source)
	if err != nil {
		return nil, err
	}
	return Decode(unpacked, encoding)
}

// Unpack returns the bytes of source, unpacked if they are gzipped.
func Unpack(source io.Reader) (*bufio.Reader, error) {
	buffered := bufio.NewReader(source)
	if !startsWith(buffered, gzipMagic) {
		return buffered, nil
	}
	packed := &counter{source: buffered}
	unpacked, err := gzip.NewReader(packed)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errGzipCut
	}
	if err != nil {
		return nil, fmt.Errorf("cannot unpack the gzip data: %w", err)
	}
	return bufio.NewReader(&expansion{unpacked: counter{source: unpacked}, packed: packed}), nil
}

// Decode returns a reader of source as UTF-8. encoding is a name such as
// "latin1", or "" for UTF-8. A byte order mark overrides it, and is dropped.
func Decode(source *bufio.Reader, encoding string) (*Reader, error) {
	decoding := unicode.UTF8
	switch {
	case encoding != "":
		var err error
		decoding, err = htmlindex.Get(encoding)
		if err != nil {
			err := fmt.Errorf("unknown encoding %q; try a name such as utf-16le, windows-1252 or shift_jis",
				encoding)
			return nil, hint.With(err, hint.Drop("--encoding"))
		}
	case !startsWith(source, markUTF16LE) && !startsWith(source, markUTF16BE):
		if startsWith(source, markUTF8) {
			_, _ = source.Discard(len(markUTF8)) // it cannot fail, as the mark is buffered
		}
		return Undecoded(source), nil
	}
	return &Reader{source: transform.NewReader(source, unicode.BOMOverride(decoding.NewDecoder()))}, nil
}

// Undecoded returns a reader of the bytes of source as they are.
func Undecoded(source io.Reader) *Reader { return &Reader{source: source} }

func startsWith(r *bufio.Reader, prefix string) bool {
	start, _ := r.Peek(len(prefix)) // the next read meets the error again
	return bytes.Equal(start, []byte(prefix))
}

// A counter counts the bytes that are read through it.
type counter struct {
	source io.Reader
	n      int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.n += int64(n)
	return n, err
}

// An expansion reads gzip data, and stops if it grows out of all proportion.
type expansion struct {
	unpacked counter
	packed   *counter
}

func (e *expansion) Read(p []byte) (int, error) {
	n, err := e.unpacked.Read(p)
	if e.unpacked.n > max(freeExpansion, maxRatio*e.packed.n) {
		return 0, failure.Errorf(failure.ErrLimit,
			"the gzip data expands past the limit of %d MiB and %d times its size; unpack it first",
			freeExpansion>>20, maxRatio)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errGzipCut
	}
	return n, err
}
