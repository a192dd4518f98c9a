package perfdata

import (
	"bufio"
	"errors"
	"io"
	"math"
	"math/bits"
	"slices"

	"example.com/metricc.git/internal/profile"
)

// A stack from frame pointers has the return address of each caller. That is the instruction after the call, and often
// belongs to the next source line. perf looks it up as it is, so this file moves it back by one byte, into the call.
// The layouts are those of perf_event_open(2).

// The types of record that matter to stacks.
const (
	recordSample      = 9
	recordAttributes  = 64 // describes an event, in what was written to a pipe
	recordCompressed  = 81
	recordCompressed2 = 83
)

// The bits of sample_type, and those of read_format.
const (
	sampleRead      = 1 << 4
	sampleCallchain = 1 << 5
	// sampleLeadingWords are IP, TID, TIME, ADDR, ID, CPU, PERIOD, STREAM_ID and IDENTIFIER, which take a word each.
	sampleLeadingWords = 1<<0 | 1<<1 | 1<<2 | 1<<3 | 1<<6 | 1<<7 | 1<<8 | 1<<9 | 1<<16

	readTimes     = 1<<0 | 1<<1 // TOTAL_TIME_ENABLED and TOTAL_TIME_RUNNING
	readPerMember = 1<<2 | 1<<4 // ID and LOST
	readGroup     = 1 << 3
)

// The parts of struct perf_event_attr.
const (
	configOffset     = 8
	sampleTypeOffset = 24
	readFormatOffset = 32
	attributesSize   = 40 // up to the end of read_format

	typeSoftware = 1
	configDummy  = 9
)

// firstContextMark is PERF_CONTEXT_MAX. From there on, an entry of a stack says whose addresses follow.
const firstContextMark = math.MaxUint64 - 4094

// needsCallSites reports whether the source lines of callers are wanted.
func needsCallSites(request *profile.Request) bool {
	return request.KeepsCalls() && request.Detail().File
}

// A sampleLayout says where the stack is in a sample.
type sampleLayout struct {
	hasStack     bool
	leadingWords int
	hasCounts    bool
	readFormat   uint64 // of those counts
}

// A changeable is a file that is open for reading and writing.
type changeable interface {
	io.ReaderAt
	io.WriterAt
}

// A callMover changes the stacks of one recording.
type callMover struct {
	dataSection
	layouts []sampleLayout // the distinct ones
}

// moveToCalls changes the file, so that the address of each caller is inside its call. It must be used only once for a
// file. isDone is false if it could not change every stack, as when they are compressed or the events differ in layout.
func (d dataSection) moveToCalls(file changeable) (isDone bool, err error) {
	m := &callMover{dataSection: d}
	if !m.readAttributes(file) {
		return false, nil
	}
	_, start, size := d.records.Outer()
	records := bufio.NewReaderSize(io.NewSectionReader(file, start, size), 2*maxRecordSize)
	changed := bufio.NewWriterSize(io.NewOffsetWriter(file, start), 2*maxRecordSize) // it stays behind the reader
	for {
		r, err := d.peekRecord(records)
		if err != nil || !m.change(r) {
			return errors.Is(err, io.EOF), changed.Flush()
		}
		_, _ = changed.Write(r)        // Flush returns the error
		_, _ = records.Discard(len(r)) // it cannot fail, as the record is buffered
	}
}

// readAttributes takes the layouts from the head of the file, and reports whether they could be read.
func (m *callMover) readAttributes(file io.ReaderAt) bool {
	attributes := make([]byte, attributesSize)
	for i := range min(m.events.count, profile.MaxEvents) {
		if _, err := file.ReadAt(attributes, int64(m.events.offset+i*m.events.size)); err != nil {
			return false
		}
		m.addLayout(attributes)
	}
	return true
}

func (m *callMover) addLayout(attributes []byte) {
	isDummy := m.order.Uint32(attributes) == typeSoftware && m.order.Uint64(attributes[configOffset:]) == configDummy
	if isDummy { // perf adds it to follow processes, and it has no samples
		return
	}
	sampleType := m.order.Uint64(attributes[sampleTypeOffset:])
	layout := sampleLayout{
		hasStack:     sampleType&sampleCallchain != 0,
		leadingWords: bits.OnesCount64(sampleType & sampleLeadingWords),
		hasCounts:    sampleType&sampleRead != 0,
	}
	if layout.hasCounts {
		layout.readFormat = m.order.Uint64(attributes[readFormatOffset:])
	}
	if !slices.Contains(m.layouts, layout) {
		m.layouts = append(m.layouts, layout)
	}
}

// change moves the callers in a record. It returns false if the record is, or hides, a sample that it cannot change.
func (m *callMover) change(record []byte) bool {
	body := record[recordHeaderSize:]
	kind := m.order.Uint32(record)
	switch {
	case kind == recordAttributes && len(body) >= attributesSize:
		m.addLayout(body)
	case kind == recordSample:
		return len(m.layouts) == 1 && m.changeSample(body, m.layouts[0])
	case kind == recordCompressed, kind == recordCompressed2, hasPayload(kind):
		return false
	}
	return true
}

func (m *callMover) changeSample(sample []byte, layout sampleLayout) bool {
	if !layout.hasStack {
		return true
	}
	rest := skipWords(sample, layout.leadingWords)
	if layout.hasCounts {
		rest = m.skipCounts(rest, layout.readFormat)
	}
	depth, stack, ok := m.cutLength(rest)
	if !ok {
		return false
	}
	isCaller := false // the first address of the kernel, and of the program, is where it was interrupted
	for entry := range slices.Chunk(stack[:depth*wordSize], wordSize) {
		address := m.order.Uint64(entry)
		isMark := address >= firstContextMark
		if isCaller && !isMark && address > 0 {
			m.order.PutUint64(entry, address-1)
		}
		isCaller = !isMark
	}
	return true
}

// skipCounts returns what follows a struct read_format.
func (m *callMover) skipCounts(words []byte, format uint64) []byte {
	members := 1
	if format&readGroup != 0 {
		members, words, _ = m.cutLength(words) // if that fails, no words are left
	}
	wordsPerMember := 1 + bits.OnesCount64(format&readPerMember)
	return skipWords(words, bits.OnesCount64(format&readTimes)+members*wordsPerMember)
}

// cutLength reads the length of a list. ok is false, and rest is empty, unless at least that many words follow.
func (m *callMover) cutLength(words []byte) (length int, rest []byte, ok bool) {
	rest = skipWords(words, 1)
	if len(words) < wordSize || m.order.Uint64(words) > uint64(len(rest)/wordSize) {
		return 0, nil, false
	}
	return int(m.order.Uint64(words)), rest, true
}

func skipWords(words []byte, count int) []byte { return words[min(count*wordSize, len(words)):] }
