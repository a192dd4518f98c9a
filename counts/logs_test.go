package counts_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/testenv"
)

// logLines are how logs write a line. The first argument is a number that changes, and the second is the line.
var logLines = map[string]string{
	"GitHub Actions":  "2026-01-02T03:04:05.%07dZ %s",
	"gh run view":     "bench\tRun perf\t2026-01-02T03:04:05.%07dZ %s",
	"GitLab":          "2026-01-02T03:04:05.%06dZ 01O %s",
	"Jenkins":         "[2026-01-02T03:04:05.%03dZ] %s",
	"Jenkins's page":  "03:04:%02d  %s",
	"docker compose":  "\x1b[36mbench-%d  | \x1b[0m%s",
	"docker build":    "#8 0.%03d %s",
	"kubectl":         "[pod/bench-%d/main] %s",
	"a log in a log":  "2026-01-02T03:04:05.%07dZ bench-1  | %s",
	"coloured output": "\x1b[3%dm%s\x1b[0m",
}

func logged(layout, text string) string {
	var log strings.Builder
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		log.WriteString(strings.TrimRight(fmt.Sprintf(layout, i, line), " ") + "\r\n")
	}
	return log.String()
}

func TestThePrefixOfALogIsNoPartOfAName(t *testing.T) {
	byThread := counts.Options{By: []string{"thread"}}
	for _, c := range []struct {
		text string
		opts counts.Options
		want string
	}{
		{text: "main;f 9\nmain 16\n", want: "function=f samples:9±3; function=main samples:16±4"},
		{text: oneStack + oneStack, want: "function=f object=/a cycles:6±4.24"},
		{text: oneSample + oneSample, opts: byThread, want: "thread=app-100 cycles:6±4.24"},
	} {
		for name, layout := range logLines {
			samples, _, err := readAll(strings.NewReader(logged(layout, c.text)), c.opts)
			got := describe(samples)
			if err != nil || got != c.want {
				t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
			}
		}
	}
}

func FuzzLogs(f *testing.F) {
	var cases []readCase
	for _, layout := range logLines {
		cases = append(cases, readCase{input: logged(layout, "main;f 9\n")}, readCase{input: logged(layout, oneStack)})
	}
	fuzzProfile(f, "", cases)
}

func TestOtherTextAmongFoldedStacksIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"main;f 9\nexit status 1\nretry number 2\n":     `line 2 is counted as the function "exit status"`,
		"Web Content 1\nWeb Content;f 9\nWeb Content 2": "",
		"main;f 9\nidle 1\nrun (a.py:3) 4\n":            "",
	} {
		_, reader, err := readAll(strings.NewReader(text), counts.Options{})
		warnings := strings.Join(testenv.Must(reader, err)(t).Warnings(), "\n")
		if !strings.Contains(warnings, want) || want == "" && warnings != "" {
			t.Errorf("%q: got %q, want %q", text, warnings, want)
		}
	}
}

func TestSavedCountsAreNotReadWithoutTheirHeader(t *testing.T) {
	const header = `# metricc counts 1 {"catalog":{"name":"generic"}}` + "\n"
	const stat = "1000;;cycles;5;100.00;;\n"
	for text, line := range map[string]int{
		"\n" + header + stat:                              2,
		"$ cat a.counts\n" + header + stat:                2,
		logged(logLines["GitHub Actions"], header+stat):   1,
		header + stat + header + stat:                     3,
		header + strings.Repeat(oneSample, 5000) + header: 5002,
	} {
		_, _, err := readAll(strings.NewReader(text), counts.Options{})
		want := fmt.Sprintf("f:%d: saved counts start in this line", line)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
}

func TestAPackedOrDamagedBinaryFileIsNamed(t *testing.T) {
	pack := func(text string) string {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		testenv.Must(writer.Write([]byte(text)))(t)
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
		return packed.String()
	}
	for text, want := range map[string]string{
		pack(pack("main;f 9\n")):                           "gzipped twice",
		"PK\x03\x04\x14\x00\x00\x00":                       "zip archive",
		"\xff\xfe\x1f\x00\xef\x00\x08\x00":                 "saved as text",
		"\xff\xfeP\x00E\x00R\x00F\x00I\x00L\x00E\x002\x00": "saved as text",
		strings.ToValidUTF8(pack("main;f 9\n"), "\ufffd"):  "saved as text",
	} {
		_, _, err := readAll(strings.NewReader(text), counts.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
