// Package likwid reads what likwid-perfctr prints, as boxed tables or with -O.
//
// The output is recognised by the header of a table of events: "Event",
// "Counter" and a column for each CPU. Each such table starts a section, which
// is one event group in one marker region, and gives a record for each CPU.
// LIKWID's own metrics and its statistics over CPUs are passed over, except for
// the run time, which becomes the elapsed time. If a region has several sections,
// they are numbered as runs.
//
// With -t, LIKWID prints a timeline and no tables (timeline.go).
package likwid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/number"
)

// namingCells is how many cells come before the counts in a row: the event and its counter.
const namingCells = 2

// Judge matches text that has one of LIKWID's tables of events.
func Judge(head format.Head, _ *record.Context) format.Match {
	switch {
	case hasSignature(head.Text):
		return format.Match{Confidence: format.Certain, Open: read}
	case hasTimeline(head.Text):
		return format.Match{Confidence: format.Certain, Open: readTimeline}
	case head.Chosen:
		return format.Match{Confidence: format.Certain, Open: read}
	case hasBanner(head.Text): // the program's own output comes before the tables
		return format.Match{Confidence: format.Possible, Open: read, Tentative: true}
	}
	return format.Match{}
}

func hasBanner(head string) bool {
	return strings.Contains(head, "CPU name:") && strings.Contains(head, "CPU type:")
}

// hasSignature reports whether head has the header of a table of events.
func hasSignature(head string) bool {
	for line := range text.Lines(head) {
		if !strings.Contains(line, "Counter") {
			continue
		}
		cells := cellsOf(line)
		if !isEventHeader(cells) {
			continue
		}
		// Someone's own CSV could have these two headers, so look for more of LIKWID.
		firstCPU := cells[namingCells]
		if line[0] == '|' || strings.Contains(head, "TABLE"+separatorOf(line)) || cpuOf(firstCPU) != firstCPU {
			return true
		}
	}
	return false
}

// cellsOf splits a row of a boxed table or of -O. There is always at least one cell.
func cellsOf(line string) []string {
	line = strings.TrimSpace(line)
	separator := separatorOf(line)
	if strings.HasPrefix(line, "|") {
		line = strings.Trim(line, "|")
		separator = "|"
	}
	cells := strings.Split(strings.TrimRight(line, ",;"), separator)
	for i, cell := range cells {
		cell = strings.Trim(cell, " \t\"")
		if number.Mark(cell) == ',' { // a spreadsheet has saved it with a decimal comma
			cell = strings.Replace(strings.ReplaceAll(cell, ".", ""), ",", ".", 1)
		}
		cells[i] = cell
	}
	return cells
}

// separatorOf returns the comma of -O, or what a spreadsheet has put in its place.
func separatorOf(line string) string {
	first := strings.IndexAny(line, ",;\t")
	if first < 0 {
		return ","
	}
	return line[first : first+1]
}

func isEventHeader(cells []string) bool {
	return len(cells) > namingCells && cells[0] == "Event" && cells[1] == "Counter"
}

// cpuOf names a column as perf names a CPU. likwid-mpirun's host:rank:cpu stays as it is.
func cpuOf(header string) string {
	word, id, _ := strings.Cut(header, " ")
	if strings.EqualFold(word, "core") || word == "HWThread" {
		return "CPU" + id
	}
	return header
}

type parser struct {
	sections []*section
	current  *section
	inEvents bool // in a table of events
	inStats  bool // in a table of statistics over CPUs
	boxed    bool // the table of events is drawn with lines
	rules    int  // horizontal lines since its header; the second one ends it
	expected int  // rows that a TABLE line announced and that have not come
	ending   ending
	cpu      string // the processor's name, from the banner
}

// read reads the events of each region, group and CPU.
func read(input *text.Reader, ctx *record.Context) (*record.Source, error) {
	p := &parser{current: &section{}}
	err := input.Each(func(raw []byte) error {
		line := strings.TrimSpace(string(raw))
		p.ending.follow(line)
		if name, ok := strings.CutPrefix(line, "CPU name:"); ok {
			p.cpu = strings.Trim(name, " \t,;\"")
		}
		if input.Unended && p.isCutLine(line) {
			p.ending.inLine = true
			return nil
		}
		// A last count that no separator follows may have lost digits. It is still a lower bound.
		if input.Unended && p.inEvents && !p.boxed && strings.TrimRight(line, ",;") == line {
			p.ending.inLine = true
		}
		return p.parseLine(line)
	})
	switch {
	case err != nil:
		return nil, err
	case p.inEvents && (p.boxed || p.expected > 0 || !p.current.hasCounts()):
		return nil, record.Errorf(input.Line, "the table of events is cut off")
	case len(p.sections) == 0:
		return nil, errors.New("found no table of events in LIKWID's output; " +
			"it may be cut off, or the program may have failed")
	}
	if p.ending.isCut() {
		p.sections[len(p.sections)-1].isCut = true
	}
	source, err := sourceOf(p.sections, ctx)
	if err == nil && p.cpu != "" {
		source.Facts.Setup = []record.Setting{record.CPU(p.cpu)}
	}
	return source, err
}

func (p *parser) parseLine(line string) error {
	cells := cellsOf(line)
	switch {
	case line == "":
	case strings.HasPrefix(line, "+-"):
		p.rules++
		if p.rules >= 2 {
			p.inEvents = false
		}
	case cells[0] == "STRUCT" || strings.HasPrefix(line, "---"):
		p.inEvents = false
	case cells[0] == "TABLE":
		p.startTable(cells)
	case !p.inEvents && isTitle(line, cells):
		p.startSection(line)
	case isEventHeader(cells):
		return p.startEvents(cells[namingCells:], line[0] == '|')
	case cells[0] == "Metric" || cells[0] == "Region Info":
		p.inEvents = false
		p.inStats = len(cells) > 1 && cells[1] == "Sum"
	case p.inEvents && (len(cells) > 1 || p.boxed):
		p.expected--
		return p.current.addEvent(cells)
	case !p.inStats && isRuntime(cells[0]):
		p.current.setRuntimes(cells[1:])
	}
	return nil
}

// isTitle reports whether a line names the group or the region of the tables below it.
func isTitle(line string, cells []string) bool {
	namesRegion := strings.HasPrefix(line, "Region") && cells[0] != "Region Info"
	return (namesRegion || strings.HasPrefix(line, "Group ")) && strings.Contains(line, ":")
}

// startTable reads a line of -O such as "TABLE,Region foo,Group 1 Raw,L2,6", which ends in the number of rows.
func (p *parser) startTable(cells []string) {
	p.inEvents = false
	group := slices.IndexFunc(cells, func(cell string) bool { return strings.HasSuffix(cell, " Raw") })
	if group < 0 { // it is not a table of events
		return
	}
	p.startSection(strings.Join(cells[1:group+1], ","))
	_, _ = fmt.Sscan(cells[len(cells)-1], &p.expected) // without the number, the table ends where its rows do
}

// startSection reads a title such as "Region foo, Group 1: L2", or LIKWID 4's "Region: foo".
func (p *parser) startSection(title string) {
	region, _, _ := strings.Cut(title, "Group ")
	next := &section{region: strings.Trim(strings.TrimPrefix(region, "Region"), " ,:")}
	if !p.current.hasEvents() { // then the title before was also this section's
		next.runtimes = p.current.runtimes
		next.region = cmp.Or(next.region, p.current.region)
	}
	p.current = next
	p.inStats = false
}

// startEvents takes the headers of the columns of counts.
func (p *parser) startEvents(headers []string, boxed bool) error {
	p.inStats = headers[0] == "Sum"
	p.inEvents = !p.inStats
	if p.inStats {
		return nil
	}
	if p.current.hasEvents() {
		p.current = &section{region: p.current.region}
	}
	for _, header := range headers {
		p.current.cpus = append(p.current.cpus, cpuOf(header))
	}
	p.sections = append(p.sections, p.current)
	p.boxed = boxed
	p.rules = 0
	return record.CheckSize(len(p.sections)*len(headers), 1)
}
