package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/metricc.git/internal/eventname"
)

// A PerfStat says what perf is to count.
type PerfStat struct {
	Args     []string      // -a if all CPUs are measured, and the -e arguments
	Interval time.Duration // 0 for one set of counts at the end
}

// A PerfError is perf refusing to count.
type PerfError struct {
	Output string // what it printed
}

func (e *PerfError) Error() string { return "perf could not count:\n" + e.Output }

// FindPerf fails with advice if there is no perf.
func FindPerf() error {
	if _, err := exec.LookPath("perf"); err != nil {
		return errors.New("perf is not installed, or not on PATH. Install the package linux-perf on Debian, " +
			"linux-tools-$(uname -r) on Ubuntu, or perf on Fedora, RHEL, SUSE and Arch; or use --tool cachegrind")
	}
	return nil
}

// Perf runs the program under perf stat, and writes the counts in the format of -x as they arrive.
func Perf(p *Program, stat PerfStat, counts io.Writer) (Exit, error) {
	args, clocks := stat.withoutClocks()
	words := slices.Concat([]string{"stat", "-x", ";", "--log-fd", "3"}, args) // raw names of events have commas
	if stat.Interval > 0 {
		words = append(words, "-I", strconv.FormatInt(stat.Interval.Milliseconds(), 10))
	}
	log, logEnd, err := os.Pipe()
	if err != nil {
		return Exit{}, err
	}
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(counts, log)
		copied <- errors.Join(err, log.Close())
	}()
	exit, err := p.underPerf(&perfProcess{words: words, output: logEnd, isAllCPUs: stat.isAllCPUs()})
	closeErr := logEnd.Close()
	copyErr := <-copied
	err = cmp.Or(copyErr, err, closeErr) // perf fails too if the counts cannot be written
	if err != nil {
		return exit, err
	}
	if stat.Interval > 0 { // the time stamps give each interval's length
		return exit, nil
	}
	return exit, writeClocks(counts, clocks, exit)
}

func (s PerfStat) isAllCPUs() bool { return slices.Contains(s.Args, "-a") }

// withoutClocks takes the clocks out of the arguments. perf knows them only for a program
// that it started, and perf 7.3 not even then, so they come from the program's exit instead.
func (s PerfStat) withoutClocks() (args, clocks []string) {
	for i, arg := range s.Args {
		if i == 0 || s.Args[i-1] != "-e" {
			continue
		}
		var kept []string
		for event := range strings.SplitSeq(arg, ",") {
			isWall := event == eventname.WallTime
			isCPU := event == eventname.UserTime || event == eventname.SystemTime
			switch {
			case isCPU && s.isAllCPUs():
				// It is dropped, because the program's CPU time would pass for that of the machine.
			case (isCPU || isWall) && !s.isAllCPUs():
				clocks = append(clocks, event)
			default:
				kept = append(kept, event)
			}
		}
		if kept != nil {
			args = append(args, "-e", strings.Join(kept, ","))
		}
	}
	if args == nil { // perf would count its default events
		args = []string{"-e", "task-clock"}
	}
	if s.isAllCPUs() {
		args = append(args, "-a")
	}
	return args, clocks
}

// writeClocks writes rows as perf would.
func writeClocks(counts io.Writer, clocks []string, exit Exit) error {
	for _, clock := range clocks {
		value := exit.Elapsed
		switch clock {
		case eventname.UserTime:
			value = exit.User
		case eventname.SystemTime:
			value = exit.System
		}
		_, err := fmt.Fprintf(counts, "%d;ns;%s;%d;100.00;;\n", value.Nanoseconds(), clock, exit.Elapsed.Nanoseconds())
		if err != nil {
			return err
		}
	}
	return nil
}
