package encode

import (
	"strconv"

	"example.com/metricc.git/internal/analysis"
)

// AppendComparisonHeader appends the line that names the columns of a comparison, four for each metric.
func (e *CSV) AppendComparisonHeader(dst []byte) []byte {
	for _, name := range e.header.Labels {
		dst = e.appendText(dst, name)
	}
	dst = e.appendText(dst, "presence")
	for _, metric := range e.header.Metrics {
		dst = e.appendText(dst, metric.Name+"_old")
		dst = e.appendText(dst, metric.Name+"_new")
		dst = e.appendText(dst, metric.Name+"_change_pct")
		dst = e.appendText(dst, metric.Name+"_verdict")
	}
	return endLine(dst)
}

// AppendPair appends one line of a comparison.
func (e *CSV) AppendPair(dst []byte, pair *analysis.Pair) []byte {
	dst = e.appendLabels(dst, pair.Labels)
	dst = e.appendText(dst, string(pair.Presence))
	for i := range pair.Changes {
		change := &pair.Changes[i]
		dst = appendCSVNumber(dst, change.Old.Value)
		dst = appendCSVNumber(dst, change.New.Value)
		dst = appendCSVNumber(dst, change.Percent)
		dst = e.appendText(dst, string(change.Verdict))
	}
	return endLine(dst)
}

// AppendPair appends one line of a comparison. It leaves out the metrics that only other files of a folder have.
func (e *JSON) AppendPair(dst []byte, pair *analysis.Pair) []byte {
	if pair.Catalog == "" {
		dst = append(dst, e.start...)
	} else {
		dst = appendLineStart(dst, pair.Catalog, pair.Version)
	}
	dst = appendLabelList(dst, pair.Labels)
	dst = appendStringField(dst, `,"presence":`, string(pair.Presence))
	dst = append(dst, `,"metrics":{`...)
	for i := range pair.Changes {
		if !pair.Changes[i].Foreign {
			dst = e.metrics[i].appendChange(dst, &pair.Changes[i])
		}
	}
	dst = closeList(dst, '}')
	dst = appendSideViolations(dst, pair.Violations)
	return append(dst, '}', '\n')
}

func (m *jsonMetric) appendChange(dst []byte, change *analysis.Change) []byte {
	dst = append(dst, m.start...)
	dst = appendNumberField(dst, `"old":`, change.Old.Value)
	dst = appendNumberField(dst, `,"new":`, change.New.Value)
	dst = appendNumberField(dst, `,"change_pct":`, change.Percent)
	dst = append(dst, m.unit...)
	dst = appendOptionalField(dst, `,"status":`, string(change.Status()))
	dst = appendOptionalField(dst, `,"old_bound":`, string(change.Old.Bound))
	dst = appendOptionalField(dst, `,"new_bound":`, string(change.New.Bound))
	dst = appendOptionalField(dst, `,"verdict":`, string(change.Verdict))
	coverage := min(change.Old.Coverage, change.New.Coverage)
	if coverage < 1 {
		dst = appendNumberField(dst, `,"coverage":`, coverage)
	}
	if change.Old.StdErr > 0 || change.New.StdErr > 0 {
		dst = appendNumberField(dst, `,"old_stderr":`, change.Old.StdErr)
		dst = appendNumberField(dst, `,"new_stderr":`, change.New.StdErr)
	}
	if change.Tested() {
		dst = appendNumberField(dst, `,"old_runs":`, float64(change.Old.Runs))
		dst = appendNumberField(dst, `,"new_runs":`, float64(change.New.Runs))
		dst = appendNumberField(dst, `,"old_spread_pct":`, change.Old.Spread)
		dst = appendNumberField(dst, `,"new_spread_pct":`, change.New.Spread)
		dst = appendNumberField(dst, `,"p":`, change.P)
		dst = append(dst, `,"significant":`...)
		dst = strconv.AppendBool(dst, change.Significant)
	}
	notes := change.AllNotes()
	if len(notes) > 0 {
		dst = m.appendNotes(dst, notes)
	}
	return append(dst, '}', ',')
}

func appendSideViolations(dst []byte, violations []analysis.SideViolation) []byte {
	if len(violations) == 0 {
		return dst
	}
	dst = append(dst, `,"violations":[`...)
	for _, violation := range violations {
		dst = openViolation(dst, violation.Violation)
		dst = appendStringField(dst, `,"side":`, violation.Side)
		dst = append(dst, '}', ',')
	}
	return closeList(dst, ']')
}
