package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// The code that 'metricc export' writes runs under the same drivers as the formulas that are written out.

// cRowDriver calls eval_row for each row, as goDriver calls Eval.
const cRowDriver = `
double in[ROWS][EVENTS];
double values[ROWS][METRICS];
#define COUNT(r, i) in[r][i]
#define VALUE(r, i) values[r][i]

static void eval(void) {
	for (int r = 0; r < ROWS; r++)
		eval_row(values[0], in[r]);
}

static void keep_values(void) {
	for (int r = 0; r < ROWS; r++)
		eval_row(values[r], in[r]);
}
` + cDriver

const straightCSource = cFunctions + `
__attribute__((noipa)) void eval_row(double *restrict out, const double *restrict e) {
BODY}
` + cRowDriver

const exportedCSource = `#include "exported.h"

__attribute__((noipa)) void eval_row(double *out, const double *e) { metricc_eval(out, e); }
` + cRowDriver

var cRowLanguage = language{
	statement: "\tdouble m%[1]d = %[2]s; out[%[1]d] = m%[1]d;\n",
	event:     "e[%d]",
	metric:    "m%d",
	number:    "%s",
	forms:     cLanguage.forms,
}

// exportedContenders builds the exported Go. If gcc is installed, it builds the exported C and its peer too.
func (s *suite) exportedContenders() ([]contender, error) {
	goProgram, err := s.buildExportedGo()
	if err != nil {
		return nil, err
	}
	contenders := []contender{s.nativeContender(exportedGoName, goProgram)}
	if !available("gcc", "--version") {
		return contenders, nil
	}
	if err := s.export("exported.h", "--to", "c"); err != nil {
		return nil, err
	}
	straight, err := s.buildC("straight-c", straightCSource, cRowLanguage)
	if err != nil {
		return nil, err
	}
	exported, err := s.buildC("exported-c", exportedCSource, cRowLanguage)
	if err != nil {
		return nil, err
	}
	contenders = append(contenders, s.nativeContender(straightCName, straight))
	return append(contenders, s.nativeContender(exportedCName, exported)), nil
}

func (s *suite) buildExportedGo() (program string, err error) {
	const source, driver = "exported.go", "driver.go"
	if err := s.export(source, "--to", "go", "--package", "main"); err != nil {
		return "", err
	}
	if err := s.writeSource(driver, goDriver, goLanguage); err != nil {
		return "", err
	}
	program = s.path("exported-go")
	build := exec.Command("go", "build", "-o", program, source, driver)
	build.Dir = s.dir
	build.Stderr = os.Stderr
	return program, build.Run()
}

// export writes a temporary file of code that takes the workload's events, in their order.
func (s *suite) export(name string, flags ...string) error {
	const sample = "sample.csv"
	header := strings.Join(s.events, ",") + "\n"
	row := "1" + strings.Repeat(",1", len(s.events)-1) + "\n"
	if err := s.writeFile(sample, []byte(header+row)); err != nil {
		return err
	}
	cmd := exec.Command(s.metricc, "export", "-c", catalogPath, "-o", s.path(name), s.path(sample))
	cmd.Args = append(cmd.Args, flags...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("export: %w\n%s", err, output)
	}
	return nil
}
