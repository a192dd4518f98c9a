package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/text"
)

const maxJSON = 256 << 20

// A Dialect is the JSON of one tool.
type Dialect struct {
	Tool string // its name, for messages
	// Keys are those that every such file has near its start.
	Keys []string
	// Start matches the start of a document.
	Start func() *regexp.Regexp
}

// Match is a judge's answer for JSON that open reads. JSON among other text may be
// the output of a program that perf measured, so such a match gives way to the counts.
func (d *Dialect) Match(head format.Head, open format.Opener) format.Match {
	if head.Chosen {
		return format.Match{Confidence: format.Certain, Open: open}
	}
	for _, key := range d.Keys {
		if !strings.Contains(head.Text, `"`+key+`"`) {
			return format.Match{}
		}
	}
	cleaned := d.clean(head.Text)
	start, found := d.findStart(cleaned)
	switch {
	case !found:
		return format.Match{}
	case hasOnlyDocument(cleaned, start):
		return format.Match{Confidence: format.Certain, Open: open, Tentative: true}
	}
	return format.Match{Confidence: format.Likely, Open: open, Tentative: true}
}

// findStart returns the offset of the first document in data.
func (d *Dialect) findStart(data []byte) (offset int, found bool) {
	span := d.Start().FindIndex(data)
	if span == nil {
		return 0, false
	}
	return span[0], true
}

// hasOnlyDocument reports whether the head of an input has nothing but the document that starts at an offset.
func hasOnlyDocument(head []byte, start int) bool {
	var document json.RawMessage
	err := json.NewDecoder(bytes.NewReader(head[start:])).Decode(&document)
	if errors.Is(err, io.ErrUnexpectedEOF) { // it goes on past the head, so only text before it counts
		return len(bytes.TrimSpace(head[:start])) == 0
	}
	return err == nil && len(bytes.TrimSpace(head)) == len(document)
}

// notFinite matches a value that C++ prints and JSON lacks, at the end of a member.
var notFinite = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\\]":\s*)-?(?:NaN|nan|Infinity|inf)(\s*(?:[,}]|$))`)
})

// mayHaveNotFinite is a quick test that spares most lines the regular expression.
func mayHaveNotFinite(line string) bool {
	const partOfInfinity = "nf" // of both Infinity and inf
	return strings.Contains(line, "NaN") || strings.Contains(line, "nan") || strings.Contains(line, partOfInfinity)
}

// clean returns the text without the prefixes of a log, and with null for each number that is not finite.
// Every line keeps its number.
func (d *Dialect) clean(input string) []byte {
	prefix := d.prefixIn(input)
	cleaned := make([]byte, 0, len(input))
	for line := range strings.Lines(input) {
		line = prefix.Strip(line)
		if mayHaveNotFinite(line) {
			line = notFinite().ReplaceAllString(line, "${1}null$2")
		}
		cleaned = append(cleaned, line...)
	}
	return cleaned
}

// prefixIn returns what stands before the first of the keys in its line, unless that is JSON.
func (d *Dialect) prefixIn(input string) Prefix {
	keyStart := strings.Index(input, `"`+d.Keys[0]+`"`)
	if keyStart < 0 {
		return Prefix{}
	}
	lineStart := strings.LastIndexByte(input[:keyStart], '\n') + 1
	uncoloured := Prefix{}.Strip(input[lineStart:keyStart])
	before := strings.TrimRight(uncoloured, " \t")
	isJSON := strings.HasSuffix(before, "{") || strings.HasSuffix(before, ",")
	if isJSON {
		return Prefix{}
	}
	return PrefixLike(before)
}

// Each reads all of the input, and has visit walk each document in it. There are several if runs were appended.
func (d *Dialect) Each(input *text.Reader, visit func(*Document) error) error {
	var raw strings.Builder
	if _, err := io.Copy(&raw, io.LimitReader(input, maxJSON+1)); err != nil {
		return err
	}
	if raw.Len() > maxJSON {
		return failure.Errorf(failure.ErrLimit, "%s's JSON is larger than the limit of %d MiB", d.Tool, maxJSON>>20)
	}
	doc := &Document{tool: d.Tool, data: d.clean(raw.String()), firstLine: input.Line + 1}
	for {
		gap, found := d.findStart(doc.data[doc.start:])
		if !found {
			break
		}
		doc.start += gap
		doc.decoder = json.NewDecoder(bytes.NewReader(doc.data[doc.start:]))
		if err := visit(doc); err != nil {
			return doc.locate(err)
		}
		doc.start += int(doc.decoder.InputOffset())
	}
	if doc.decoder == nil {
		return failure.Errorf(failure.ErrFormat, "found no JSON of %s", d.Tool)
	}
	return nil
}

// A Document is one JSON value, which is walked from its start to its end.
type Document struct {
	tool      string
	data      []byte // all of the input
	firstLine int    // of data
	start     int    // of the document in data
	decoder   *json.Decoder
}

// Members calls visit for each key of the object that comes next. visit must consume the key's value.
func (d *Document) Members(visit func(key string) error) error {
	return d.within('{', func() error {
		token, err := d.decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows nothing else here
		return visit(key)
	})
}

// Elements calls visit for each element of the array that comes next. visit must consume the element.
func (d *Document) Elements(visit func() error) error { return d.within('[', visit) }

func (d *Document) within(opener json.Delim, visit func() error) error {
	token, err := d.decoder.Token()
	if err != nil {
		return err
	}
	if token != opener {
		return fmt.Errorf("%s writes %s here, and this is %s", d.tool, opener, record.Excerpt(fmt.Sprint(token)))
	}
	for d.decoder.More() {
		if err := visit(); err != nil {
			return err
		}
	}
	_, err = d.decoder.Token()
	return err
}

// Decode consumes the next value, as [json.Decoder.Decode] does.
func Decode[T any](d *Document, into *T) error { return d.decoder.Decode(into) }

// Skip consumes the next value.
func (d *Document) Skip() error { return Decode(d, &json.RawMessage{}) }

// locate gives a fault its line. For a fault in what a value says, that is the line in which the value ends.
func (d *Document) locate(fault error) error {
	offset := d.start + int(d.decoder.InputOffset())
	// After tokens, the decoder's own errors have no usable offsets, so the document is checked anew.
	err := json.NewDecoder(bytes.NewReader(d.data[d.start:])).Decode(&json.RawMessage{})
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return record.Errorf(d.lineAt(d.start+int(syntax.Offset)-1), "not valid JSON: %v", syntax)
	}
	if err != nil {
		return record.Errorf(d.lineAt(len(d.data)-1), "not valid JSON: %s's output is cut off", d.tool)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](fault); ok {
		return record.Errorf(d.lineAt(offset), "%s is a JSON %s, which is not what %s writes there",
			strings.TrimSpace("the value "+mismatch.Field), mismatch.Value, d.tool)
	}
	return record.Errorf(d.lineAt(offset), "%w", fault)
}

func (d *Document) lineAt(offset int) int {
	return d.firstLine - 1 + text.LineAt(d.data, offset)
}

// A Number is a JSON number that may also be null, or a string such as "NaN" or "+INF". Those give NaN.
type Number float64

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Number) UnmarshalJSON(data []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	switch {
	case string(data) == "null" || math.IsInf(value, 0):
		value = math.NaN()
	case err != nil:
		return fmt.Errorf("%s is not a number", record.Excerpt(data))
	}
	*n = Number(value)
	return nil
}
