package catalog_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/testenv"
)

func TestPrometheusRulesNameTheCountersThatWrap(t *testing.T) {
	const text = `format = 1
name = "server"
version = "1.0.0"
event = { rx.width = 32, tx.width = 48, req = {} }
metric.size.expr = "rx / req"
`
	cat := testenv.Must(catalog.Load(fstest.MapFS{"server.toml": {Data: []byte(text)}}, "server.toml"))(t)
	program := testenv.Must(cat.Compile([]string{"tx", "rx", "req"}, nil))(t)
	rules := testenv.Must(program.PrometheusRules(catalog.PrometheusOptions{}))(t)
	const want = "\n# rx wraps at 2^32, but Prometheus takes a wrap for a reset"
	if !strings.Contains(rules, want) || strings.Count(rules, " wraps at ") != 1 {
		t.Errorf("want one comment, on rx, in\n%s", rules)
	}
}
