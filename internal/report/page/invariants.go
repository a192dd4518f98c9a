package page

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
)

// A boundInvariant is an invariant in one program, whose columns decide which counts it reads.
type boundInvariant struct {
	program *catalog.Program
	name    string
}

func invariantMessage(violation catalog.Violation) string {
	return "the counts break the invariant " + violation.Name + ". " + violation.Description
}

// resultsWithInvariants returns the results of a row. Each value that rests on
// the counts of a broken invariant has gained a note. The row is not changed.
func (g *glossary) resultsWithInvariants(row *analysis.Row) []catalog.Result {
	if len(row.Violations) == 0 {
		return row.Results
	}
	results := slices.Clone(row.Results)
	for _, violation := range row.Violations {
		broken := catalog.Note{Code: invariantCode, Message: invariantMessage(violation)}
		for _, basis := range row.Bases {
			for _, metric := range g.metricsInDoubt(boundInvariant{program: basis.Program, name: violation.Name}) {
				result := &results[metric]
				if result.Status == catalog.OK && !slices.Contains(result.Notes, broken) {
					result.Notes = append(slices.Clip(result.Notes), broken)
				}
			}
		}
	}
	return results
}

// metricsInDoubt remembers the answers of [analysis.Header.MetricsInDoubt].
func (g *glossary) metricsInDoubt(invariant boundInvariant) []int {
	if metrics, ok := g.inDoubt[invariant]; ok {
		return metrics
	}
	metrics := g.header.MetricsInDoubt(invariant.program, invariant.name)
	if len(g.inDoubt) >= maxCaveats { // each row may have a program of its own
		clear(g.inDoubt)
	}
	g.inDoubt[invariant] = metrics
	return metrics
}
