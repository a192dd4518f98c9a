package catalog_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

const modulePath = "example.com/metricc.git/"

// The lists are of what may be imported, so that a new reader or report is kept out without being named.
func TestCatalogAndExprImportNoReaderOrReport(t *testing.T) {
	const ofBoth = "internal/failure internal/graph internal/machine internal/spell internal/syntax " +
		"github.com/expr-lang/expr golang.org/x/sys/cpu "
	const vocabulary = "internal/copies internal/eventname internal/label internal/list internal/note " +
		"internal/number internal/phrase internal/unit "
	const compiler = "internal/bind internal/export internal/lint internal/model internal/perfevent " +
		"internal/delta internal/fault internal/plan internal/screen internal/tomldoc github.com/BurntSushi/toml "
	for name, allowed := range map[string]string{
		"expr":    ofBoth + "expr internal/phrase",
		"catalog": ofBoth + vocabulary + compiler + "catalog",
	} {
		list := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", modulePath+name)
		for path := range strings.FieldsSeq(testenv.Output(t, list)) {
			path = strings.TrimPrefix(path, modulePath)
			isWithin := func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") }
			if !slices.ContainsFunc(strings.Fields(allowed), isWithin) {
				t.Errorf("%s depends on %s", name, path)
			}
		}
	}
}

// The linker keeps every method of a Catalog or a Program once Compile can put one in an
// interface, or pass it to a generic function. go build -ldflags=-dumpdep shows where that happens.
func TestAProgramThatOnlyEvaluatesLinksNoExportOrCheck(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "embed")
	testenv.Output(t, exec.Command("go", "build", "-o", binary, "./testdata/size/embed"))
	symbols := testenv.Output(t, exec.Command("go", "tool", "nm", binary))
	for method, want := range map[string]bool{
		"(*Catalog).compile":    true,
		"(*Catalog).Check":      false,
		"(*Program).Explain":    false,
		"(*Program).ReportInto": false,
		"(*Program).SQL":        false,
	} {
		isLinked := strings.Contains(symbols, modulePath+"catalog."+method+"\n")
		if isLinked != want {
			t.Errorf("%s: linked is %v, want %v", method, isLinked, want)
		}
	}
}
