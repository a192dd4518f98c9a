package selection

import (
	"fmt"
	"maps"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
)

// LackingRemark says in one sentence which metrics the input cannot give, or returns "".
// It names the command that lists what they need, which it makes of the one that the user typed.
func (s *Selection) LackingRemark(typed hint.Command) string {
	switch len(s.Lacking) {
	case 0:
		return ""
	case 1:
		metric := s.Lacking[0]
		return fmt.Sprintf("%s needs %s, which this input lacks%s.", metric.Name, s.missing(metric), s.offer(metric))
	}
	return fmt.Sprintf("%d more metrics need events that this input lacks; %s%s.",
		len(s.Lacking), s.whereToLook(typed), s.offer(s.Lacking...))
}

// whereToLook names the command that helps to get the lacking metrics.
func (s *Selection) whereToLook(typed hint.Command) string {
	if !s.Chosen {
		return fmt.Sprintf("see `%s`", typed.Events())
	}
	if !s.canPlan(s.Lacking, nil) {
		return "to find your processor's catalog for -c, see `metricc list`"
	}
	// The lacking metrics come from -g and --level. Those of -m and -e are shown, and may be impossible to plan.
	events := typed.Without("-m", "-e").Events()
	if typed.Has("--level") {
		events = events.With("--level", typed.Value("--level"))
	}
	return fmt.Sprintf("see `%s`", events)
}

// ShowsTree reports whether a shown metric is a node of top-down, or of another tree.
func (s *Selection) ShowsTree() bool {
	tree := NewTree(s.Catalog)
	return slices.ContainsFunc(s.Shown, func(metric catalog.Metric) bool { return tree.Level(metric.Name) > 0 })
}

// NothingComputable explains a selection that shows no metric.
func (s *Selection) NothingComputable() string {
	subject := "no metric"
	if s.Chosen {
		subject = "none of these metrics"
	}
	text := fmt.Sprintf("%s of catalog %s can be computed from this input", subject, s.Catalog.Name())
	if len(s.Lacking) == 0 {
		return text
	}
	nearest := slices.MinFunc(s.Lacking, func(a, b catalog.Metric) int { return len(a.Missing) - len(b.Missing) })
	return fmt.Sprintf("%s; the nearest, %s, lacks %s%s", text, nearest.Name, s.missing(nearest), s.offer(s.Lacking...))
}

// WhatToCount is the step after metrics had no value for want of events: the command that
// says which to count. If the catalog has no events for them, it takes another catalog.
func (s *Selection) WhatToCount(typed hint.Command) string {
	if !s.canPlan(slices.Concat(s.Shown, s.Lacking), s.opts.Formulas) {
		return hint.Catalogs(typed)
	}
	return hint.WhatToCount(typed)
}

// canPlan reports whether the catalog has countable events for one of the metrics, and for each that the user named.
func (s *Selection) canPlan(metrics []catalog.Metric, formulas []catalog.Formula) bool {
	opts := catalog.Options{Formulas: formulas, Params: s.opts.Params}
	for _, metric := range metrics {
		opts.Metrics = append(opts.Metrics, metric.Name)
	}
	plan, err := s.Catalog.Plan(&opts)
	if err != nil {
		return false
	}
	isNamed := func(metric catalog.Metric) bool { return s.IsNamed(metric.Name) }
	return len(plan.Metrics) > 0 && !slices.ContainsFunc(plan.Unavailable, isNamed)
}

// Lacks lists the events and the params without which a metric has no value. If the other
// value of a param would give it one, it says so too.
func (s *Selection) Lacks(metric catalog.Metric) string { return s.missing(metric) + s.offer(metric) }

func (s *Selection) missing(metric catalog.Metric) string {
	names := slices.Clone(metric.Missing)
	for _, param := range s.Catalog.Params() {
		at := slices.Index(names, param.Name)
		if at >= 0 {
			names[at] = "a value for -p " + param.Name
		}
	}
	return phrase.List(names)
}

// offer returns the end of a sentence that names a param whose other value would give some of the
// metrics, or "". It tries only the params that are true or false, and that nothing has set.
func (s *Selection) offer(metrics ...catalog.Metric) string {
	candidates := s.withinReach(metrics)
	if len(candidates) == 0 {
		return ""
	}
	for _, param := range s.Catalog.Params() {
		_, isSet := s.opts.Params[param.Name]
		if isSet || !param.Boolean || !param.HasValue {
			continue
		}
		other := 1 - param.Value
		gained := s.countGiven(candidates, param.Name, other)
		if gained == 0 {
			continue
		}
		what := "it"
		if len(metrics) > 1 {
			what = phrase.Count(gained, "more metric")
		}
		return fmt.Sprintf("; if it holds for these counts, -p %s=%t gives %s", param.Name, other == 1, what)
	}
	return ""
}

// withinReach returns the metrics that some values of the params might give. That is much quicker to find out
// than to compile them, and on most inputs it leaves none.
func (s *Selection) withinReach(metrics []catalog.Metric) []catalog.Metric {
	definitions := model.Of(s.Catalog)
	var prospects []*bind.Prospect
	for _, events := range s.Lists {
		columns, err := bind.Match(definitions, events)
		if err == nil { // as it was when they were compiled
			prospects = append(prospects, bind.NewProspect(columns))
		}
	}
	var reachable []catalog.Metric
	for _, metric := range metrics {
		def := definitions.Lookup(metric.Name) // nil for one of the user's formulas
		includes := func(p *bind.Prospect) bool { return p.Includes(def) }
		if def == nil || slices.ContainsFunc(prospects, includes) {
			reachable = append(reachable, metric)
		}
	}
	return reachable
}

// countGiven counts the metrics that one of the lists of events gives if a param has this value.
func (s *Selection) countGiven(metrics []catalog.Metric, param string, value float64) int {
	opts := catalog.Options{Formulas: s.opts.Formulas, Params: map[string]float64{param: value}}
	maps.Copy(opts.Params, s.opts.Params)
	for _, metric := range metrics {
		opts.Metrics = append(opts.Metrics, metric.Name)
	}
	candidates, err := s.candidates(&opts)
	if err != nil {
		return 0 // the same names compiled before, and an offer is only a hint
	}
	given := 0
	for _, metric := range candidates {
		if metric.Missing == nil && slices.Contains(opts.Metrics, metric.Name) {
			given++
		}
	}
	return given
}
