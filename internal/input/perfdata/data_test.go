package perfdata

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/internal/profile"
)

func recordOf(kind uint32, words ...uint64) []byte {
	r := binary.LittleEndian.AppendUint32(nil, kind)
	r = binary.LittleEndian.AppendUint16(r, 0)
	r = binary.LittleEndian.AppendUint16(r, uint16(recordHeaderSize+wordSize*len(words)))
	for _, word := range words {
		r = binary.LittleEndian.AppendUint64(r, word)
	}
	return r
}

func fileOf(records ...[]byte) []byte {
	data := slices.Concat(records...)
	size := uint64(binary.Size(fileHeader{}))
	header := fileHeader{Magic: [8]byte([]byte(magic)), Size: size, DataOffset: size, DataSize: uint64(len(data))}
	file, _ := binary.Append(nil, binary.LittleEndian, header)
	return append(file, data...)
}

func TestLostSamplesAreCountedOnce(t *testing.T) {
	sample := recordOf(recordSample, 1000, 2000)
	for _, c := range []struct {
		file []byte
		want uint64
	}{
		{file: fileOf(sample), want: 0},
		{file: fileOf(recordOf(recordLost, 77, 5), sample, recordOf(recordLost, 77, 6)), want: 11},
		{file: fileOf(sample, recordOf(recordLostSamples, 8), recordOf(recordLostSamples, 1)), want: 9},
		{file: fileOf(recordOf(recordLost, 77, 5), recordOf(recordLostSamples, 7)), want: 7},
	} {
		data, err := findSection(bytes.NewReader(c.file), int64(len(c.file)))
		if err != nil || data.survey() != (survey{lost: c.want}) {
			t.Errorf("%x: want %d lost; %v", c.file, c.want, err)
		}
	}
}

func TestARecordingThatWasNotFinishedIsRefused(t *testing.T) {
	file := append(fileOf(), recordOf(recordSample, 1)...)
	_, err := findSection(bytes.NewReader(file), int64(len(file)))
	if err == nil || !strings.Contains(err.Error(), "was killed") {
		t.Errorf("got %v", err)
	}
}

func TestACutInAPipedRecordingIsFound(t *testing.T) {
	file := binary.LittleEndian.AppendUint64([]byte(magic), pipeHeaderSize)
	file = slices.Concat(file, recordOf(recordSample, 1, 2, 3, 4), recordOf(recordSample, 5))
	for cut := range 16 { // the size of the last record
		data, err := findSection(bytes.NewReader(file[:len(file)-cut]), int64(len(file)-cut))
		if err != nil || data.survey().isCutOff != (cut > 0) {
			t.Errorf("without the last %d bytes: %v", cut, err)
		}
	}
}

func TestPerfIsAskedOnlyForWhatIsWanted(t *testing.T) {
	for _, c := range []struct {
		request       profile.Request
		stacks, lines bool
	}{
		{request: profile.Request{By: []string{"thread"}}},
		{request: profile.Request{By: []string{"file"}}, lines: true},
		{request: profile.Request{Callers: "f"}, stacks: true},
		{request: profile.Request{Needs: profile.Needs{Calls: true, Lines: true}}, stacks: true, lines: true},
	} {
		args := strings.Join(arguments(&c.request), " ")
		if strings.Contains(args, "--hide-call-graph") == c.stacks || strings.Contains(args, "srcline") != c.lines {
			t.Errorf("%+v gives %s", c.request, args)
		}
	}
}

func FuzzRecords(f *testing.F) {
	f.Add(fileOf(recordOf(recordLost, 77, 5), recordOf(recordLostSamples, 7)))
	f.Fuzz(func(t *testing.T, file []byte) {
		data, err := findSection(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return
		}
		data.survey()
		_, _ = data.moveToCalls(memoryFile(slices.Clone(file))) // it must not panic
		if data.records.Size() > int64(len(file)) {
			t.Errorf("the records take %d of %d bytes", data.records.Size(), len(file))
		}
	})
}
