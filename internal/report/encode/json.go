package encode

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
)

// JSON encodes one object a line. Each goroutine needs its own.
type JSON struct {
	start   []byte // of every line, up to the first label
	metrics []jsonMetric
}

// A jsonMetric holds the text of a metric that is the same in every row, or in most.
type jsonMetric struct {
	start []byte // its name, and the opening brace
	unit  []byte

	notes     []catalog.Note // those that it had last
	notesText []byte
}

// NewJSON returns an encoder.
func NewJSON(header *analysis.Header) *JSON {
	e := &JSON{start: appendLineStart(nil, header.Catalog, header.Version)}
	for _, metric := range header.Metrics {
		start := appendJSONString(nil, metric.Name)
		start = append(start, ":{"...)
		unit := appendOptionalField(nil, `,"unit":`, metric.Unit)
		e.metrics = append(e.metrics, jsonMetric{start: start, unit: unit})
	}
	return e
}

// appendLineStart appends what comes before the first label.
func appendLineStart(dst []byte, catalogName, version string) []byte {
	dst = appendStringField(dst, `{"catalog":{"name":`, catalogName)
	dst = appendStringField(dst, `,"version":`, version)
	return append(dst, `},"labels":{`...)
}

// AppendRow appends one line. It leaves out the results that are unbound.
func (e *JSON) AppendRow(dst []byte, row *analysis.Row) []byte {
	dst = append(dst, e.start...)
	dst = appendLabelList(dst, row.Labels)
	dst = append(dst, `,"metrics":{`...)
	for i := range row.Results {
		if !row.Unbound[i] {
			dst = e.metrics[i].appendResult(dst, &row.Results[i])
		}
	}
	dst = closeList(dst, '}')
	dst = appendViolations(dst, row.Violations)
	return append(dst, '}', '\n')
}

func appendLabelList(dst []byte, labels []label.Label) []byte {
	for _, l := range labels {
		dst = appendJSONString(dst, l.Name)
		dst = append(dst, ':')
		dst = appendJSONString(dst, l.Value)
		dst = append(dst, ',')
	}
	return closeList(dst, '}')
}

func (m *jsonMetric) appendResult(dst []byte, result *catalog.Result) []byte {
	dst = append(dst, m.start...)
	dst = append(dst, `"value":`...)
	dst = appendJSONNumber(dst, result.Value)
	dst = append(dst, m.unit...)
	// A status and a bound are plain words, so they skip the cost of escaping.
	dst = append(dst, `,"status":"`...)
	dst = append(dst, result.Status...)
	dst = append(dst, '"')
	if result.Bound != "" {
		dst = append(dst, `,"bound":"`...)
		dst = append(dst, result.Bound...)
		dst = append(dst, '"')
	}
	if result.Coverage < 1 {
		dst = appendNumberField(dst, `,"coverage":`, result.Coverage)
	}
	if result.StdErr > 0 {
		dst = appendNumberField(dst, `,"stderr":`, result.StdErr)
	}
	if result.Flagged {
		dst = append(dst, `,"flagged":true`...)
	}
	if len(result.Notes) > 0 {
		dst = m.appendNotes(dst, result.Notes)
	}
	return append(dst, '}', ',')
}

// appendNotes encodes the notes only if they differ from the metric's last ones.
func (m *jsonMetric) appendNotes(dst []byte, notes []catalog.Note) []byte {
	if !slices.Equal(notes, m.notes) {
		m.notes = append(m.notes[:0], notes...)
		m.notesText = appendNoteList(m.notesText[:0], notes)
	}
	return append(dst, m.notesText...)
}

func appendNoteList(dst []byte, notes []catalog.Note) []byte {
	dst = append(dst, `,"notes":[`...)
	for _, n := range notes {
		dst = appendStringField(dst, `{"code":`, n.Code)
		dst = appendStringField(dst, `,"message":`, n.Message)
		dst = append(dst, '}', ',')
	}
	return closeList(dst, ']')
}

func appendViolations(dst []byte, violations []catalog.Violation) []byte {
	if len(violations) == 0 {
		return dst
	}
	dst = append(dst, `,"violations":[`...)
	for _, violation := range violations {
		dst = openViolation(dst, violation)
		dst = append(dst, '}', ',')
	}
	return closeList(dst, ']')
}

// openViolation appends an object without its closing brace.
func openViolation(dst []byte, violation catalog.Violation) []byte {
	dst = appendStringField(dst, `{"invariant":`, violation.Name)
	dst = appendNumberField(dst, `,"left":`, violation.Left)
	dst = appendStringField(dst, `,"relation":`, violation.Relation)
	return appendNumberField(dst, `,"right":`, violation.Right)
}
