package compare_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/compare"
	"example.com/metricc.git/internal/source"
)

func TestAnInputPastTheLimitIsNotReadToItsEnd(t *testing.T) {
	var table strings.Builder
	table.WriteString("host,cycles\n")
	for host := range 600_000 {
		fmt.Fprintf(&table, "h%d,1\n", host)
	}
	table.WriteString("last,\"a fault that is never reached\n")
	_, err := compare.Run(compare.Spec{
		Old:       "old",
		OldReader: strings.NewReader(table.String()),
		Source:    source.Spec{Remark: func(string) {}},
	})
	if !errors.Is(err, counts.ErrLimit) || !strings.Contains(err.Error(), "500000 samples") {
		t.Errorf("got the error %v", err)
	}
}
