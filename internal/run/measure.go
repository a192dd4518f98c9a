package run

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"example.com/metricc.git/internal/host"
	"example.com/metricc.git/internal/launch"
	"example.com/metricc.git/internal/note"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/saved"
)

// cachegrindOptions are the options for events that Cachegrind has. Callgrind has them all.
var cachegrindOptions = []string{"--cache-sim=yes", "--branch-sim=yes"}

// measure runs the program once, and writes the tool's output to counts.
func (r *runner) measure(s *step, counts io.Writer) error {
	r.rewindInput()
	r.runs++
	var err error
	if r.Tool == Perf {
		r.exit, err = r.underPerf(s, counts)
	} else {
		r.exit, err = r.underValgrind(s, counts)
	}
	r.interrupted = r.exit.Interrupted
	return err
}

// measureOrDrop makes one of several runs. If a run after the first does not end well, its counts are removed.
func (r *runner) measureOrDrop(s *step, counts *bytes.Buffer) error {
	before := counts.Len()
	err := r.measure(s, counts)
	if err == nil && r.runs > 1 && r.whyUnfinished() != "" {
		counts.Truncate(before)
		r.droppedLast = true
		r.remark(fmt.Sprintf("run %d did not finish, so it is left out", r.runs))
	}
	return err
}

// whyUnfinished says what happened to the last run, or returns "" if it ended well.
func (r *runner) whyUnfinished() string {
	switch {
	case r.exit.Interrupted:
		return r.Program.Args[0] + " was interrupted"
	case r.exit.Failure != "":
		return fmt.Sprintf("%s failed (%s)", r.Program.Args[0], r.exit.Failure)
	}
	return ""
}

// notes returns the lines that put what is wrong with the measurement on each of its values.
func (r *runner) notes() []byte {
	var lines []byte
	add := func(code, message string) { lines = append(lines, saved.Note{Code: code, Message: message}.Line()...) }
	why := r.whyUnfinished()
	if why != "" && !r.droppedLast {
		add(note.Partial, "partial: "+why+", so the counts may be of only a part of its work")
	}
	if r.exit.LeftOthers {
		add(note.Partial, "partial: the program started other processes, which the profile lacks; "+
			"run the one that does the work directly")
	}
	if r.Tool == Perf && !r.AllCPUs && r.Program.ChangesUser() {
		add(note.Partial, "partial: the program is setuid or setgid, and the kernel stops counting "+
			"when it starts; use --all-cpus")
	}
	if r.host != nil && r.host.Contradicts(r.catalog) {
		add(note.Approximate, fmt.Sprintf("catalog %s is not for the processor that was measured, %s, "+
			"so its events may have counted something else", r.catalog.Name(), r.host.CPU))
	}
	return lines
}

// rewindInput gives each run the same standard input, if that is a file.
func (r *runner) rewindInput() {
	file, ok := r.Program.Stdin.(io.Seeker)
	if !ok {
		return
	}
	if r.runs == 0 {
		r.stdinAt, _ = file.Seek(0, io.SeekCurrent) // it fails for a pipe or a terminal, as the next call does
		return
	}
	_, err := file.Seek(r.stdinAt, io.SeekStart)
	if err != nil && r.runs == 1 && isPipe(r.Program.Stdin) {
		r.remark("standard input is a pipe, so what the first run read from it is gone for the others; " +
			"if the program reads it, redirect it from a file")
	}
}

func isPipe(stdin io.Reader) bool {
	file, ok := stdin.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

func (r *runner) underPerf(s *step, counts io.Writer) (launch.Exit, error) {
	// This is how perf itself starts each run of a file, and so how the reader tells the runs apart.
	if _, err := fmt.Fprintf(counts, "# started on %s\n\n", time.Now().Format(time.ANSIC)); err != nil {
		return launch.Exit{}, err
	}
	exit, err := launch.Perf(&r.Program, launch.PerfStat{Args: s.Args, Interval: r.Interval}, counts)
	return exit, r.withPerfRemedy(err)
}

func (r *runner) withPerfRemedy(err error) error {
	if _, ok := errors.AsType[*launch.PerfError](err); ok {
		return fmt.Errorf("%w\n%s", err, r.perfRemedy())
	}
	return err
}

func (r *runner) perfRemedy() string {
	if remedy := r.host.HowToAllow(host.ParanoidForTask); remedy != "" {
		return "If it lacks permission: " + remedy + ". --tool cachegrind needs none."
	}
	return "If it lacks permission: a container needs --cap-add PERFMON. --tool cachegrind needs none."
}

func (r *runner) underValgrind(s *step, counts io.Writer) (launch.Exit, error) {
	options := slices.Clone(s.Args)
	if r.Tool == Cachegrind {
		options = slices.DeleteFunc(options, func(option string) bool {
			return !slices.Contains(cachegrindOptions, option)
		})
	}
	return launch.Valgrind(&r.Program, launch.ValgrindRun{Tool: r.Tool, Options: options}, counts)
}

func (r *runner) commandLine() string { return phrase.ShellLine(r.Program.Args) }
