package tomldoc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/metricc.git/internal/testenv"
)

func TestParseTrustedAgreesOnTheBuiltins(t *testing.T) {
	paths := testenv.Must(filepath.Glob("../../catalog/*.toml"))(t)
	if len(paths) == 0 {
		t.Fatal("found no built-in")
	}
	paths = append(paths, testenv.Must(filepath.Glob("../../catalog/shared/*.toml"))(t)...)
	var trusted TrustedParser
	for _, path := range paths {
		text := string(testenv.Must(os.ReadFile(path))(t))
		want, fault := Parse(text)
		if fault != nil {
			t.Fatalf("%s: %s", path, fault.Message)
		}
		diff := cmp.Diff(want, trusted.Parse(text), cmpopts.IgnoreUnexported(Value{}))
		if diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
		// The loader cuts a built-in off at its first example.
		_, rest, _ := strings.Cut(text, "\n[example.")
		if strings.Count(rest, "\n[") != strings.Count(rest, "\n[example.") {
			t.Errorf("%s: the examples must come last", path)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a = 1\n[b.'c d']\ne = [\"\"\"x\\\n y\"\"\", {f = true}]\n[[g]]\nh = 1979-05-27 07:32:00\n")
	f.Fuzz(func(t *testing.T, text string) {
		root, fault := Parse(text)
		if fault != nil {
			if fault.Pos < 0 || fault.Pos > len(text) {
				t.Errorf("fault at %d of %d", fault.Pos, len(text))
			}
			return
		}
		var want map[string]toml.Primitive
		_, err := toml.Decode(text, &want)
		if err != nil || len(want) != len(root.Items) {
			t.Errorf("got %d keys; the decoder has %d, %v", len(root.Items), len(want), err)
		}
	})
}
