package counts

import (
	"cmp"
	"slices"

	"example.com/metricc.git/internal/input/format"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/saved"
)

// These let the packages of this module pass what is no part of the public API.
type (
	factsHandle   = record.Handle
	purposeHandle = record.PurposeHandle //nolint:unused // Options embeds it
)

// gatherFacts makes what the format and the line of saved counts say about the input reachable.
func (r *Reader) gatherFacts() {
	facts := r.source.Facts
	facts.Setup = slices.Concat(facts.Setup, r.savedSetup)
	facts.UserNamed = r.source.UserNamed
	r.factsHandle = record.NewHandle(facts)
}

func (r *Reader) isOfSuite() bool { return r.source.Facts.Suite != nil }

// setupOf returns the CPU that perf's saved counts were taken on. It returns nil for
// Valgrind's counts, which depend on the simulated caches and not on the CPU.
func setupOf(header *saved.Header) []record.Setting {
	cpu := cmp.Or(header.CPU, header.ModelName)
	if header.Tool != format.Perf || cpu == "" {
		return nil
	}
	return []record.Setting{record.CPU(cpu)}
}
