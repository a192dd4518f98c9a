package suite

import (
	"regexp"
	"sync"

	"example.com/metricc.git/internal/input/text"
)

// A Prefix is what a CI log or a container puts before each line, such as a time stamp. The zero value is none.
type Prefix struct{ pattern *regexp.Regexp }

// PrefixGroup starts a regular expression. It captures what a log may have put in
// front of a line: nothing, or any text that ends in white space or one of | ] > :
const PrefixGroup = `^(|.*?[\s|\]>:])`

var digits = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` *[0-9]+`) })

// PrefixLike returns the prefix that is like the example, apart from its numbers and their padding.
func PrefixLike(example string) Prefix {
	const longest = 300
	if example == "" || len(example) > longest {
		return Prefix{}
	}
	shape := digits().ReplaceAllLiteralString(regexp.QuoteMeta(example), ` *[0-9]+`)
	pattern, err := regexp.Compile("^" + shape)
	if err != nil { // the example is not UTF-8
		return Prefix{}
	}
	return Prefix{pattern: pattern}
}

// Strip returns a line without its colours, and without the prefix if it has that.
func (p Prefix) Strip(line string) string {
	line = text.WithoutColours(line)
	if p.pattern == nil {
		return line
	}
	return line[len(p.pattern.FindString(line)):]
}
