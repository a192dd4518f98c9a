package syntax_test

import (
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/testenv"
)

// agrees compares the parsers on a formula. It returns false if Parse refuses the formula.
func agrees(t *testing.T, trusted *syntax.TrustedParser, text string) bool {
	t.Helper()
	want, fault := syntax.Parse(text)
	if fault != nil {
		return false
	}
	got := trusted.Parse(text)
	if !reflect.DeepEqual(want, got) { // cmp takes exponential time on a deep tree
		t.Errorf("%q: %s", text, cmp.Diff(want, got))
	}
	return true
}

func TestTrustedParserAgreesOnTheBuiltins(t *testing.T) {
	loader := model.Loader{Builtins: os.DirFS("../../catalog")}
	seen := map[string]bool{}
	var trusted syntax.TrustedParser
	for _, name := range loader.BuiltinNames() {
		loaded, _ := loader.Load(testenv.Must(loader.Builtin(name))(t), nil)
		for _, def := range loaded.Defs {
			for _, formula := range def.Formulas() {
				if !seen[formula.Text] && !agrees(t, &trusted, formula.Text) {
					t.Errorf("%s: %s does not parse: %s", name, def.Label(), formula.Text)
				}
				seen[formula.Text] = true
			}
		}
	}
	if len(seen) < 500 {
		t.Errorf("found only %d formulas", len(seen))
	}
}

func TestTrustedParserAgreesOnRandomFormulas(t *testing.T) {
	operands := []string{
		"a", "not b", "-c", "+ 1.5", "`or`", "10 n", "true", "(a", "b)", "min(a, b)", "abs(-a", "max(a,b,)", "- -o",
	}
	operators := []string{
		"+", " - ", "*", "\n/ ", "<", "<=", " > ", ">=", "==", "!=", " and ", " or ", " ? ", ":", " ? x : ",
	}
	random := rand.New(rand.NewPCG(1, 2))
	var trusted syntax.TrustedParser
	accepted := 0
	for range 5000 {
		var text strings.Builder
		for range random.IntN(5) {
			text.WriteString(operands[random.IntN(len(operands))])
			text.WriteString(operators[random.IntN(len(operators))])
		}
		text.WriteString(operands[random.IntN(len(operands))])
		if agrees(t, &trusted, text.String()) {
			accepted++
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d formulas were valid", accepted)
	}
}

func FuzzTrustedParser(f *testing.F) {
	f.Add("not a < -b * 2 and c ? min(x, 10 y + `z-1`) : d ? +1 : max_of(e) / 0x10")
	f.Fuzz(func(t *testing.T, text string) {
		agrees(t, &syntax.TrustedParser{}, text)
	})
}
