package gobench

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/suite"
)

// A packageRun is the output of one test binary so far.
type packageRun struct {
	hasHeader bool   // it has printed "pkg:"
	hasEnded  bool   // it has printed PASS or FAIL
	crash     string // the first line of a panic
	announced string // the benchmark that -v has named, until it has an outcome
	started   string // the benchmark whose line has a name and no numbers yet
	lastLog   string // of the announced benchmark

	// The first benchmark can fail before the package is named, so these wait for its end.
	unmeasured  []unmeasured
	wantsReason bool // the line before reported the last of them
}

type unmeasured struct {
	name    string
	outcome suite.Outcome
	reason  string
}

// takeLog takes an indented line, which may say why a benchmark failed.
func (r *packageRun) takeLog(message string, isReason bool) {
	if r.announced != "" {
		r.lastLog = message // with -v, it comes before the outcome
	} else if isReason && r.last().reason == "" {
		r.last().reason = message
	}
}

// takeCrash takes the first line of a panic. followsOutcome says that the line before had no iterations.
func (r *packageRun) takeCrash(line string, followsOutcome bool) {
	if r.crash == "" {
		r.crash = line
	}
	if followsOutcome {
		r.last().outcome = suite.Failed
		r.last().reason = line
	}
}

func (r *packageRun) last() *unmeasured { return &r.unmeasured[len(r.unmeasured)-1] }

func (r *packageRun) takeOutcome(name string, isSkip bool) error {
	if r.started == name {
		r.started = ""
	}
	reason := r.lastLog
	r.announced = ""
	r.lastLog = ""
	if isSkip {
		return r.note(unmeasured{name: name, outcome: suite.Skipped, reason: reason})
	}
	if strings.HasPrefix(r.lastFailure(), name+"/") { // it failed only because a sub-benchmark did
		return nil
	}
	return r.note(unmeasured{name: name, outcome: suite.Failed, reason: reason})
}

// lastFailure returns the name of the last benchmark that failed, or "".
func (r *packageRun) lastFailure() string {
	for _, each := range slices.Backward(r.unmeasured) {
		if each.outcome == suite.Failed {
			return each.name
		}
	}
	return ""
}

func (r *packageRun) note(each unmeasured) error {
	const most = 10_000
	if len(r.unmeasured) >= most {
		return failure.Errorf(failure.ErrLimit, "more than the limit of %d failures and skips in one package", most)
	}
	r.unmeasured = append(r.unmeasured, each)
	r.wantsReason = true
	r.lastLog = ""
	return nil
}

// abandon notes that the benchmark which has started, if one has, will get no numbers.
func (r *packageRun) abandon(reason string) {
	if r.started != "" {
		r.unmeasured = append(r.unmeasured, unmeasured{name: r.started, outcome: suite.Lost, reason: reason})
		r.started = ""
	}
}

// closePackage takes the line in which go test sums up a package. detail is its time, or why it did not run.
func (p *parser) closePackage(pkg string, hasFailed bool, detail string) error {
	run := &p.current
	if hasFailed {
		reason := "go test reports FAIL, so some benchmarks may not have run"
		if strings.HasPrefix(detail, "[") {
			reason = strings.Trim(detail, "[]")
		}
		run.fail(reason)
	}
	if run.hasHeader {
		pkg = p.config.get(keyPkg)
	}
	return p.endPackage(pkg)
}

// fail notes that the test binary did not succeed. The benchmarks that it
// failed in explain that, unless it crashed and so never ran those after them.
func (r *packageRun) fail(reason string) {
	if r.crash != "" {
		reason = r.crash
		if r.started == "" {
			r.started = r.announced
		}
	}
	isExplained := r.crash == "" && r.lastFailure() != ""
	r.abandon(reason)
	if !isExplained {
		r.unmeasured = append(r.unmeasured, unmeasured{outcome: suite.Failed, reason: reason})
	}
}

// endPackage adds the runs without values, now that their package is known.
func (p *parser) endPackage(pkg string) error {
	p.current.abandon("its line has no numbers")
	named := p.config.get(keyPkg)
	p.config.set(keyPkg, pkg)
	defer p.config.set(keyPkg, named)
	for _, each := range p.current.unmeasured {
		result := suite.Result{Outcome: each.outcome, Reason: each.reason}
		if err := p.add(each.name, result); err != nil {
			return err
		}
	}
	p.current = packageRun{}
	return nil
}

func (p *parser) endInput() error {
	run := &p.current
	switch {
	case run.hasEnded:
	case run.crash != "":
		run.fail(run.crash)
	case run.started != "" || run.announced != "" && run.hasHeader:
		if run.started == "" {
			run.started = run.announced
		}
		run.abandon(fmt.Sprintf("the input is cut off in line %d", p.line))
	case run.hasHeader:
		p.ctx.Warn("the output does not end in PASS or FAIL, so it may be cut off")
	}
	return p.endPackage(p.config.get(keyPkg))
}
