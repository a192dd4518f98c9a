package source

import (
	"encoding/csv"
	"fmt"
	"strings"

	"example.com/metricc.git/internal/number"
)

// CountsTable turns the values of --counts, such as Ir=2,L1m=2, into a CSV with a row for each event.
func CountsTable(lists []string) (string, error) {
	rows := [][]string{{"event", "value"}}
	for _, setting := range splitSettings(strings.Join(lists, ",")) {
		if strings.TrimSpace(setting) == "" {
			continue
		}
		equals := strings.LastIndexByte(setting, '=')
		count := setting[equals+1:]
		if equals <= 0 || !number.Is(strings.TrimSpace(count)) || isInsideEncoding(setting) {
			return "", fmt.Errorf("--counts: %q is not an event and a number, as in Ir=2,L1m=2", setting)
		}
		rows = append(rows, []string{setting[:equals], count})
	}
	var table strings.Builder
	err := csv.NewWriter(&table).WriteAll(rows)
	return table.String(), err
}

// splitSettings splits at commas, but not at those within an encoding such as cpu/event=1,umask=2/.
func splitSettings(list string) []string {
	var settings []string
	for piece := range strings.SplitSeq(list, ",") {
		last := len(settings) - 1
		if last >= 0 && isInsideEncoding(settings[last]) {
			settings[last] += "," + piece
		} else {
			settings = append(settings, piece)
		}
	}
	return settings
}

func isInsideEncoding(text string) bool { return strings.Count(text, "/") == 1 }
