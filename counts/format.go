package counts

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/callgrind"
	"example.com/metricc.git/internal/input/csv"
	"example.com/metricc.git/internal/input/likwid"
	"example.com/metricc.git/internal/input/papi"
	"example.com/metricc.git/internal/input/perf"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/input/vtune"
)

// A Format is a kind of input.
type Format string

// The formats.
const (
	CSV       Format = "csv"
	Perf      Format = "perf"      // perf stat, as text, with -x or with -j
	Callgrind Format = "callgrind" // Cachegrind too
	LIKWID    Format = "likwid"
	VTune     Format = "vtune"
	PAPI      Format = "papi"
	Pfmon     Format = "pfmon"
)

// Formats returns all the formats.
func Formats() []Format { return []Format{CSV, Perf, Callgrind, LIKWID, VTune, PAPI, Pfmon} }

// A match is a format that the head of an input fits.
type match struct {
	format  Format
	open    func(*text.Reader, *record.Context) (*record.Source, error)
	streams bool // its start is enough to begin
	weak    bool // more of the input could change the answer
}

// matches returns the formats that fit, the surest first. It is the one place where formats are told apart.
func matches(head string, ctx *record.Context, only Format) []match {
	var found []match
	add := func(fits bool, m match) {
		if fits && (only == "" || only == m.format) {
			found = append(found, m)
		}
	}
	add(only == Callgrind || callgrind.Is(head), match{format: Callgrind, open: callgrind.Read})
	add(only == PAPI || papi.Is(head), match{format: PAPI, open: papi.Read})
	add(only == LIKWID || likwid.Is(head), match{format: LIKWID, open: likwid.Read})
	add(vtune.Is(head), match{format: VTune, open: vtune.Read})
	if found != nil {
		return found
	}
	table := csv.Find(head, ctx)
	if table != nil && only != Perf && only != Pfmon && (only != "" || table.HasHeaderOfEvents() && !perf.Signed(head)) {
		format := CSV
		if table.FromVTune() {
			format = VTune
		}
		return []match{{format, table.Open, table.Streams(), !table.HasRows()}}
	}
	if rows := perf.Find(head, ctx); rows != nil {
		format := Perf
		if only == Pfmon || only == "" && rows.FromPfmon() {
			format = Pfmon
		}
		add(rows.Certain() || only != "" || rows.Likely() && (table == nil || !table.HasEvents()), match{format, rows.Open, rows.Streams(), !rows.Certain() && !rows.Streams()})
	}
	if table != nil {
		add(true, match{CSV, table.Open, table.Streams(), !table.HasEvents()})
	}
	return found
}

// recognise finds the format. A program's own output may come first, so it looks further if it must.
func recognise(input *text.Reader, ctx *record.Context, only Format) (match, error) {
	if only != "" && !slices.Contains(Formats(), only) {
		return match{}, fmt.Errorf("unknown format %q; there are %s", only, formatList())
	}
	var found []match
	for size := 64 << 10; ; size *= 4 {
		paused := false
		head, all, err := input.Head(size, func(head string) bool {
			found := matches(head, ctx, only)
			paused = len(found) > 0 && found[0].streams
			return paused
		})
		switch {
		case err != nil:
			return match{}, err
		case strings.HasPrefix(head, "PERFILE2"):
			return match{}, errors.New("this is a perf.data file; give the output of perf stat")
		case all && strings.TrimSpace(head) == "":
			return match{}, ErrEmpty
		}
		if found = matches(head, ctx, only); len(found) == 0 || found[0].weak {
			if err := csv.CheckWidth(head); err != nil {
				return match{}, err
			}
		}
		const searched = 16 << 20
		switch last := all || paused || size >= searched; {
		case len(found) > 0 && (last || !found[0].weak || size >= 1<<20 && strings.Count(head, "\n") > 2):
			return found[0], nil
		case !last:
		case strings.Contains(head, "\x00"):
			return match{}, fmt.Errorf("this is not text, or is UTF-16 without a byte order mark (try --encoding utf-16le); --input takes %s", formatList())
		case only != "":
			return match{}, fmt.Errorf("found no counts in the format %s", only)
		default:
			return match{}, fmt.Errorf("cannot tell the format; name it with --input, one of %s; the input starts %s", formatList(), record.Excerpt(strings.Join(strings.Fields(head[:min(len(head), 200)]), " ")))
		}
	}
}

// ErrEmpty is the cause of the [*Error] for an input that has nothing in it.
var ErrEmpty = errors.New("the input is empty")

func formatList() string {
	var names []string
	for _, format := range Formats() {
		names = append(names, string(format))
	}
	return strings.Join(names, ", ")
}
