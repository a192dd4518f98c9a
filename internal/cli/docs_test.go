package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/internal/testenv"
)

func checkGenerated(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		writeFile(t, path, want)
		return
	}
	diff := cmp.Diff(readFile(t, path), want)
	if diff != "" {
		t.Errorf("%s is stale; run go test ./internal/cli -update, and read the change:\n%s", path, diff)
	}
}

func pages(t *testing.T) []string {
	docs := testenv.Must(filepath.Glob("../../docs/*.md"))(t)
	top := testenv.Must(filepath.Glob("../../*.md"))(t)
	return append(docs, top...)
}

// A comment above a block says what to do with it: "file: NAME" saves it, and
// "needs: PROGRAMS" runs it. A console block is run, and its output compared.
var blockPattern = regexp.MustCompile(
	"(?s)(?:<!-- (?P<action>file|needs): (?P<argument>[^\n]*) -->\n)?```(?P<language>\\w*)\n(?P<body>.*?)```\n")

func TestTheDocsCommandsRun(t *testing.T) {
	testenv.Need(t, "sh")
	for _, path := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			current := blockPattern.ReplaceAllStringFunc(readFile(t, path), func(block string) string {
				return runBlock(t, dir, block)
			})
			checkGenerated(t, path, current)
		})
	}
}

// runBlock does what a block of code asks for, and returns the block as it should be.
func runBlock(t *testing.T, dir, block string) string {
	match := blockPattern.FindStringSubmatch(block)
	part := func(name string) string { return match[blockPattern.SubexpIndex(name)] }
	switch {
	case part("action") == "file":
		writeFile(t, filepath.Join(dir, part("argument")), part("body"))
	case part("action") == "needs":
		t.Run("script", func(t *testing.T) {
			testenv.Need(t, strings.Fields(part("argument"))...)
			testenv.Output(t, shell(dir, part("body")))
		})
	case part("language") == "console":
		return "```console\n" + replay(dir, part("body")) + "```\n"
	}
	return block
}

// replay runs the commands of a transcript, and returns each with what it prints now.
func replay(dir, transcript string) string {
	text := ""
	for line := range strings.Lines(transcript) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			printed, _ := shell(dir, command).CombinedOutput() // some show a failure
			text += line + string(printed)
		}
	}
	return text
}

func shell(dir, script string) *exec.Cmd {
	cmd := exec.Command("sh", "-ec", strings.ReplaceAll(script, "go run ./cmd/metricc", "metricc"))
	cmd.Dir = dir
	return cmd
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	localLink := regexp.MustCompile(`\]\(([^):]+)\)`)
	for _, path := range pages(t) {
		for _, link := range localLink.FindAllStringSubmatch(proseOf(t, path), -1) {
			file, anchor, hasAnchor := strings.Cut(link[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			if hasAnchor && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: the link %s leads to no heading", path, link[1])
			}
		}
	}
}

// proseOf returns a page without its blocks of code, in which a comment would look like a heading.
func proseOf(t *testing.T, path string) string {
	return blockPattern.ReplaceAllString(readFile(t, path), "")
}

// anchorsOf returns the anchors that GitHub makes of a page's headings.
func anchorsOf(t *testing.T, path string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(proseOf(t, path), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestTheDocsListEveryCode(t *testing.T) {
	for _, c := range []struct{ page, source, pattern string }{
		{page: "check.md", source: "../fault/fault.go", pattern: `Code = "([a-z-]+)"`},
		{page: "results.md", source: "../note/note.go", pattern: `= "([a-z-]+)"`},
	} {
		text := readFile(t, "../../docs/"+c.page)
		codes := regexp.MustCompile(c.pattern).FindAllStringSubmatch(readFile(t, c.source), -1)
		if len(codes) == 0 {
			t.Errorf("found no code in %s", c.source)
		}
		for _, code := range codes {
			if !strings.Contains(text, "| `"+code[1]+"` |") {
				t.Errorf("%s lacks the code %s", c.page, code[1])
			}
		}
	}
}
