package perfscript

import (
	"bytes"
	"strconv"
)

// A lineKind is what a line of the text is.
type lineKind int

const (
	otherLine   lineKind = iota
	blankLine            // ends a stack
	commentLine          // of the header
	recordLine           // shows a record that is no sample, such as PERF_RECORD_LOST
	warningLine          // is from perf's standard error
	sampleLine           // starts a sample
	frameLine
	sourceLine // has the FILE:LINE of the frame before it
)

// A line has the parts that its kind has. They are slices of its text.
type line struct {
	kind   lineKind
	header header
	frame  rawFrame
	source source
}

const (
	recordMark  = "PERF_RECORD_"
	inlinedMark = " (inlined)"
)

// warnings are the starts of what perf script writes to standard error, which 2>&1 puts among the samples.
var warnings = []string{
	"Warning:", "Processed ", "Check IO/CPU overload", "Failed to open ", "no symbols found ", "addr2line", "BFD: ",
}

// classify takes a line apart.
func classify(text []byte) line {
	text = bytes.TrimRight(text, " \t")
	if len(text) == 0 {
		return line{kind: blankLine}
	}
	if frame, ok := cutStackFrame(text); ok {
		return line{kind: frameLine, frame: frame}
	}
	if bytes.Contains(text, []byte(recordMark)) {
		return line{kind: recordLine}
	}
	h, rest := cutHeader(text)
	if text[0] == '#' && (len(text) == 1 || text[1] == ' ' || !h.isDistinctive) {
		return line{kind: commentLine}
	}
	if h.isDistinctive {
		frame, _ := cutAddress(rest) // a tracepoint has its own text there
		return line{kind: sampleLine, header: h, frame: frame}
	}
	frame, isFrame := cutAddress(text)
	place, isSource := parseSource(bytes.TrimSpace(text))
	isIndented := text[0] == ' ' || text[0] == '\t'
	switch {
	case isFrame && isIndented:
		return line{kind: frameLine, frame: frame}
	case isSource && isIndented:
		return line{kind: sourceLine, source: place}
	case isWarning(text):
		return line{kind: warningLine}
	}
	return line{}
}

func isWarning(text []byte) bool {
	for _, start := range warnings {
		if bytes.HasPrefix(text, []byte(start)) {
			return true
		}
	}
	return false
}

// A rawFrame is a frame whose symbol and object have not been taken apart.
type rawFrame struct {
	address  []byte
	text     []byte // nil if there is no frame
	isPadded bool   // its address ends in the column where perf ends it, or later
}

// addressWidth is how many columns perf gives an address.
const addressWidth = 16

// cutStackFrame reads a line that starts with a tab and an address, as only the frame of a stack does.
func cutStackFrame(text []byte) (rawFrame, bool) {
	if len(text) == 0 || text[0] != '\t' {
		return rawFrame{}, false
	}
	return cutAddress(text)
}

// cutAddress reads a frame, with the space or the tab before it.
func cutAddress(padded []byte) (rawFrame, bool) {
	start := 0
	for start < len(padded) && (padded[start] == ' ' || padded[start] == '\t') {
		start++
	}
	text := padded[start:]
	end := 0
	for end < len(text) && isHex(text[end]) {
		end++
	}
	isWholeWord := end == len(text) || text[end] == ' '
	if end == 0 || end > addressWidth || !isWholeWord {
		return rawFrame{}, false
	}
	frame := rawFrame{address: text[:end], text: text[min(end+1, len(text)):], isPadded: start+end > addressWidth}
	return frame, true
}

func isHex(c byte) bool { return c-'0' <= 9 || c-'a' <= 'f'-'a' }

// A source is the place of a frame in the source code. file is empty if perf does not know it.
type source struct {
	file      []byte
	line      int64
	isInlined bool
}

// parseSource reads FILE:LINE, or the OBJECT[ADDRESS] or SYMBOL+OFFSET that stands in for it.
func parseSource(text []byte) (s source, ok bool) {
	text, s.isInlined = bytes.CutSuffix(text, []byte(inlinedMark))
	colon := bytes.LastIndexByte(text, ':')
	const lineBits = 31 // a line number is an int of C
	number, err := strconv.ParseUint(string(text[colon+1:]), 10, lineBits)
	if colon < 0 || err != nil {
		return s, standsInForSource(text)
	}
	if string(text[:colon]) != "??" {
		s.file = text[:colon]
		s.line = int64(number)
	}
	return s, true
}

// standsInForSource reports whether text is like OBJECT[ADDRESS] or SYMBOL+OFFSET.
func standsInForSource(text []byte) bool {
	plus := bytes.LastIndexByte(text, '+')
	hasOffset := plus >= 0 && isDigits(text[plus+1:])
	return hasOffset || bytes.HasSuffix(text, []byte("]"))
}

// splitSymbol takes the text of a frame apart. A symbol may hold spaces and
// parentheses, and so may an object, so the object is taken from the right.
// offset is the hexadecimal digits of the field symoff, or nil.
func splitSymbol(text []byte) (symbol, offset, object []byte) {
	symbol = text
	open := lastGroup(text)
	if open == 0 || open > 0 && text[open-1] == ' ' {
		symbol = bytes.TrimSpace(text[:open])
		object = text[open+1 : len(text)-1]
	}
	plus := bytes.LastIndex(symbol, []byte("+0x"))
	if plus > 0 && len(bytes.TrimLeft(symbol[plus+len("+0x"):], "0123456789abcdef")) == 0 {
		offset = symbol[plus+len("+0x"):]
		symbol = symbol[:plus]
	}
	return bytes.TrimSpace(symbol), offset, object
}

// lastGroup returns the index of the parenthesis that the last byte closes, or -1.
func lastGroup(text []byte) int {
	if !bytes.HasSuffix(text, []byte(")")) {
		return -1
	}
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

// hasOtherFields reports whether what was taken for a symbol has further fields
// in it: an address as the field addr gives it, or an object with text after it.
func hasOtherFields(symbol, object []byte) bool {
	// perf pads an address with spaces, unless it is one of the kernel's, which fill the column.
	hasAddress := bytes.Contains(symbol, []byte("    ")) || bytes.Contains(symbol, []byte("ffffffff"))
	hasObject := bytes.Contains(symbol, []byte(" (/")) || bytes.Contains(symbol, []byte(" (["))
	return hasAddress || hasObject && object == nil
}
