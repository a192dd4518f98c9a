package papi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

// The members of a region that are not counts.
const (
	nameKey   = "name"
	parentKey = "parent_region_id"
)

// An output is a whole file. Threads and regions are keyed by their IDs.
type output struct {
	Definitions map[string]struct{ Type string } `json:"event_definitions"`
	Threads     map[string]thread
	CPU         member `json:"cpu_info"`
}

type thread struct{ Regions map[string]region }

// parentOf returns the execution that r ran inside, or nil.
func (t thread) parentOf(r region) region { return t.Regions[string(r[parentKey])] }

// isRecursive reports whether r ran inside another execution of the same region.
func (t thread) isRecursive(r region) bool {
	const deepest = 1000 // the parents in a damaged file may form a loop
	above := t.parentOf(r)
	for depth := 0; above != nil && depth < deepest; depth++ {
		if above.name() == r.name() {
			return true
		}
		above = t.parentOf(above)
	}
	return false
}

// A region is one execution. Its members are its name, its parent and its counts.
type region map[string]member

func (r region) name() string { return string(r[nameKey]) }

// A member is the text of a value in a region.
type member string

// UnmarshalJSON takes a string, a number, or the object that PAPI writes if the
// program also read the event within the region. Of that, it keeps the count of the whole region.
func (m *member) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(m))
	case '{':
		var reads struct {
			Value *member `json:"region_value"`
		}
		reads.Value = m
		return json.Unmarshal(data, &reads)
	}
	*m = member(data)
	return nil
}

// decode reads a file in either of PAPI's layouts.
func decode(data []byte, ctx *record.Context) (output, error) {
	_, threads, _ := bytes.Cut(data, []byte(`"threads"`))
	threadsAreListed := bytes.HasPrefix(bytes.TrimLeft(threads, ": \t\r\n"), []byte("["))
	if threadsAreListed {
		return decodeListed(data, ctx)
	}
	var file output
	err := json.Unmarshal(data, &file)
	return file, err
}

// listedOutput is the layout of PAPI 6.0.0, which sums a region's executions and does not record its parent.
type listedOutput struct {
	Threads []struct {
		ID      string
		Regions []map[string]region // by name
	}
}

// decodeListed reads a listedOutput and converts it to the later layout.
func decodeListed(data []byte, ctx *record.Context) (output, error) {
	var listed listedOutput
	if err := json.Unmarshal(data, &listed); err != nil {
		return output{}, err
	}
	file := output{Threads: map[string]thread{}}
	for _, t := range listed.Threads {
		regions := map[string]region{}
		for _, named := range t.Regions {
			for _, name := range slices.Sorted(maps.Keys(named)) {
				r := region{nameKey: member(name)}
				maps.Copy(r, named[name])
				delete(r, "region_count")
				regions[strconv.Itoa(len(regions))] = r
			}
		}
		file.Threads[t.ID] = thread{Regions: regions}
		if len(regions) > 1 {
			ctx.Warn("PAPI 6.0.0 does not say which regions lie within others, " +
				"so a sum over regions may count some twice")
		}
	}
	return file, nil
}

// jsonError gives an error from decode its line.
func jsonError(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := text.LineAt(data, int(syntax.Offset))
		if isCutOff(data) {
			return record.Errorf(line, "not valid JSON: PAPI's output is cut off")
		}
		return record.Errorf(line, "not valid JSON: %v", err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line := text.LineAt(data, int(mismatch.Offset))
		return record.Errorf(line, "%s is a JSON %s, which is not what PAPI writes there",
			mismatch.Field, mismatch.Value)
	}
	return err
}

// isCutOff reports whether data is the start of a JSON value, and no more.
func isCutOff(data []byte) bool {
	var value json.RawMessage
	return errors.Is(json.NewDecoder(bytes.NewReader(data)).Decode(&value), io.ErrUnexpectedEOF)
}
