// Command bench times metricc and its peers in turn, checks that they compute
// the same values, and prints the ratios. Run it in its own folder:
//
//	go run . [-rows 1000000] [-only library,files,variants,startup,profile,sampled,growth,limits,diff]
//
// The workload is the catalog in workload/bench.toml, over synthetic counts from
// ./gen. Its formulas are translated into each peer's language, except for
// DuckDB, whose queries are in the workload folder. The parts are:
//
//	library   evaluation in memory, against expression interpreters, plain Go and C
//	files     CSV to CSV, against DuckDB and polars
//	variants  other inputs and outputs, against plain CSV to CSV
//	startup   small inputs, against an empty Go program and the build that -earlier names
//	profile   a Callgrind profile, against callgrind_annotate
//	sampled   pprof profiles and a perf.data, against go tool pprof and perf script
//	growth    each verb at a usual size, against ten times that size
//	limits    the largest inputs that are accepted; it takes minutes, and runs only if named
//	diff      the memory of diff at 100,000 rows and at its limit; it runs only if named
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
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	catalogPath = "workload/bench.toml"
	defaultRows = 1_000_000
)

// A suite is one run of the benchmarks.
type suite struct {
	rows, rounds, profileMB int
	dir                     string // for temporary files
	metricc                 string // the path of the built command
	limitWord               string // chooses among the limits
	earlierBuild            string // the path of a metricc to compare start-up with, or ""
	*workload
}

func main() {
	s := &suite{}
	flag.IntVar(&s.rows, "rows", defaultRows, "rows of the large CSV; the sizes in the part growth are in proportion")
	flag.IntVar(&s.rounds, "rounds", 5, "times that each case runs; the median counts")
	flag.IntVar(&s.profileMB, "profile-mb", 100, "size of the Callgrind profile")
	flag.StringVar(&s.limitWord, "limit", "", "try only the limits whose names have this word")
	flag.StringVar(&s.earlierBuild, "earlier", "", "path of an earlier build of metricc, for the part startup")
	only := flag.String("only", "library,files,variants,startup,profile,sampled,growth", "the parts to run")
	flag.Parse()
	if err := s.run(strings.Split(*only, ",")); err != nil {
		log.Fatal(err)
	}
}

func (s *suite) run(only []string) error {
	var err error
	s.dir, err = os.MkdirTemp("", "metricc-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(s.dir) //nolint:errcheck // it is temporary
	s.metricc, err = s.build("metricc", "example.com/metricc.git/cmd/metricc", "..")
	if err != nil {
		return err
	}
	s.workload, err = s.loadWorkload()
	if err != nil {
		return err
	}

	fmt.Printf("%s on %s/%s, %d CPUs; medians of %d rounds; synthetic counts\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), s.rounds)
	parts := map[string]func() error{
		"library":  s.library,
		"files":    s.files,
		"variants": s.variants,
		"startup":  s.startup,
		"profile":  s.profile,
		"diff":     s.diff,
		"sampled":  s.sampled,
		"growth":   s.growth,
		"limits":   s.limits,
	}
	for _, name := range only {
		part, ok := parts[name]
		if !ok {
			return fmt.Errorf("there is no part %q", name)
		}
		if err := part(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// path returns the path of a temporary file.
func (s *suite) path(name string) string { return filepath.Join(s.dir, name) }

func (s *suite) writeFile(name string, data []byte) error {
	return os.WriteFile(s.path(name), data, 0o600)
}

// build compiles a Go package or file from within dir, and returns the path of the executable.
func (s *suite) build(name, source, dir string) (string, error) {
	cmd := exec.Command("go", "build", "-o", s.path(name), source)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0") // as in a release archive
	return s.path(name), cmd.Run()
}
