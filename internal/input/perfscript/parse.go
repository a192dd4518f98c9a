package perfscript

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/profile"
)

// ErrNoSamples is the error for a whole recording that has no sample.
var ErrNoSamples = errors.New("the recording has no samples; record with perf record, " +
	"for longer or at a higher frequency")

// Fields is the argument of perf script -F that gives all that the parser uses, apart from source lines.
const Fields = "comm,pid,tid,period,event,ip,sym,symoff,dso"

// CallSitesComment is a line that says of the text what [Parser.HasCallSites] does.
const CallSitesComment = "# the address of each caller is inside its call"

// A Parser reads the text of one recording. Call Parse, and then Finish.
type Parser struct {
	// CutOff is "", or says why the samples are not all there. The caller may set it before Finish.
	CutOff string
	// Lost is how many samples the kernel could not store. The caller may raise it before Finish.
	Lost uint64
	// HasCallSites says that the address of a caller is inside its call, and is not
	// the return address. The caller may set it before Finish.
	HasCallSites bool

	ctx    *record.Context
	detail profile.Grain
	events events
	frames frames

	// These describe the sample that is being read.
	inSample bool
	isEnded  bool // a blank line has ended its stack
	hasStack bool // its frames have lines of their own
	column   int
	period   float64
	thread   profile.Name

	samples    uint64
	hasFrames  bool
	hasThreads bool
	lostSome   bool   // a warning says so, but not how many
	scratch    []byte // memory for the name of a thread
}

// NewParser returns a parser that keeps what the caller asks of a profile.
func NewParser(ctx *record.Context) *Parser {
	request := ctx.ProfileRequest()
	return &Parser{
		ctx:    ctx,
		detail: request.Detail(),
		events: events{byName: map[string]*event{}},
		frames: newFrames(request),
	}
}

// Parse reads all the lines.
func (p *Parser) Parse(input *text.Reader) error {
	err := input.Each(func(raw []byte) error {
		frame, isFrame := cutStackFrame(raw)
		if isFrame && !input.Unended { // most lines are these
			return p.addFrame(frame)
		}
		l := classify(raw)
		if input.Unended && !endsInObject(&l) {
			p.cutInside(raw)
			return nil
		}
		return p.parseLine(&l, raw)
	})
	if err != nil {
		return err
	}
	awaitsStack := p.inSample && !p.isEnded && p.frames.isEmpty()
	if awaitsStack && p.hasFrames {
		p.CutOff = "the profile is cut off: its last sample has no stack"
		return nil
	}
	return p.endSample()
}

// endsInObject reports whether a line is surely whole, even without a line end.
func endsInObject(l *line) bool {
	_, _, object := splitSymbol(l.frame.text)
	return bytes.HasPrefix(object, []byte("/")) || bytes.HasPrefix(object, []byte("["))
}

// cutInside takes a last line that may not be whole, and drops the sample that it may belong to.
func (p *Parser) cutInside(raw []byte) {
	isInStack := !p.isEnded && (p.hasStack || p.frames.isEmpty())
	isAfterStack := p.isEnded && p.hasStack
	if isAfterStack && len(bytes.TrimSpace(raw)) == 0 { // it is only space at the end of the file
		return
	}
	p.CutOff = profile.CutInsideLine
	if isInStack {
		p.inSample = false
	}
}

func (p *Parser) parseLine(l *line, raw []byte) error {
	switch l.kind {
	case blankLine:
		p.isEnded = true
	case commentLine:
		comment := strings.TrimSpace(string(raw))
		p.HasCallSites = p.HasCallSites || promisesCallSites(comment)
		return p.events.declare(comment)
	case recordLine:
		p.countLost(raw)
	case warningLine:
		p.lostSome = p.lostSome || bytes.Contains(raw, []byte(" and lost "))
	case sampleLine:
		return p.startSample(l)
	case frameLine:
		return p.addFrame(l.frame)
	case sourceLine:
		p.frames.setSource(l.source)
	case otherLine:
		if p.inSample { // other text may come before the first one
			return fmt.Errorf("%s is not a sample or a frame of perf script", record.Excerpt(raw))
		}
	}
	return nil
}

// promisesCallSites reports whether a comment shows that callers have the addresses of their calls. They
// do if the kernel did not follow the program's frame pointers, as with --call-graph dwarf or lbr.
func promisesCallSites(comment string) bool {
	return comment == CallSitesComment || strings.Contains(comment, "exclude_callchain_user = 1")
}

// countLost reads a line like "calls 23766 PERF_RECORD_LOST lost 500".
func (p *Parser) countLost(raw []byte) {
	_, number, isLoss := bytes.Cut(raw, []byte(recordMark+"LOST lost "))
	if isLoss {
		const lostBits = 63 // leaves room to add
		// A bad number adds nothing, and lostSome covers it.
		lost, _ := strconv.ParseUint(string(bytes.TrimSpace(number)), 10, lostBits)
		p.Lost += lost
		p.lostSome = true
	}
}

func (p *Parser) startSample(l *line) error {
	if err := p.endSample(); err != nil {
		return err
	}
	var err error
	p.column, p.period, err = p.events.weigh(&l.header)
	if err != nil {
		return err
	}
	p.inSample = true
	p.isEnded = false
	p.hasStack = false
	p.thread = p.threadOf(&l.header)
	p.frames.reset()
	if l.frame.text == nil {
		return nil
	}
	p.hasFrames = true
	return p.frames.add(l.frame)
}

// threadOf names a thread as perf stat --per-thread does: COMM-TID.
func (p *Parser) threadOf(h *header) profile.Name {
	p.hasThreads = p.hasThreads || len(h.comm)+len(h.tid) > 0
	if !p.detail.Thread {
		return 0
	}
	p.scratch = append(p.scratch[:0], h.comm...)
	if len(h.comm) > 0 && len(h.tid) > 0 {
		p.scratch = append(p.scratch, '-')
	}
	p.scratch = append(p.scratch, h.tid...)
	return p.frames.names.Intern(p.scratch)
}

func (p *Parser) addFrame(frame rawFrame) error {
	if !p.inSample { // the text starts inside a stack
		return nil
	}
	if !p.hasStack { // whatever followed the event was no frame
		p.frames.reset()
	}
	p.hasStack = true
	p.hasFrames = true
	p.isEnded = false
	return p.frames.add(frame)
}

func (p *Parser) endSample() error {
	if !p.inSample {
		return nil
	}
	p.samples++
	return p.frames.addSample(p.thread, p.column, p.period)
}

// Finish returns the profile, and warns of what is amiss in it.
func (p *Parser) Finish() (*profile.Profile, error) {
	switch {
	case p.samples == 0 && p.CutOff != "":
		return nil, errors.New(p.CutOff + ", and no sample is whole")
	case p.samples == 0:
		return nil, ErrNoSamples
	case !p.hasFrames:
		return nil, errors.New("the samples do not say where they were taken; use perf script -F " + Fields)
	}
	model := &profile.Profile{
		Names:      p.frames.names,
		Costs:      p.frames.stacks,
		Labels:     p.labels(),
		HasObjects: p.frames.hasObjects,
	}
	p.events.finish(model, p.ctx.Warn)
	for _, why := range []string{p.CutOff, p.loss()} {
		if why != "" {
			model.Notes = append(model.Notes, p.ctx.CutOff(why, len(model.Events))...)
		}
	}
	if p.detail.File && p.frames.hasSources && model.HasCalls() && !p.HasCallSites {
		p.ctx.Warn("with frame pointers, perf gives a caller the line that the call returns to, so the cost of a " +
			"call may stand at a later line; give metricc a perf.data that was recorded without -z, " +
			"or record with --call-graph dwarf")
	}
	if p.detail.Function && !p.detail.File {
		p.frames.namesakes.report(p.ctx.Warn, model.Names, float64(p.samples))
	}
	p.frames.symbols.Report(p.ctx.Warn, "install debug symbols or build without stripping; "+
		"the kernel's need kernel.kptr_restrict=0, and a JIT's need its perf map")
	return model, nil
}

func (p *Parser) labels() []string {
	labels := []string{label.Function}
	if p.frames.hasObjects {
		labels = append(labels, label.Object)
	}
	if p.hasThreads {
		labels = append(labels, label.Thread)
	}
	if p.frames.hasSources {
		labels = append(labels, label.File, label.Line)
	}
	return labels
}

// loss says that samples were lost, or is "".
func (p *Parser) loss() string {
	const remedy = "; record with a larger buffer (perf record -m) or a lower frequency (-F)"
	switch {
	case p.Lost > 0:
		share := 100 * float64(p.Lost) / (float64(p.Lost) + float64(p.samples))
		lost := phrase.Grouped(strconv.FormatUint(p.Lost, 10))
		return fmt.Sprintf("perf lost %s of the samples (%.3g%%)%s", lost, share, remedy)
	case p.lostSome:
		return "perf lost some of the samples" + remedy
	}
	return ""
}
