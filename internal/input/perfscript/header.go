package perfscript

import (
	"bytes"
	"strconv"
)

const (
	// maxComm is the length of the longest name that Linux gives a thread.
	maxComm = 15
	// periodWidth is how many columns perf gives a period. It gives a thread's ID 5 or 7.
	periodWidth = 10
	// maxTIDDigits is the length of the largest ID that Linux gives a thread.
	maxTIDDigits = 7
)

// A header is the fields of a sample up to its event. Those that it lacks are empty.
type header struct {
	comm, tid, event []byte
	period           uint64
	hasPeriod        bool
	// isDistinctive says that the line has more than a word and a colon to show that it is a sample.
	isDistinctive bool
}

// cutHeader finds the event, which is a word that ends in a colon, and returns the text after it. The header is not
// distinctive if there is none. A thread's name may have such a word too, so a word that
// is early enough in the line to be part of the name gives way to a later one.
func cutHeader(text []byte) (h header, rest []byte) {
	indent := len(text) - len(bytes.TrimLeft(text, " "))
	for end := indent; end < len(text); end++ {
		if text[end] != ':' || end+1 < len(text) && text[end+1] != ' ' {
			continue
		}
		start := bytes.LastIndexByte(text[:end], ' ') + 1
		if start == end || isTime(text[start:end+1]) {
			continue
		}
		candidate := parseFields(text[:start])
		candidate.event = text[start:end]
		frame, _ := cutAddress(text[end+1:])
		if candidate.isDistinctive || frame.isPadded {
			h = candidate
			h.isDistinctive = true
			rest = text[end+1:]
		}
		if end-indent > maxComm {
			break
		}
	}
	return h, rest
}

// parseFields reads what comes before the event. It goes from the right, since only the thread's name is free text.
func parseFields(text []byte) header {
	var h header
	before, word := cutLastWord(text)
	if isDigits(word) && isPeriod(before, word) {
		var err error
		h.period, err = strconv.ParseUint(string(word), 10, 64)
		h.hasPeriod = err == nil
		text = before
		before, word = cutLastWord(text)
	}
	hasTime := isTime(word)
	if hasTime {
		text = before
		before, word = cutLastWord(text)
	}
	if isCPU(word) {
		text = before
		before, word = cutLastWord(text)
	}
	tid := word[bytes.IndexByte(word, '/')+1:]
	if isDigits(tid) || string(tid) == "-1" { // a thread that has just ended has that ID
		h.tid = tid
		text = before
	}
	h.comm = bytes.TrimSpace(text)
	h.isDistinctive = h.hasPeriod || hasTime || h.tid != nil
	return h
}

// isPeriod tells whether the number before the event is a period or the ID of a thread.
// If no other field shows which, the width of its column does.
func isPeriod(before, number []byte) bool {
	_, previous := cutLastWord(before)
	pid, tid, _ := bytes.Cut(previous, []byte("/"))
	if isTime(previous) || isCPU(previous) || isDigits(pid) && isDigits(tid) {
		return true
	}
	padding := len(before) - len(bytes.TrimRight(before, " "))
	if len(previous) > 0 {
		padding-- // the space that ends the previous field
	}
	return len(number) > maxTIDDigits || padding+len(number) >= periodWidth
}

// cutLastWord leaves the spaces before the word at the end of before.
func cutLastWord(text []byte) (before, word []byte) {
	text = bytes.TrimRight(text, " ")
	start := bytes.LastIndexByte(text, ' ') + 1
	return text[:start], text[start:]
}

// isTime reports whether a word is like "412.842808:".
func isTime(word []byte) bool {
	seconds, hasColon := bytes.CutSuffix(word, []byte(":"))
	whole, fraction, _ := bytes.Cut(seconds, []byte("."))
	return hasColon && isDigits(whole) && isDigits(fraction)
}

// isCPU reports whether a word is like "[003]".
func isCPU(word []byte) bool {
	return len(word) > 2 && word[0] == '[' && word[len(word)-1] == ']' &&
		isDigits(bytes.TrimPrefix(word[1:len(word)-1], []byte("-")))
}

func isDigits(word []byte) bool {
	for _, c := range word {
		if c-'0' > 9 {
			return false
		}
	}
	return len(word) > 0
}
