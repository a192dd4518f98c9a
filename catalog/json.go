package catalog

import (
	"encoding/json"

	"example.com/metricc.git/internal/graph"
)

// A jsonNumber is null in JSON if it is not finite, and NaN if it was null.
type jsonNumber float64

func (n jsonNumber) MarshalJSON() ([]byte, error) {
	if !graph.Finite(float64(n)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func (n *jsonNumber) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*n = jsonNumber(graph.NoValue())
		return nil
	}
	return json.Unmarshal(data, (*float64)(n))
}

// A jsonResult has the fields of a Result, in their order.
type jsonResult struct {
	Value      jsonNumber
	Status     Status
	Bound      Bound
	Coverage   jsonNumber
	StdErr     jsonNumber
	Flagged    bool
	Notes      []Note
	Incomplete bool
}

// A jsonViolation has the fields of a Violation, in their order.
type jsonViolation struct {
	Name        string
	Description string
	Relation    string
	Left, Right jsonNumber
}

type jsonReport struct {
	Results    []jsonResult
	Violations []jsonViolation
}

// MarshalJSON writes the fields under their Go names, with null for NaN. A struct that embeds
// a Report inherits this method and loses its other fields in JSON, so give the report a field name.
//
// For that reason a Result has no such method, and encoding/json refuses a lone Result that has no value.
func (r Report) MarshalJSON() ([]byte, error) {
	return json.Marshal(jsonReport{
		Results:    converted(r.Results, Result.toJSON),
		Violations: converted(r.Violations, Violation.toJSON),
	})
}

// UnmarshalJSON reads what MarshalJSON writes, with NaN for null.
func (r *Report) UnmarshalJSON(data []byte) error {
	var j jsonReport
	if err := json.Unmarshal(data, &j); err != nil {
		return err
	}
	r.Results = converted(j.Results, jsonResult.fromJSON)
	r.Violations = converted(j.Violations, jsonViolation.fromJSON)
	return nil
}

// converted keeps a nil list nil.
func converted[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func (r Result) toJSON() jsonResult {
	return jsonResult{
		Value:      jsonNumber(r.Value),
		Status:     r.Status,
		Bound:      r.Bound,
		Coverage:   jsonNumber(r.Coverage),
		StdErr:     jsonNumber(r.StdErr),
		Flagged:    r.Flagged,
		Notes:      r.Notes,
		Incomplete: r.Incomplete,
	}
}

func (j jsonResult) fromJSON() Result {
	return Result{
		Value:      float64(j.Value),
		Status:     j.Status,
		Bound:      j.Bound,
		Coverage:   float64(j.Coverage),
		StdErr:     float64(j.StdErr),
		Flagged:    j.Flagged,
		Notes:      j.Notes,
		Incomplete: j.Incomplete,
	}
}

func (v Violation) toJSON() jsonViolation {
	return jsonViolation{
		Name:        v.Name,
		Description: v.Description,
		Relation:    v.Relation,
		Left:        jsonNumber(v.Left),
		Right:       jsonNumber(v.Right),
	}
}

func (j jsonViolation) fromJSON() Violation {
	return Violation{
		Name:        j.Name,
		Description: j.Description,
		Relation:    j.Relation,
		Left:        float64(j.Left),
		Right:       float64(j.Right),
	}
}
