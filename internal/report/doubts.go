package report

import (
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
)

// mostDiagnosed is the most rows for which the text output names the bottleneck.
const mostDiagnosed = 4

// A doubtLog gathers why the bottlenecks of a short result are uncertain, for CSV and JSON. They name no
// bottleneck, but their reader will take the largest value for it. Each goroutine needs its own.
type doubtLog struct {
	rows   int
	doubts []string
}

// find looks at only the first few rows, so that a long result takes no longer.
func (l *doubtLog) find(header *analysis.Header, row *analysis.Row) {
	l.rows++
	if l.rows <= mostDiagnosed && header.Moment == "" {
		l.diagnose(header, row)
	}
}

func (l *doubtLog) diagnose(header *analysis.Header, row *analysis.Row) {
	for _, section := range header.Sections() {
		bottleneck := header.Diagnose(section, row)
		if bottleneck.Path == nil || bottleneck.Doubt == "" {
			continue
		}
		doubt := "the bottleneck is uncertain: " + bottleneck.Doubt
		if sample := label.Describe(row.Labels); sample != "" {
			doubt = sample + ": " + doubt
		}
		l.doubts = append(l.doubts, doubt)
	}
}

// skip counts a row without looking at it.
func (l *doubtLog) skip() { l.rows++ }

// moveTo adds all of l to other, and empties l.
func (l *doubtLog) moveTo(other *doubtLog) {
	other.rows += l.rows
	other.doubts = append(other.doubts, l.doubts...)
	l.doubts = nil
	l.rows = 0
	if other.rows > mostDiagnosed {
		l.rows = mostDiagnosed // the result is long, so find need not look at any further row
	}
}

func (l *doubtLog) say(opts Options) {
	if l.rows > mostDiagnosed {
		return
	}
	for _, doubt := range l.doubts {
		opts.remark(doubt)
	}
}
