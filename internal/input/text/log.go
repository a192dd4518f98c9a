package text

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// logPrefix matches what the usual logs put before each line. One log may be inside another.
var logPrefix = sync.OnceValue(func() *regexp.Regexp {
	const stamp = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)`
	prefixes := []string{
		`(?:[^\t]+\t[^\t]+\t)?\x{feff}?` + stamp + `(?: \d\d[OE])?`, // GitHub Actions and its gh, GitLab, docker
		`\[` + stamp + `\]`, // Jenkins, in the raw log
		`\d\d:\d\d:\d\d`,    // Jenkins, as it is shown
		`[\w.-]+ +\|`,       // docker compose
		`#\d+ \d+\.\d+`,     // docker build
		`\[pod/\S+\]`,       // kubectl logs --prefix
	}
	return regexp.MustCompile(`^(?:(?:` + strings.Join(prefixes, "|") + `)(?: |$))+`)
})

var colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`) })

const escape = "\x1b"

// WithoutColours returns a line without the codes that colour it on a terminal.
func WithoutColours(line string) string {
	if !strings.Contains(line, escape) {
		return line
	}
	return colour().ReplaceAllLiteralString(line, "")
}

// IsLog reports whether a text has colours, or most of its first lines have the prefix of a log.
func IsLog(head string) bool {
	const mostLines = 32
	lines := 0
	prefixed := 0
	for line := range Lines(head) {
		lines++
		if logPrefix().MatchString(line) {
			prefixed++
		}
		if lines == mostLines {
			break
		}
	}
	hasColours := strings.Contains(head, escape+"[")
	return hasColours || 2*prefixed > lines
}

// WithoutLog returns a line without its colours and the prefixes of logs. The line must have no line end.
func WithoutLog(line []byte) []byte {
	if bytes.Contains(line, []byte(escape)) {
		line = colour().ReplaceAllLiteral(line, nil)
	}
	prefix := logPrefix().Find(line)
	return line[len(prefix):]
}
