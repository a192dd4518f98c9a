package perfdata

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

// The layout of the file is in tools/perf/Documentation/perf.data-file-format.txt of Linux.

// A fileHeader is the start of struct perf_file_header.
type fileHeader struct {
	Magic       [8]byte
	Size        uint64
	AttrSize    uint64
	AttrsOffset uint64
	AttrsSize   uint64
	DataOffset  uint64
	DataSize    uint64
}

// pipeHeaderSize is the size of the whole header, if perf record wrote to a pipe. The records follow it.
const pipeHeaderSize = 16

// The types of record that count lost samples, and the sizes of their parts.
const (
	recordLost        = 2  // has an ID, and then the count
	recordLostSamples = 13 // has the count

	recordHeaderSize = 8
	recordSizeOffset = 6
	wordSize         = 8
	maxRecordSize    = 1 << 16
)

// A dataSection is the records of a file.
type dataSection struct {
	records *io.SectionReader
	order   binary.ByteOrder
	events  eventTable // empty if perf record wrote to a pipe

	isInFolder bool // the file heads a folder, whose other files may have the records
}

// An eventTable says where the file describes its events. size is that of one entry.
type eventTable struct{ offset, size, count uint64 }

// findData checks that the file has all its records.
func findData(file *os.File) (dataSection, error) {
	info, err := file.Stat()
	if err != nil {
		return dataSection{}, err
	}
	return findSection(file, info.Size())
}

func findSection(file io.ReaderAt, size int64) (dataSection, error) {
	data := dataSection{order: binary.LittleEndian}
	start := make([]byte, binary.Size(fileHeader{}))
	if _, err := file.ReadAt(start, 0); err != nil {
		return data, errors.New("the perf.data file is cut off in its header")
	}
	if string(start[:len(magic)]) == swappedMagic {
		data.order = binary.BigEndian
	}
	var h fileHeader
	if _, err := binary.Decode(start, data.order, &h); err != nil {
		return data, err
	}
	switch {
	case h.Size == pipeHeaderSize:
		data.records = io.NewSectionReader(file, pipeHeaderSize, size)
	case h.DataSize == 0:
		return data, errors.New("the perf.data file is incomplete: perf record is still running, or was killed")
	case h.DataOffset > uint64(size) || h.DataSize > uint64(size)-h.DataOffset:
		return data, fmt.Errorf("the perf.data file is cut off: it has %d bytes, and its samples alone take %d",
			size, h.DataSize)
	default:
		data.records = io.NewSectionReader(file, int64(h.DataOffset), int64(h.DataSize))
		data.events = eventTable{offset: h.AttrsOffset, size: h.AttrSize, count: h.AttrsSize / max(h.AttrSize, 1)}
		data.isInFolder = hasFolderFormat(file, data.order)
	}
	return data, nil
}

// hasFolderFormat reports whether the header's set of features, which follows a [fileHeader], has HEADER_DIR_FORMAT.
func hasFolderFormat(file io.ReaderAt, order binary.ByteOrder) bool {
	const (
		featuresOffset = 72
		dirFormat      = 1 << 24
	)
	features := make([]byte, wordSize)
	_, err := file.ReadAt(features, featuresOffset)
	return err == nil && order.Uint64(features)&dirFormat != 0
}

// A survey is what the records say about the recording as a whole.
type survey struct {
	lost     uint64 // samples
	isCutOff bool   // the last record is not whole, which is the only sign of a cut in what was written to a pipe
}

// survey goes through the records. The kernel reports a loss with the next record that fits, and
// newer versions of perf also store each event's total at the end, so the larger sum counts.
// It stops at a record that makes no sense, and leaves it to perf to complain.
func (d dataSection) survey() survey {
	var reported, totals uint64
	records := bufio.NewReaderSize(d.records, 2*maxRecordSize)
	for {
		r, err := d.peekRecord(records)
		if err != nil {
			isCutOff := errors.Is(err, io.EOF) && records.Buffered() > 0
			return survey{lost: max(reported, totals), isCutOff: isCutOff}
		}
		body := r[recordHeaderSize:]
		kind := d.order.Uint32(r)
		switch {
		case kind == recordLost && len(body) >= 2*wordSize:
			reported += d.order.Uint64(body[wordSize:])
		case kind == recordLostSamples && len(body) >= wordSize && !d.isFiltered(r):
			totals += d.order.Uint64(body)
		case hasPayload(kind):
			return survey{lost: max(reported, totals)}
		}
		_, _ = records.Discard(len(r)) // it cannot fail, as the record is buffered
	}
}

// isFiltered reports whether a record of lost samples counts those that the user's own BPF filter dropped.
func (d dataSection) isFiltered(record []byte) bool {
	const flagsOffset, droppedByFilter = 4, 1 << 15 // PERF_RECORD_MISC_LOST_SAMPLES_BPF
	return d.order.Uint16(record[flagsOffset:])&droppedByFilter != 0
}

// hasPayload reports whether data follows a record that its size leaves out, so that the next cannot be found.
func hasPayload(kind uint32) bool {
	const recordTracingData, recordAuxTrace = 66, 71
	return kind == recordTracingData || kind == recordAuxTrace
}

func (d dataSection) peekRecord(records *bufio.Reader) ([]byte, error) {
	header, err := records.Peek(recordHeaderSize)
	if err != nil {
		return nil, err
	}
	size := int(d.order.Uint16(header[recordSizeOffset:]))
	if size < recordHeaderSize {
		return nil, errors.New("a record is shorter than its header")
	}
	return records.Peek(size)
}
