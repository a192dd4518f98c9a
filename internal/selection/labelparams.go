package selection

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/label"
)

// A labelParam is a param that takes its value from a label of each sample.
type labelParam struct {
	param, label string
	decimal      byte // the decimal mark of the label's values
}

// sortedLabelParams takes the value of --decimal, which may be "".
func sortedLabelParams(labels map[string]string, decimal string) []labelParam {
	mark := cmp.Or(decimal, ".")[0]
	var sorted []labelParam
	for _, param := range slices.Sorted(maps.Keys(labels)) {
		sorted = append(sorted, labelParam{param: param, label: labels[param], decimal: mark})
	}
	return sorted
}

// valueIn returns the text of the label, whose name may be in any letter case.
func (p labelParam) valueIn(labels []label.Label) string {
	for _, l := range labels {
		if strings.EqualFold(l.Name, p.label) {
			return l.Value
		}
	}
	return ""
}

// ParamsOf returns the params that are set, and over them those that are taken from a sample's labels.
func (r *Request) ParamsOf(labels []label.Label) (map[string]float64, error) {
	return paramsOf(r.Params, sortedLabelParams(r.ParamLabels, r.Decimal), labels)
}

func paramsOf(set map[string]float64, from []labelParam, labels []label.Label) (map[string]float64, error) {
	params := map[string]float64{}
	maps.Copy(params, set)
	for _, p := range from {
		text := p.valueIn(labels)
		value, ok := catalogs.ParamValue(text, p.decimal)
		if !ok {
			return nil, failure.Errorf(failure.ErrBadParam,
				"-p %s=@%s: %q is not a number, true or false, in the sample %s",
				p.param, p.label, text, label.Describe(labels))
		}
		params[p.param] = value
	}
	return params, nil
}

// withStandIn returns the params with one value for all those that come from labels. The
// metrics must be chosen before any sample is read, and need only to know that the params have a value.
func withStandIn(set map[string]float64, from []labelParam, value float64) map[string]float64 {
	if from == nil {
		return set
	}
	params := map[string]float64{}
	maps.Copy(params, set)
	for _, p := range from {
		params[p.param] = value
	}
	return params
}

// variants returns the options under which a metric may have a value. A param that is
// true or false may choose other events, so both of its values are tried.
func (s *Selection) variants(opts *catalog.Options) []*catalog.Options {
	ifTrue := *opts
	ifTrue.Params = map[string]float64{}
	maps.Copy(ifTrue.Params, opts.Params)
	maps.Copy(ifTrue.Params, s.opts.Params)
	if s.labelParams == nil {
		return []*catalog.Options{&ifTrue}
	}
	ifFalse := ifTrue
	ifFalse.Params = withStandIn(ifTrue.Params, s.labelParams, 0)
	return []*catalog.Options{&ifTrue, &ifFalse}
}

// hasSameParams reports whether two samples give the same text to each param.
func (s *Selection) hasSameParams(a, b []label.Label) bool {
	for _, p := range s.labelParams {
		if p.valueIn(a) != p.valueIn(b) {
			return false
		}
	}
	return true
}
