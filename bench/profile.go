package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
)

const profileFunctions = 5000

// writeProfile writes a synthetic Callgrind profile, and returns its total of Ir.
func writeProfile(path string, megabytes int) (int, error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	out, random, size := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2)), 0
	write := func(format string, args ...any) {
		n, _ := fmt.Fprintf(out, format, args...) // Flush reports it
		size += n
	}
	write("# callgrind format\nversion: 1\ncreator: synthetic\npositions: line\nevents: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\n\n")
	for id := 1; id <= profileFunctions; id++ {
		write("fl=(%d) src/file%[1]d.c\nfn=(%[1]d) function_%[1]d\n1 0\n", id)
	}
	total := 0
	for size < megabytes*1e6 {
		id := 1 + random.IntN(profileFunctions)
		write("\nfl=(%d)\nfn=(%[1]d)\n10 0\n", id)
		for range 40 {
			ir := random.IntN(100_000)
			total += ir
			write("+%d %d %d %d %d %d 0 0 %d\n", random.IntN(4), ir, ir/3, ir/7, ir/1000, ir/100, ir/5000)
		}
		write("cfi=(%d)\ncfn=(%[1]d)\ncalls=1 10\n* 1000 300 100\n", 1+(id*7+random.IntN(4))%profileFunctions)
	}
	return total, cmp.Or(out.Flush(), file.Close())
}

func (s *session) profile() error {
	fmt.Printf("\nSelf cost by function, in a Callgrind profile of %d MB with %d functions\n", s.profileMB, profileFunctions)
	total, err := writeProfile(s.path("profile"), s.profileMB)
	if err != nil {
		return err
	}
	commands := []command{{name: "metricc", args: []string{s.metricc, "eval", s.path("profile")}}}
	if has("sh", "-c", "command -v callgrind_annotate") {
		commands = append(commands, command{name: "callgrind_annotate", args: []string{"callgrind_annotate", "--auto=no", s.path("profile")}})
	}
	times := map[string]float64{}
	for _, c := range commands {
		var text string
		timed := timing(func() { text, err = c.output() })
		if times[c.name] = timed; err != nil {
			return err
		}
		if !strings.Contains(strings.ReplaceAll(text, ",", ""), fmt.Sprint(total)) {
			return fmt.Errorf("%s does not show the total %d", c.name, total)
		}
		fmt.Printf("  %-20s %6.2f s  %5.1fx metricc's time\n", c.name, timed, timed/times["metricc"])
	}
	peak, err := commands[0].peakMB(nil)
	if _, fault := writeProfile(s.path("profile"), 4*s.profileMB); cmp.Or(err, fault) != nil {
		return cmp.Or(err, fault)
	}
	larger, err := commands[0].peakMB(nil)
	fmt.Printf("  metricc takes %.0f MB, and %.0f MB at four times the size\n", peak, larger)
	return err
}
