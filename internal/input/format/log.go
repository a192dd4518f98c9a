package format

import (
	"strings"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

// InLogs returns a judge of the same format that also sees through colours and the prefixes of a log.
// It is for a format whose lines start with free text, where a prefix would pass for part of a name.
func InLogs(judge Judge) Judge {
	return func(head Head, ctx *record.Context) Match {
		// The first cell of a table can look like a prefix, so leave the text alone once another format is sure of it.
		if head.ToBeat > Likely || !text.IsLog(head.Text) {
			return judge(head, ctx)
		}
		head.Text = withoutLog(head.Text)
		match := judge(head, ctx)
		open := match.Open
		match.Open = func(input *text.Reader, ctx *record.Context) (*record.Source, error) {
			earlier := input.Filter // saved counts have one
			input.Filter = func(line []byte) ([]byte, error) {
				line = text.WithoutLog(line)
				if earlier == nil {
					return line, nil
				}
				return earlier(line)
			}
			return open(input, ctx)
		}
		return match
	}
}

func withoutLog(head string) string {
	var plain strings.Builder
	for line := range strings.Lines(head) {
		content := strings.TrimRight(line, "\r\n")
		plain.Write(text.WithoutLog([]byte(content)))
		plain.WriteString(line[len(content):])
	}
	return plain.String()
}
