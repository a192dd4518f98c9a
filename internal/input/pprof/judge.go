// Package pprof reads the profiles of pprof, which Go and many other profilers write.
//
// The file is a protocol buffer, usually gzipped. It has no magic bytes, so it is
// recognised by the numbers and types of its first fields. github.com/google/pprof/profile
// decodes it, and each of its samples then goes into a [profile.StackSet].
package pprof

import (
	"encoding/binary"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
)

// The wire types that profile.proto uses.
const (
	wireVarint = 0
	wireBytes  = 2
)

// A tag has the wire type in its low bits, and the number of the field above them.
const (
	wireBits = 3
	wireMask = 1<<wireBits - 1
)

// The fields of the message Profile.
const (
	fieldSampleType  = 1
	fieldMapping     = 3
	fieldLocation    = 4
	fieldFunction    = 5
	fieldStringTable = 6
	fieldPeriodType  = 11
	fieldComment     = 13
	lastField        = 15
)

// firstNumberTag starts a message whose field 1 is a number. As a character it is a backspace, which no text has.
const firstNumberTag = 0x08

// Judge matches bytes that start with fields of a profile, if one of those could not be text.
func Judge(head format.Head, _ *record.Context) format.Match {
	if !head.Chosen && !startsProfile(head.Bytes) {
		return format.Match{}
	}
	return format.Match{Confidence: format.Grammar, Open: read, HasCalls: true}
}

func startsProfile(data []byte) bool {
	for len(data) > 0 {
		field := int(data[0] >> wireBits)
		wire := int(data[0] & wireMask)
		value, size := binary.Uvarint(data[1:])
		if size <= 0 || !hasWireType(field, wire) {
			return false
		}
		data = data[1+size:]
		if wire == wireVarint {
			continue
		}
		length := min(value, uint64(len(data)))
		if isDistinctive(field, data[:length]) {
			return true
		}
		data = data[length:]
	}
	return false
}

func hasWireType(field, wire int) bool {
	switch {
	case field < fieldSampleType || field > lastField:
		return false
	case field == fieldComment: // it may be packed
		return wire == wireVarint || wire == wireBytes
	case field <= fieldStringTable || field == fieldPeriodType:
		return wire == wireBytes
	}
	return wire == wireVarint
}

// isDistinctive reports whether the start of a field's content shows a profile. Writers
// put the types of the samples first, or else what the samples refer to.
func isDistinctive(field int, start []byte) bool {
	switch field {
	case fieldSampleType, fieldPeriodType, fieldMapping, fieldLocation, fieldFunction:
		return len(start) > 0 && start[0] == firstNumberTag
	}
	return false
}
