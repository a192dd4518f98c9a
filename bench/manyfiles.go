package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"slices"
)

// fileCount is how many files the large CSV is cut into.
const fileCount = 1000

// manyFiles times the job on every row when the rows are in many files, and shows what memory that takes.
func (s *suite) manyFiles(large string, peers filePeers) error {
	rows := max(1, s.rows/fileCount)
	paths, err := s.split(large, rows)
	if err != nil {
		return err
	}
	commands, err := s.peerCommands(everyRow, s.path("part-*.csv"), peers)
	if err != nil {
		return err
	}
	commands = slices.Insert(commands, 0, s.eval(metriccName, paths...))
	title := fmt.Sprintf("every row of %d files of %d rows", len(paths), rows)
	if err := s.printRace(title, commands); err != nil {
		return err
	}

	longer, err := s.generate("longer.csv", 10*rows)
	if err != nil {
		return err
	}
	peak, err := s.eval(metriccName, slices.Repeat([]string{longer}, len(paths))...).peakMB(nil)
	if err != nil {
		return err
	}
	fmt.Printf("    metricc with files ten times as long: %.0f MB\n", peak)
	return nil
}

// split copies the rows of a CSV into up to fileCount files, each with the header, and returns their paths.
func (s *suite) split(path string, rowsEach int) ([]string, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close() //nolint:errcheck // it is only read
	lines := bufio.NewScanner(source)
	lines.Scan()
	header := lines.Text() + "\n"

	var paths []string
	for len(paths) < min(fileCount, s.rows) {
		part := bytes.NewBufferString(header)
		for i := 0; i < rowsEach && lines.Scan(); i++ {
			part.WriteString(lines.Text() + "\n")
		}
		name := fmt.Sprintf("part-%04d.csv", len(paths))
		if err := s.writeFile(name, part.Bytes()); err != nil {
			return nil, err
		}
		paths = append(paths, s.path(name))
	}
	return paths, lines.Err()
}
