package cli_test

import (
	"fmt"
	"strings"
	"testing"
)

// ivyBridgeSeries has 30 rows of the example's counts. In each, 58% of the cycles stall on an L2 miss and 85% on
// an L1 miss, so DRAM is the bottleneck. A total that lacks a third of the former has 39% for DRAM and 47% for L2.
func ivyBridgeSeries(t *testing.T, hasGaps bool) string {
	const l2Pending = "CYCLE_ACTIVITY.STALLS_L2_PENDING"
	var events, values []string
	for line := range strings.Lines(readFile(t, ivybridge)) {
		event, value, _ := strings.Cut(strings.TrimSpace(line), ",")
		if !strings.HasPrefix(event, "#") && event != "event" && event != l2Pending {
			events = append(events, event)
			values = append(values, value)
		}
	}
	var series strings.Builder
	fmt.Fprintf(&series, "time,%s,%s\n", l2Pending, strings.Join(events, ","))
	for i := range 30 {
		stalls := "3523000000"
		if hasGaps && i%3 == 0 {
			stalls = ""
		}
		fmt.Fprintf(&series, "%d,%s,%s\n", i+1, stalls, strings.Join(values, ","))
	}
	return series.String()
}

func TestEveryFormatSaysThatABottleneckIsUncertain(t *testing.T) {
	const doubt = "L2 bound is only an upper bound (a part of the counts is absent)"
	for _, format := range []string{"text", "markdown", "html", "csv", "json"} {
		args := []string{"eval", "-c", "ivybridge", "--total", "--format", format}
		stdout, stderr, _ := run(ivyBridgeSeries(t, true), args...)
		if !strings.Contains(stdout+stderr, doubt) {
			t.Errorf("as %s, nothing says %q", format, doubt)
		}
		stdout, stderr, _ = run(ivyBridgeSeries(t, false), args...)
		if strings.Contains(stdout+stderr, "Bottleneck (uncertain)") || strings.Contains(stderr, "uncertain") {
			t.Errorf("as %s, the bottleneck of whole counts is uncertain", format)
		}
	}
}
