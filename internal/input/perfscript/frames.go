package perfscript

import (
	"bytes"
	"fmt"
	"strconv"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/profile"
)

// maxKnownTexts bounds the memory for the texts of frames, which differ in their offsets too.
const maxKnownTexts = 1 << 18

// A symbol is what the text of a frame says.
type symbol struct {
	function, object profile.Name
	isInlined        bool

	use    *nameUse // nil unless the text gives the offset
	offset uint64   // from the start of the function

	hasID bool
	id    profile.SiteID // of the function with no source line, if hasID

	text       string
	lastCaller *symbol // followed it in the last stack that had it, and is likely to again
}

// An address is the hexadecimal digits of one. It only serves to tell whether two frames have the same.
type address [addressWidth]byte

// A frame is one of the sample that is being read.
type frame struct {
	*symbol
	address   address
	isInlined bool
	file      profile.Name
	line      int64
}

// frames gathers those of one sample after another, and sums the samples by their stacks.
type frames struct {
	names      *profile.Names
	stacks     *profile.StackSet
	symbols    profile.SymbolCheck
	namesakes  namesakes
	known      map[string]*symbol // by the text of the frame
	unknown    profile.Name
	keepsCalls bool
	keepsLines bool

	hasObjects, hasSources bool

	current []frame // the leaf first
	sample  profile.Sample
}

func newFrames(request *profile.Request) frames {
	names := &profile.Names{}
	return frames{
		names:      names,
		stacks:     profile.NewStackSet(request),
		namesakes:  namesakes{},
		known:      map[string]*symbol{},
		unknown:    names.Intern([]byte(profile.Unknown)),
		keepsCalls: request.KeepsCalls(),
		keepsLines: request.Detail().File,
	}
}

func (f *frames) reset() { f.current = f.current[:0] }

func (f *frames) isEmpty() bool { return len(f.current) == 0 }

func (f *frames) add(raw rawFrame) error {
	if len(f.current) == profile.MaxDepth {
		return profile.ErrTooDeep
	}
	sym, err := f.nextSymbol(raw.text)
	if err != nil {
		return err
	}
	added := frame{symbol: sym, isInlined: sym.isInlined}
	copy(added.address[:], raw.address)
	f.current = append(f.current, added)
	return nil
}

// nextSymbol returns the symbol of the frame that follows the current ones. Most need no lookup in a map.
func (f *frames) nextSymbol(text []byte) (*symbol, error) {
	if f.isEmpty() {
		return f.symbolOf(text)
	}
	callee := f.current[len(f.current)-1].symbol
	if callee.lastCaller != nil && callee.lastCaller.text == string(text) {
		return callee.lastCaller, nil
	}
	var err error
	callee.lastCaller, err = f.symbolOf(text)
	return callee.lastCaller, err
}

func (f *frames) symbolOf(text []byte) (*symbol, error) {
	if sym, ok := f.known[string(text)]; ok {
		return sym, nil
	}
	unmarked, isInlined := bytes.CutSuffix(bytes.TrimSpace(text), []byte(inlinedMark))
	function, offset, object := splitSymbol(unmarked)
	if hasOtherFields(function, object) {
		return nil, fmt.Errorf("the frame %s has fields that metricc does not read; use perf script -F %s",
			record.Excerpt(text), Fields)
	}
	sym := &symbol{function: f.names.Intern(function), object: f.names.Intern(object), isInlined: isInlined}
	if sym.function == 0 {
		sym.function = f.unknown
	}
	if offset != nil && !isInlined && sym.function != f.unknown {
		sym.use = f.namesakes.useOf(symbolName{function: sym.function, object: sym.object})
		sym.offset, _ = strconv.ParseUint(string(offset), 16, 64) // it decides only the warning on namesakes
	}
	f.hasObjects = f.hasObjects || sym.object != 0
	if len(f.known) == maxKnownTexts {
		clear(f.known)
	}
	sym.text = string(text)
	f.known[sym.text] = sym
	return sym, f.names.CheckSize()
}

// setSource places the last frame in the source code.
func (f *frames) setSource(s source) {
	if f.isEmpty() {
		return
	}
	f.hasSources = true
	last := &f.current[len(f.current)-1]
	last.isInlined = last.isInlined || s.isInlined
	if f.keepsLines {
		last.file = f.names.Intern(s.file)
		last.line = s.line
	}
}

// hostOf returns the index of the frame that frame i was inlined into, or i itself. The host has the same
// address. perf marks a function as inlined without a host if its debug information spells its name otherwise.
func (f *frames) hostOf(i int) int {
	for f.current[i].isInlined && i+1 < len(f.current) && f.current[i+1].address == f.current[i].address {
		i++
	}
	return i
}

// addSample adds the current frames as a sample of an event. As in perf report, the self cost
// goes to the function that has the code, and to the source line of what was inlined there.
func (f *frames) addSample(thread profile.Name, column int, period float64) error {
	if f.isEmpty() {
		f.current = append(f.current, frame{symbol: &symbol{function: f.unknown}})
	}
	self := f.hostOf(0)
	host := &f.current[self]
	host.file = f.current[0].file
	host.line = f.current[0].line
	f.symbols.Add(1, host.function != f.unknown, f.names.Text(host.object))
	if host.use != nil && !host.isInlined {
		host.use.add(&host.address, host.offset)
	}
	if !f.keepsCalls {
		f.current = f.current[:self+1]
	}

	s := &f.sample
	s.Thread = thread
	s.Inlined = self
	s.Cost = append(s.Cost[:0], make(profile.Cost, column+1)...) // zeros, in the same memory
	s.Cost[column] = profile.TallyOf(period, 1)
	if err := f.fillSites(); err != nil {
		return err
	}
	return f.stacks.Add(s)
}

// fillSites gives f.sample the sites of the current frames. perf names
// no object for an inlined frame, so each gets that of its host.
func (f *frames) fillSites() error {
	f.sample.Frames = f.sample.Frames[:0]
	host := f.hostOf(0)
	for i := range f.current {
		if i > host {
			host = f.hostOf(i)
		}
		id, err := f.siteOf(&f.current[i], f.current[host].object)
		if err != nil {
			return err
		}
		f.sample.Frames = append(f.sample.Frames, id)
	}
	return nil
}

func (f *frames) siteOf(fr *frame, object profile.Name) (profile.SiteID, error) {
	isPlain := object == fr.object && fr.file == 0
	if isPlain && fr.hasID {
		return fr.id, nil
	}
	id, err := f.stacks.Site(profile.Site{Function: fr.function, Object: object, File: fr.file, Line: fr.line})
	if isPlain && err == nil {
		fr.id = id
		fr.hasID = true
	}
	return id, err
}
