package input

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/phrase/hint"
)

// How much text the judges are shown.
const (
	firstHeadSize = 64 << 10
	headGrowth    = 4
	settledSize   = 1 << 20  // from here on, a tentative match is accepted
	maxPreamble   = 16 << 20 // other text before the counts, such as the measured program's output
	lastHeadSize  = maxPreamble + firstHeadSize
)

// ErrEmpty is the error for an input that has only white space.
var ErrEmpty = errors.New("the input is empty")

// Options are what the user has said about an input. The zero value leaves everything to recognition.
type Options struct {
	Format   string // one of [Names], or ""
	Encoding string // as for [text.Decode]
}

// Open recognises the format of r and starts to read it. It also returns the name of the format.
func Open(r io.Reader, opts Options, ctx *record.Context) (source *record.Source, name string, err error) {
	if opts.Format != "" && !slices.Contains(Names(), opts.Format) {
		err := failure.Errorf(failure.ErrFormat, "unknown format %q; there are %s", opts.Format, nameList())
		return nil, "", hint.With(err, hint.Choose("--input", opts.Format, Names()))
	}
	request := ctx.ProfileRequest()
	if err := request.Check(); err != nil {
		return nil, "", err
	}
	ctx.Path = pathOf(r)
	match, reader, err := recognise(r, opts, ctx)
	switch {
	case err != nil:
		return nil, "", err
	case match.Refusal != nil:
		return nil, "", match.Refusal
	case ctx.Inclusive && !match.HasCalls:
		err := fmt.Errorf("inclusive costs need a profile that records calls, and this is %s", match.Name)
		return nil, "", hint.With(err, hint.Drop("--inclusive"))
	case request.Overlaps() && !match.HasCalls:
		err := fmt.Errorf("callers and callees need a profile that records calls, and this is %s", match.Name)
		return nil, "", hint.With(err, hint.Drop("--callers", "--callees"))
	}
	source, err = match.Open(reader, ctx)
	return source, match.Name, err
}

// pathOf returns the path of the regular file that r reads, or "".
func pathOf(r io.Reader) string {
	file, isFile := r.(interface {
		Name() string
		Stat() (fs.FileInfo, error)
	})
	if !isFile {
		return ""
	}
	opened, err := file.Stat()
	if err != nil || !opened.Mode().IsRegular() {
		return ""
	}
	named, err := os.Stat(file.Name())
	if err != nil || !os.SameFile(opened, named) {
		return ""
	}
	return file.Name()
}

// recognise returns the best match, and a reader that is still at the start of the input.
func recognise(r io.Reader, opts Options, ctx *record.Context) (format.Match, *text.Reader, error) {
	reopen := text.Reopener(r, opts.Encoding)
	unpacked, err := text.Unpack(r)
	if err != nil {
		return format.Match{}, nil, err
	}
	panel := judges{chosen: opts.Format, ctx: ctx}
	match := panel.ofBytes(firstBytes(unpacked))
	if match.Confidence != format.None {
		return match, text.Undecoded(unpacked), nil
	}
	reader, err := text.Decode(unpacked, opts.Encoding)
	if err != nil {
		return format.Match{}, nil, err
	}
	reader.Reopen = reopen
	if err := readSavedHeader(reader, ctx); err != nil {
		return format.Match{}, nil, err
	}
	match, err = panel.searchText(reader)
	return match, reader, err
}

// firstBytes returns what has arrived of the input, and leaves it unread.
func firstBytes(r *bufio.Reader) []byte {
	_, _ = r.Peek(format.MagicSize) // the next read meets any error again
	start, _ := r.Peek(r.Buffered())
	return start
}

// judges asks the formats about one input.
type judges struct {
	chosen string // the format that the user named, or ""
	ctx    *record.Context
}

// ofBytes asks every binary format, even if the user chose another: magic bytes leave no doubt.
func (j judges) ofBytes(start []byte) format.Match {
	return j.best(format.Head{Bytes: start}, func(e entry) bool { return e.binary })
}

// ofText asks the text format that the user chose, or else all of them.
func (j judges) ofText(head string) format.Match {
	return j.best(format.Head{Text: head}, func(e entry) bool {
		return !e.binary && (j.chosen == "" || j.chosen == e.name)
	})
}

// best returns the surest match among the formats that are asked. Its Name is set.
func (j judges) best(head format.Head, asked func(entry) bool) format.Match {
	var best format.Match
	for _, e := range formats {
		if !asked(e) || best.Confidence == format.Certain {
			continue
		}
		head.Chosen = e.name == j.chosen
		head.ToBeat = best.Confidence
		match := e.judge(head, j.ctx)
		if match.Confidence > best.Confidence {
			best = match
			best.Name = cmp.Or(match.Name, e.name)
		}
	}
	return best
}

// searchText shows the text formats ever more of the input, until one is sure or there is no more to show.
func (j judges) searchText(reader *text.Reader) (format.Match, error) {
	for size := firstHeadSize; ; size = nextHeadSize(size) {
		startsStream := false
		head, isWhole, err := reader.Head(size, func(head string) bool {
			startsStream = j.ofText(head).Streams
			return startsStream
		})
		if err != nil {
			return format.Match{}, err
		}
		if isWhole && strings.TrimSpace(head) == "" {
			return format.Match{}, ErrEmpty
		}
		if len(head) > lastHeadSize { // a read may bring more than was asked for
			head = head[:strings.LastIndexByte(head[:lastHeadSize], '\n')+1]
			isWhole = false
		}
		if err := refuseHeaderIn(head, reader.Line); err != nil {
			return format.Match{}, err
		}

		match := j.ofText(head)
		found := match.Confidence != format.None
		if found && !match.Tentative {
			return match, nil
		}
		isLast := isWhole || startsStream || size >= lastHeadSize
		isSettled := size >= settledSize && strings.Count(head, "\n") > 2
		switch {
		case found && (isLast || isSettled):
			return match, nil
		case size >= lastHeadSize && !isWhole:
			return format.Match{}, fmt.Errorf("%w; counts must begin within the limit of %d MiB",
				j.unrecognised(head), maxPreamble>>20)
		case isLast:
			return format.Match{}, j.unrecognised(head)
		}
	}
}

func nextHeadSize(size int) int {
	if size*headGrowth >= maxPreamble {
		return lastHeadSize
	}
	return size * headGrowth
}

// unrecognised explains why no format matched.
func (j judges) unrecognised(head string) error {
	if strings.Contains(head, "\x00") {
		return failure.Errorf(failure.ErrFormat,
			"this is not text, or is UTF-16 without a byte order mark (try --encoding utf-16le); "+
				"--input takes %s", nameList())
	}
	if j.chosen != "" {
		err := failure.Errorf(failure.ErrFormat, "found no counts in the format %s", j.chosen)
		return hint.With(err, hint.Drop("--input"))
	}
	const shown = 200
	words := strings.Fields(head[:min(len(head), shown)])
	return failure.Errorf(failure.ErrFormat,
		"cannot tell the format; name it with --input, one of %s; the input starts %s",
		nameList(), record.Excerpt(strings.Join(words, " ")))
}

func nameList() string { return strings.Join(Names(), ", ") }
