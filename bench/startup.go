package main

import (
	"fmt"
	"os"
	"slices"
)

// A smallJob is a run whose time is nearly all start-up.
type smallJob struct {
	name string
	args []string
}

// nameWith returns the name under which the job's time with one build is kept.
func (j smallJob) nameWith(build string) string { return j.name + build }

func smallJobs() []smallJob {
	jobs := []smallJob{
		{name: "version", args: []string{"version"}},
		{name: "perf stat, generic", args: []string{"eval", "../examples/perf-stat.txt"}},
		{name: "profile, kcachegrind", args: []string{"eval", "../examples/cycle-estimate.callgrind"}},
		{name: "CSV, ivybridge", args: []string{"eval", "-c", "ivybridge", "../examples/ivybridge.csv"}},
	}
	for _, name := range []string{"zen4", "neoverse-v2", "skylakex", "sapphirerapids"} {
		args := []string{"eval", "-c", name, "--counts", "cycles=2000,instructions=3000"}
		jobs = append(jobs, smallJob{name: "two counts, " + name, args: args})
	}
	return jobs
}

// startup times whole runs on small inputs. It compares them with a program
// that does nothing, and with an earlier build of metricc if one is given.
func (s *suite) startup() error {
	const (
		runsPerRound          = 40 // a run is short, so its time is noisy
		millisecondsPerSecond = 1e3
		emptyName             = "an empty Go program"
	)
	fmt.Printf("\nFrom start to answer, on one small input\n")
	empty, err := s.buildEmptyProgram()
	if err != nil {
		return err
	}
	builds, err := s.copyBuilds()
	if err != nil {
		return err
	}
	commands := []command{{name: emptyName, args: []string{empty}}}
	for _, job := range smallJobs() {
		for _, build := range builds {
			args := slices.Concat([]string{build}, job.args)
			commands = append(commands, command{name: job.nameWith(build), args: args})
		}
	}
	times, err := raceCommands(runsPerRound*s.rounds, commands)
	if err != nil {
		return err
	}
	baseline := millisecondsPerSecond * times[emptyName]
	fmt.Printf("  %-28s %5.1f ms\n", emptyName, baseline)
	for _, job := range smallJobs() {
		seconds := times[job.nameWith(builds[0])]
		total := millisecondsPerSecond * seconds
		fmt.Printf("  %-28s %5.1f ms  %+5.1f ms", job.name, total, total-baseline)
		if s.earlierBuild != "" {
			fmt.Printf("  %.2fx the earlier build", seconds/times[job.nameWith(builds[1])])
		}
		fmt.Println()
	}
	return nil
}

func (s *suite) buildEmptyProgram() (string, error) {
	if err := s.writeFile("empty.go", []byte("package main\n\nfunc main() {}\n")); err != nil {
		return "", err
	}
	return s.build("empty", "empty.go", s.dir)
}

// copyBuilds returns the paths of copies of metricc and of any earlier build. Both are copied, because
// Linux caches a file that the linker wrote in smaller pieces, and such a file can start a fifth more slowly.
func (s *suite) copyBuilds() ([]string, error) {
	originals := []string{s.metricc}
	if s.earlierBuild != "" {
		originals = append(originals, s.earlierBuild)
	}
	var copies []string
	for i, original := range originals {
		program, err := os.ReadFile(original)
		if err != nil {
			return nil, err
		}
		path := s.path(fmt.Sprint("metricc-", i))
		if err := os.WriteFile(path, program, 0o700); err != nil {
			return nil, err
		}
		copies = append(copies, path)
	}
	return copies, nil
}
