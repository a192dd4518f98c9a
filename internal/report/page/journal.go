package page

import (
	"slices"
	"sync"

	"example.com/metricc.git/internal/phrase"
)

// maxRemarks bounds the remarks that a page repeats.
const maxRemarks = 1000

// A Journal is what a job was asked to do, and what it wrote to standard error. It is safe for concurrent use.
type Journal struct {
	Flags []string // each with its value, as in "--by cpu"

	mutex   sync.Mutex
	remarks []string
	leftOut int
}

// Remark adds one message.
func (j *Journal) Remark(text string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if len(j.remarks) == maxRemarks {
		j.leftOut++
		return
	}
	j.remarks = append(j.remarks, phrase.PrintableLines(text))
}

// Remarks returns the messages so far.
func (j *Journal) Remarks() []string {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	remarks := slices.Clone(j.remarks)
	if j.leftOut > 0 {
		remarks = append(remarks, phrase.Count(j.leftOut, "more message")+" went only to standard error")
	}
	return remarks
}
