package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/syntax"
)

// cachedRows fit in a core's cache.
const cachedRows = 2048

// A workload is the benchmark's catalog, with a few rows of counts.
type workload struct {
	events  []string
	metrics []string // each after those that it uses
	roots   []*syntax.Node
	program *catalog.Program
	counts  [][]float64
}

func (s *session) generate(name string, rows int) (string, error) {
	if _, err := os.Stat(s.path(name)); err == nil {
		return s.path(name), nil
	}
	file, err := os.Create(s.path(name))
	if err != nil {
		return "", err
	}
	cmd := exec.Command("go", "run", "./gen", "-rows", strconv.Itoa(rows))
	cmd.Stdout, cmd.Stderr = file, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", err
	}
	return file.Name(), file.Close()
}

func (s *session) loadWorkload() (*workload, error) {
	path, err := s.generate("cached.csv", cachedRows)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	w := &workload{}
	if w.events, _, w.counts, err = readTable(string(text)); err != nil {
		return nil, err
	}
	cat, err := catalog.LoadFile(catalogPath)
	if err != nil {
		return nil, err
	}
	if w.program, err = cat.Compile(w.events, nil); err != nil {
		return nil, err
	}
	for _, metric := range w.program.Metrics() {
		root, fault := syntax.Parse(metric.Formulas[0])
		if fault != nil {
			return nil, fault
		}
		w.metrics, w.roots = append(w.metrics, metric.Name), append(w.roots, root)
	}
	return w, nil
}

// readTable reads a CSV with a label and then numbers.
func readTable(text string) (names, labels []string, rows [][]float64, err error) {
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(records) == 0 {
		return nil, nil, nil, fmt.Errorf("no table: %w", err)
	}
	for _, record := range records[1:] {
		row := make([]float64, len(record)-1)
		for i, cell := range record[1:] {
			if row[i], err = strconv.ParseFloat(cell, 64); err != nil {
				row[i] = math.NaN()
			}
		}
		labels, rows = append(labels, record[0]), append(rows, row)
	}
	return records[0][1:], labels, rows, nil
}

// A language says how a peer spells a formula. The formats take the operands in order.
type language struct {
	event, metric, number string
	forms                 map[syntax.Op]string // for what is not a plain infix operator
}

func (w *workload) translate(n *syntax.Node, l language) string {
	switch n.Op {
	case syntax.Number:
		return fmt.Sprintf(l.number, strconv.FormatFloat(n.Value, 'f', 6, 64))
	case syntax.Name:
		if at := slices.Index(w.metrics, n.Name); at >= 0 {
			return fmt.Sprintf(l.metric, at)
		}
		return fmt.Sprintf(l.event, slices.Index(w.events, n.Name))
	}
	args := make([]any, len(n.Args))
	for i, arg := range n.Args {
		args[i] = w.translate(arg, l)
	}
	switch form := l.forms[n.Op]; {
	case form != "":
		return fmt.Sprintf(form, args...)
	case n.Op == syntax.Cond:
		return fmt.Sprintf("(%s ? %s : %s)", args...)
	case n.Op == syntax.Min || n.Op == syntax.Max:
		return fmt.Sprintf(n.Op.String()+"(%s, %s)", args...)
	}
	return fmt.Sprintf("(%s "+n.Op.String()+" %s)", args...)
}

// values returns what metricc computes, row after row.
func (w *workload) values() []float64 {
	var all []float64
	for _, row := range w.counts {
		all = w.program.Eval(all, row)
	}
	return all
}
