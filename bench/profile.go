package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	profileFunctions = 5000
	linesPerBlock    = 40
	bytesPerMB       = 1e6
)

const profileHeader = `# callgrind format
version: 1
creator: synthetic
positions: line
events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw

`

// writeProfile writes a synthetic Callgrind profile, and returns its total of Ir.
// It names all functions first. Each later block has the costs of some lines of a random function, and one call.
func writeProfile(path string, megabytes int) (int, error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	out := bufio.NewWriter(file)
	size := 0
	write := func(format string, args ...any) {
		n, _ := fmt.Fprintf(out, format, args...) // Flush reports an error
		size += n
	}

	write(profileHeader)
	for id := 1; id <= profileFunctions; id++ {
		write("fl=(%d) src/file%[1]d.c\nfn=(%[1]d) function_%[1]d\n1 0\n", id)
	}
	random := rand.New(rand.NewPCG(1, 2))
	total := 0
	for size < megabytes*bytesPerMB {
		id := 1 + random.IntN(profileFunctions)
		write("\nfl=(%d)\nfn=(%[1]d)\n10 0\n", id)
		for range linesPerBlock {
			ir := random.IntN(100_000)
			total += ir
			lineStep := random.IntN(4)
			write("+%d %d %d %d %d %d 0 0 %d\n", lineStep, ir, ir/3, ir/7, ir/1000, ir/100, ir/5000)
		}
		// Each function has only four callees, so the call graph does not grow with the file.
		callee := 1 + (id*7+random.IntN(4))%profileFunctions
		write("cfi=(%d)\ncfn=(%[1]d)\ncalls=1 10\n* 1000 300 100\n", callee)
	}
	writeErr := out.Flush()
	return total, errors.Join(writeErr, file.Close())
}

// profile times one run of each tool on a large profile, and checks that each shows the right total.
func (s *suite) profile() error {
	fmt.Printf("\nSelf cost by function, in a Callgrind profile of %d MB with %d functions\n",
		s.profileMB, profileFunctions)
	path := s.path("profile")
	total, err := writeProfile(path, s.profileMB)
	if err != nil {
		return err
	}
	ours := command{name: metriccName, args: []string{s.metricc, "eval", path}}
	exactTotal := command{name: metriccName, args: []string{s.metricc, "eval", path, "--total", "--format", "csv"}}
	commands := []command{ours}
	if available("sh", "-c", "command -v callgrind_annotate") {
		args := []string{"callgrind_annotate", "--auto=no", path}
		commands = append(commands, command{name: "callgrind_annotate", args: args})
	}
	times := map[string]float64{}
	for _, c := range commands {
		start := time.Now()
		text, err := c.output()
		if err != nil {
			return err
		}
		times[c.name] = time.Since(start).Seconds()
		if c.name == ours.name { // its text rounds the total
			text, err = exactTotal.output()
			if err != nil {
				return err
			}
		}
		ungrouped := strings.ReplaceAll(text, ",", "")
		if !strings.Contains(ungrouped, strconv.Itoa(total)) {
			return fmt.Errorf("%s does not show the total %d", c.name, total)
		}
		fmt.Printf("  %-20s %6.2f s  %5.1fx metricc's time\n", c.name, times[c.name], times[c.name]/times[ours.name])
	}
	return s.printProfilePeaks(ours, path)
}

// printProfilePeaks shows whether memory grows with the profile. It replaces the profile with a larger one.
func (s *suite) printProfilePeaks(ours command, path string) error {
	peak, err := ours.peakMB(nil)
	if err != nil {
		return err
	}
	if _, err := writeProfile(path, 4*s.profileMB); err != nil {
		return err
	}
	largerPeak, err := ours.peakMB(nil)
	if err != nil {
		return err
	}
	fmt.Printf("  metricc takes %.0f MB, and %.0f MB at four times the size\n", peak, largerPeak)
	return nil
}
