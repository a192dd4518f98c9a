package gobench

import (
	"cmp"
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

// noNumbers is the reason for a result whose name was printed, but not its numbers.
const noNumbers = "its line has no numbers"

// An unmeasured is a run without values. Its name is "" if it stands for the whole package.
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

// takeOutcome takes the line that says that a benchmark failed or was skipped.
func (r *packageRun) takeOutcome(name string, outcome suite.Outcome) error {
	if r.started == name {
		r.started = ""
	}
	reason := r.lastLog
	r.announced = ""
	r.lastLog = ""
	followsFailedChild := strings.HasPrefix(r.lastFailure(), name+"/")
	if outcome == suite.Failed && followsFailedChild { // it failed only because that sub-benchmark did
		return nil
	}
	return r.addUnmeasured(unmeasured{name: name, outcome: outcome, reason: reason})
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

// addUnmeasured records a failure or a skip. The next line may give its reason.
func (r *packageRun) addUnmeasured(each unmeasured) error {
	const most = 10_000
	if len(r.unmeasured) >= most {
		return failure.Errorf(failure.ErrLimit, "more than the limit of %d failures and skips in one package", most)
	}
	r.unmeasured = append(r.unmeasured, each)
	r.wantsReason = true
	r.lastLog = ""
	return nil
}

// start takes a name, with "Benchmark" in front, whose numbers are yet to come.
func (r *packageRun) start(name string) {
	r.abandon(noNumbers)
	r.started = strings.TrimPrefix(name, namePrefix)
}

// running returns the benchmark that has been named and has no outcome yet, or "".
func (r *packageRun) running() string { return cmp.Or(r.started, r.announced) }

// abandon notes that the benchmark which has started, if one has, will get no numbers.
func (r *packageRun) abandon(reason string) {
	if r.started != "" {
		r.unmeasured = append(r.unmeasured, unmeasured{name: r.started, outcome: suite.Lost, reason: reason})
		r.started = ""
	}
}

// reasonOfPackage says why a package failed. detail ends its FAIL line: a time, or a cause such as "[build failed]".
func reasonOfPackage(detail string) string {
	if strings.HasPrefix(detail, "[") {
		return strings.Trim(detail, "[]")
	}
	return "go test reports FAIL, so some benchmarks may not have run"
}

// fail notes that the test binary did not succeed. The benchmarks that it
// failed in explain that, unless it crashed and so never ran those after them.
func (r *packageRun) fail(reason string) {
	if r.crash != "" {
		reason = r.crash
		r.started = r.running()
	}
	isExplained := r.crash == "" && r.lastFailure() != ""
	r.abandon(reason)
	if !isExplained {
		r.unmeasured = append(r.unmeasured, unmeasured{outcome: suite.Failed, reason: reason})
	}
}

// endPackage adds the runs without values, now that their package is known.
func (p *parser) endPackage(pkg string) error {
	p.current.abandon(noNumbers)
	// A package that did not build has printed no "pkg:", so its name holds only for these runs.
	lastPrinted := p.config.get(keyPkg)
	p.config.set(keyPkg, pkg)
	defer p.config.set(keyPkg, lastPrinted)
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
	isAnnounced := run.announced != "" && run.hasHeader // without a header, a lone name may be prose
	switch {
	case run.hasEnded: // nothing is missing
	case run.crash != "":
		run.fail(run.crash)
	case run.started != "" || isAnnounced:
		run.started = run.running()
		run.abandon(fmt.Sprintf("the input is cut off in line %d", p.line))
	case run.hasHeader && !p.isConverted:
		p.lacksEnd = true
		p.ctx.Warn("the output does not end in PASS or FAIL, so it may be cut off")
	}
	return p.endPackage(p.config.get(keyPkg))
}
