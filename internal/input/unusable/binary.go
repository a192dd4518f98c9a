package unusable

import (
	"bytes"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
)

// A container is a kind of file that holds an input in a packed or a damaged form.
type container struct {
	starts  []string // the file starts with one of these
	message string
}

var containers = []container{
	{
		starts:  []string{"\x1f\x8b"}, // one layer has been unpacked already
		message: "this is gzipped twice, as after gzip on a pprof profile; unpack it once with gunzip",
	},
	{
		starts:  []string{"PK\x03\x04"},
		message: "this is a zip archive, or a workbook; unpack the archive, or save the sheet as CSV",
	},
	{
		starts: []string{
			"\xff\xfe\x1f\x00",    // gzip, in UTF-16
			"\ufeff\x1f",          // gzip, after UTF-8's byte order mark
			"\x1f\ufffd", "\x1f?", // gzip, with its second byte replaced
			"\xff\xfeP\x00E\x00R\x00F\x00I\x00L\x00E\x002\x00", // perf.data, in UTF-16
			"\ufeffPERFILE2", // perf.data, after UTF-8's byte order mark
		},
		message: "this is a binary file that was saved as text, as by PowerShell's >, which has damaged it; " +
			"have the program write the file itself, as with curl -o",
	},
}

// JudgeBytes matches a binary file that cannot be read as it is, and refuses it.
func JudgeBytes(head format.Head, _ *record.Context) format.Match {
	for _, c := range containers {
		for _, start := range c.starts {
			if bytes.HasPrefix(head.Bytes, []byte(start)) {
				return refuse(format.Certain, c.message)
			}
		}
	}
	return format.Match{}
}
