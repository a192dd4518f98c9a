package report

import (
	"math"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/number"
)

type jsonEncoder struct {
	start   []byte
	metrics []jsonMetric
}

// A jsonMetric holds the text that is the same in every row, or in most.
type jsonMetric struct {
	key, unit []byte
	notes     []catalog.Note
	notesText []byte
}

// NewJSON returns the encoder of one object a line.
func NewJSON(h *Header) Encoder { return newJSON(h) }

func newJSON(h *Header) *jsonEncoder {
	e := &jsonEncoder{start: appendJSONString([]byte(`{"catalog":{"name":`), h.Catalog)}
	e.start = append(appendJSONString(append(e.start, `,"version":`...), h.Version), `},"labels":{`...)
	for _, metric := range h.Metrics {
		m := jsonMetric{key: append(appendJSONString(nil, metric.Name), ':', '{')}
		if metric.Unit != "" {
			m.unit = appendJSONString([]byte(`,"unit":`), metric.Unit)
		}
		e.metrics = append(e.metrics, m)
	}
	return e
}

func (*jsonEncoder) AppendHeader(dst []byte) []byte { return dst }

func (e *jsonEncoder) appendLabels(dst []byte, labels []counts.Label) []byte {
	dst = append(dst, e.start...)
	for _, label := range labels {
		dst = append(appendJSONString(append(appendJSONString(dst, label.Name), ':'), label.Value), ',')
	}
	return closeList(dst, '}')
}

// closeList ends a list whose members each have a comma after them.
func closeList(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

func (e *jsonEncoder) AppendRow(dst []byte, row *Row) []byte {
	dst = append(e.appendLabels(dst, row.Labels), `,"metrics":{`...)
	for i := range row.Results {
		if row.Unbound[i] {
			continue
		}
		m, result := &e.metrics[i], &row.Results[i]
		dst = appendJSONNumber(append(append(dst, m.key...), `"value":`...), result.Value)
		dst = append(append(append(append(dst, m.unit...), `,"status":"`...), result.Status...), '"')
		if result.Bound != "" {
			dst = append(append(append(dst, `,"bound":"`...), result.Bound...), '"')
		}
		if result.Coverage < 1 {
			dst = appendJSONNumber(append(dst, `,"coverage":`...), result.Coverage)
		}
		if result.StdErr > 0 {
			dst = appendJSONNumber(append(dst, `,"stderr":`...), result.StdErr)
		}
		if result.Flagged {
			dst = append(dst, `,"flagged":true`...)
		}
		dst = append(m.appendNotes(dst, result.Notes), '}', ',')
	}
	return append(appendViolations(closeList(dst, '}'), row.Violations), '}', '\n')
}

func appendJSONNumber(dst []byte, v float64) []byte {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return append(dst, "null"...)
	}
	return number.Append(dst, v)
}

func (m *jsonMetric) appendNotes(dst []byte, notes []catalog.Note) []byte {
	if len(notes) == 0 {
		return dst
	}
	if !slices.Equal(notes, m.notes) {
		text := m.notesText[:0]
		text = append(text, `,"notes":[`...)
		for _, note := range notes {
			text = appendJSONString(append(text, `{"code":`...), note.Code)
			text = append(appendJSONString(append(text, `,"message":`...), note.Message), '}', ',')
		}
		m.notes, m.notesText = append(m.notes[:0], notes...), closeList(text, ']')
	}
	return append(dst, m.notesText...)
}

func appendViolations(dst []byte, violations []catalog.Violation) []byte {
	if len(violations) == 0 {
		return dst
	}
	dst = append(dst, `,"violations":[`...)
	for _, v := range violations {
		dst = appendJSONString(append(dst, `{"invariant":`...), v.Name)
		dst = appendJSONNumber(append(dst, `,"left":`...), v.Left)
		dst = appendJSONString(append(dst, `,"relation":`...), v.Relation)
		dst = append(appendJSONNumber(append(dst, `,"right":`...), v.Right), '}', ',')
	}
	return closeList(dst, ']')
}
