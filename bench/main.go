// Command bench times metricc and its peers in turn, checks that they compute
// the same values, and prints the ratios. Run it in its own folder:
//
//	go run . [-rows 1000000] [-only library,files,variants,startup,profile]
//
// A peer that is not on PATH is skipped. To get DuckDB and polars:
//
//	micromamba create -y -p peers -c conda-forge duckdb-cli polars
//	export PATH=$PWD/peers/bin:$PATH
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const catalogPath = "workload/bench.toml"

// A session is one run of the benchmarks.
type session struct {
	rows, rounds, profileMB int
	dir                     string
	metricc                 string
	*workload
}

func main() {
	s := &session{}
	flag.IntVar(&s.rows, "rows", 1_000_000, "rows of the large CSV")
	flag.IntVar(&s.rounds, "rounds", 5, "times that each case runs; the median counts")
	flag.IntVar(&s.profileMB, "profile-mb", 100, "size of the Callgrind profile")
	only := flag.String("only", "library,files,variants,startup,profile", "the parts to run")
	flag.Parse()
	if err := s.run(strings.Split(*only, ",")); err != nil {
		log.Fatal(err)
	}
}

func (s *session) run(only []string) (err error) {
	if s.dir, err = os.MkdirTemp("", "metricc-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(s.dir) //nolint:errcheck // it is temporary
	if s.metricc, err = s.build("metricc", "example.com/metricc.git/cmd/metricc", ".."); err != nil {
		return err
	}
	if s.workload, err = s.loadWorkload(); err != nil {
		return err
	}
	fmt.Printf("%s on %s/%s, %d CPUs; medians of %d rounds; synthetic counts\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), s.rounds)
	parts := map[string]func() error{"library": s.library, "files": s.files, "variants": s.variants, "startup": s.startup, "profile": s.profile}
	for _, name := range only {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		}
		if err := parts[name](); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (s *session) path(name string) string { return filepath.Join(s.dir, name) }

func (s *session) build(name, source, dir string) (string, error) {
	cmd := exec.Command("go", "build", "-o", s.path(name), source)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0") // as in a release archive
	return s.path(name), cmd.Run()
}

// A contender is one way to do a job. measure returns the time that it took, in any unit.
type contender struct {
	name    string
	measure func() (float64, error)
}

// race runs the contenders in turn, round after round, so that a busy moment hits all alike.
func race(rounds int, contenders []contender) (map[string]float64, error) {
	times := map[string][]float64{}
	for range rounds {
		for _, c := range contenders {
			t, err := c.measure()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			times[c.name] = append(times[c.name], t)
		}
	}
	medians := map[string]float64{}
	for name, list := range times {
		slices.Sort(list)
		medians[name] = list[len(list)/2]
	}
	return medians, nil
}

func has(program string, args ...string) bool {
	if exec.Command(program, args...).Run() == nil {
		return true
	}
	fmt.Printf("  skipped: %s %s does not run\n", program, strings.Join(args, " "))
	return false
}

// agree compares a peer's values with ours. Peers differ in what they give where we give no value.
func agree(ours, theirs []float64) error {
	if len(ours) != len(theirs) {
		return fmt.Errorf("it gave %d values, and metricc %d", len(theirs), len(ours))
	}
	compared := 0
	for i, v := range ours {
		if math.IsNaN(v) {
			continue
		}
		if compared++; !(math.Abs(v-theirs[i]) <= 1e-9*max(1, math.Abs(v))) {
			return fmt.Errorf("value %d is %v, and metricc's is %v", i, theirs[i], v)
		}
	}
	if compared < len(ours)*9/10 {
		return fmt.Errorf("only %d of %d values could be compared", compared, len(ours))
	}
	return nil
}
