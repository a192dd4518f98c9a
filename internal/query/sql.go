package query

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
)

func (e *exporter) sql(program *catalog.Program) (string, error) {
	opts := *e.spec.SQL
	opts.Sum = e.spec.Source.Sums()
	all := opts.Labels
	switch {
	case e.sample != nil && all == nil:
		all = e.withoutImplied(e.sample.Labels())
		opts.Labels = e.withoutImplied(e.sample.KeptLabels())
	case opts.Sum:
		opts.Labels = e.spec.Source.By
	}
	if !opts.Sum || !usesElapsedTime(program) {
		return program.SQL(opts)
	}

	roles := e.sortByRole(e.withDeclared(all, opts.Labels), opts.Labels)
	if len(roles.moments) > 1 {
		return "", fmt.Errorf("SQL cannot sum elapsed time over both %s; name only one of them in --labels",
			phrase.List(roles.moments))
	}
	opts.Places = roles.places
	if roles.moments != nil {
		opts.Moment = roles.moments[0]
	}
	if opts.Places != nil || opts.Moment != "" { // otherwise all rows add
		opts.Periods = roles.repeats
	}
	text, err := program.SQL(opts)
	if err != nil {
		return "", err
	}
	heading, rest, _ := strings.Cut(text, "\n")
	return heading + "\n" + roles.assumption(len(all) > 0) + rest, nil
}

// withoutImplied drops the labels that are no columns, because they come from headers such as cycles:u.
func (e *exporter) withoutImplied(labels []string) []string {
	if !strings.ContainsAny(strings.Join(e.sample.Headers(), ""), ":/") {
		return labels
	}
	return list.Without(labels, []string{label.Scope, label.PMU})
}

// withDeclared returns the table's labels with the kept ones, and those that only --concurrent or --sequential names.
func (e *exporter) withDeclared(all, kept []string) []string {
	labels := list.Distinct(slices.Concat(kept, all))
	for _, name := range slices.Concat(e.spec.Source.Concurrent, e.spec.Source.Sequential) {
		// Unless a column has that name, input stands for the table itself.
		if !list.ContainsFold(labels, name) && !strings.EqualFold(name, label.Input) {
			labels = append(labels, name)
		}
	}
	return labels
}

// labelRoles are the columns that bear on a sum of elapsed time.
type labelRoles struct{ repeats, places, moments, unknown []string }

func (e *exporter) sortByRole(labels, kept []string) labelRoles {
	var roles labelRoles
	for _, name := range labels {
		role := e.role(name)
		switch {
		case role == label.Moment:
			roles.moments = append(roles.moments, name)
		case slices.Contains(kept, name):
			// It has one value in each sum.
		case role == label.Repeat:
			roles.repeats = append(roles.repeats, name)
		case role == label.Place:
			roles.places = append(roles.places, name)
		case role == label.Unknown:
			roles.unknown = append(roles.unknown, name)
		}
	}
	return roles
}

// assumption returns the comment that stands for the note "assumed", or "" if nothing is assumed.
func (r *labelRoles) assumption(labelsAreKnown bool) string {
	if !labelsAreKnown {
		return "-- Elapsed time is assumed to add over any label that this query does not name.\n" +
			"-- Give a sample file or --labels to be sure.\n"
	}
	if r.unknown == nil {
		return ""
	}
	rows := "rows"
	if r.moments != nil {
		rows = "rows without a time"
	}
	names := phrase.OneLine(phrase.List(r.unknown))
	return "-- Elapsed time is assumed to add over " + rows + " that differ only in " + names + ".\n" +
		"-- Give --concurrent or --sequential to be sure.\n"
}
