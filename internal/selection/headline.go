package selection

import (
	"cmp"
	"math"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/eventname"
)

// CompareHeadlines puts the headline metrics first, in the catalog's order of importance. All others are equal.
func CompareHeadlines(a, b catalog.Metric) int {
	return cmp.Compare(cmp.Or(a.Headline, math.MaxInt), cmp.Or(b.Headline, math.MaxInt))
}

// Leading returns the most important of the shown metrics that pass the test, or "".
// That is the first one if the user chose them, and otherwise the best headline.
func (s *Selection) Leading(test func(*catalog.Metric) bool) string {
	var leading *catalog.Metric
	for i := range s.Shown {
		metric := &s.Shown[i]
		if !test(metric) {
			continue
		}
		if s.Chosen {
			return metric.Name
		}
		if leading == nil || CompareHeadlines(*metric, *leading) < 0 {
			leading = metric
		}
	}
	if leading == nil {
		return ""
	}
	return leading.Name
}

// headElapsedTime puts the elapsed time of a run first. As an event, it has no title or group of its own.
func headElapsedTime(header *analysis.Header, elapsed *catalog.Metric) {
	group := catalog.Group{Name: eventname.WallTime, Title: "Time"}
	header.Groups = append(header.Groups, group)
	elapsed.Title = "Elapsed time"
	elapsed.Groups = []string{group.Name}
	elapsed.Headline = 1
}
