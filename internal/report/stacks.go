package report

import (
	"errors"
	"fmt"
	"io"

	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/report/stackfile"
)

// The formats that have the call stacks of a profile, and no rows.
const (
	Folded Format = "folded"
	Pprof  Format = "pprof"
)

// StackFormats returns the names of the formats for call stacks. They are not among [Formats].
func StackFormats() []string { return []string{string(Folded), string(Pprof)} }

// hasStacks reports whether the format is one of [StackFormats].
func (f Format) hasStacks() bool { return f == Folded || f == Pprof }

// A stackSink is an [analysis.StackSink].
type stackSink struct {
	analysis.Sink // nil, since Begin refuses rows
	out           io.Writer
	opts          Options
}

// writeStacks fails before any work is done if the output cannot take the format.
func writeStacks(out io.Writer, opts Options, produce func(analysis.Sink) error) error {
	if opts.Format == Pprof && opts.isTerminal() {
		return errors.New("--format pprof is binary, so it is not written to a terminal; add -o profile.pb.gz")
	}
	return produce(&stackSink{out: out, opts: opts})
}

func (s *stackSink) Begin(*analysis.Header) error {
	return fmt.Errorf("--format %s is only for the stacks of a profile", s.opts.Format)
}

func (s *stackSink) StackFormat() (name string, takesSeveral bool) {
	return string(s.opts.Format), s.opts.Format == Pprof
}

func (s *stackSink) WriteStacks(stacks *analysis.Stacks) error {
	for _, caveat := range stacks.Caveats {
		s.opts.remark(caveat)
	}
	if s.opts.Format == Pprof {
		return stackfile.WritePprof(s.out, stacks)
	}
	return stackfile.WriteFolded(s.out, stacks, s.opts.remark)
}
