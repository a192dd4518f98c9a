package perfdata

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

// A memoryFile cannot grow.
type memoryFile []byte

func (f memoryFile) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(f).ReadAt(p, offset)
}

func (f memoryFile) WriteAt(p []byte, offset int64) (int, error) { return copy(f[offset:], p), nil }

// pipedFileOf returns what perf record writes to a pipe.
func pipedFileOf(records ...[]byte) memoryFile {
	header := binary.LittleEndian.AppendUint64([]byte(magic), pipeHeaderSize)
	return append(header, slices.Concat(records...)...)
}

func eventOf(sampleType, readFormat uint64) []byte {
	return recordOf(recordAttributes, 0, 0, 4000, sampleType, readFormat)
}

func TestOnlyReturnAddressesAreMoved(t *testing.T) {
	const kernel, user = 1<<64 - 128, 1<<64 - 512 // PERF_CONTEXT_KERNEL and PERF_CONTEXT_USER
	const ipAndTID, id, timeEnabled = 1<<0 | 1<<1, 1 << 2, 1 << 0
	plain := eventOf(ipAndTID|sampleCallchain, 0)
	dummy := recordOf(recordAttributes, typeSoftware, configDummy, 1, ipAndTID, 0)
	withCounts := uint64(ipAndTID | sampleRead | sampleCallchain)
	for name, c := range map[string]struct {
		events  []byte
		leading []uint64
	}{
		"one event":    {events: plain, leading: []uint64{90, 7}},
		"with a dummy": {events: slices.Concat(plain, dummy, plain), leading: []uint64{90, 7}},
		"with a count": {events: eventOf(withCounts, id), leading: []uint64{90, 7, 1000, 31}},
		"with a group": {
			events:  eventOf(withCounts, readGroup|timeEnabled|id),
			leading: []uint64{90, 7, 2, 5, 1, 3, 1, 4},
		},
	} {
		fileWith := func(stack ...uint64) memoryFile {
			sample := recordOf(recordSample, slices.Concat(c.leading, []uint64{7}, stack, []uint64{99})...)
			return pipedFileOf(c.events, sample, sample)
		}
		file := fileWith(kernel, 90, 80, user, 30, 20, 10)
		want := fileWith(kernel, 90, 79, user, 30, 19, 9)
		if !move(t, file) || !bytes.Equal(file, want) {
			t.Errorf("%s:\ngot  %x\nwant %x", name, file, want)
		}
	}
}

func TestStacksThatCannotBeFoundAreNotCalledMoved(t *testing.T) {
	event := eventOf(sampleCallchain, 0)
	sample := recordOf(recordSample, 2, 20, 10)
	for name, file := range map[string]memoryFile{
		"compressed":        pipedFileOf(event, recordOf(recordCompressed, 1, 2, 3, 4)),
		"two layouts":       pipedFileOf(event, eventOf(sampleCallchain|1, 0), sample),
		"a stack too short": pipedFileOf(event, recordOf(recordSample, 3, 20, 10)),
	} {
		if move(t, file) {
			t.Errorf("%s: it is called done", name)
		}
	}
}

func move(t *testing.T, file memoryFile) bool {
	t.Helper()
	data, err := findSection(file, int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	isDone, err := data.moveToCalls(file)
	if err != nil {
		t.Fatal(err)
	}
	return isDone
}
