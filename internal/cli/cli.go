// Package cli is the metricc command: its flags, its files and its exit codes.
//
// Each verb has a file. A verb parses its flags, calls one package that does the
// work, and prints the result.
package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/check"
	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/cli/nextstep"
	"example.com/metricc.git/internal/console"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/phrase/hint"
)

// The exit codes.
const (
	exitDone        = 0
	exitNo          = 1
	exitFailed      = 2
	exitInterrupted = 130
)

// errNo means that the command ran, has said what it found, and the answer is no.
var errNo = errors.New("the answer is no")

// errInterrupted means that the user stopped the program that was being measured.
var errInterrupted = errors.New("interrupted")

// answer turns the outcome of a job into the error that gives its exit code.
func answer(ok bool, err error) error {
	if err == nil && !ok {
		return errNo
	}
	return err
}

// An app is one run of the command.
type app struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	console        *console.Console
	typed          hint.Command                 // once the flags have been parsed
	outputFile     atomic.Pointer[outfile.File] // that -o names, once it is being written
	// ownsSignals is set while a measured program runs. A signal then ends that program, and the report goes on.
	ownsSignals atomic.Bool
	// catchSignals installs the handler by which a signal ends ctx and not the process, and returns once that is in
	// place. It may be called again. Call it before making a file or a child, so that a signal leaves neither behind.
	catchSignals func()
}

func newApp(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{
		ctx:          ctx,
		stdin:        stdin,
		stdout:       stdout,
		stderr:       stderr,
		console:      console.New(stderr),
		catchSignals: func() {},
	}
}

// Run runs the command and returns its exit code. It returns soon after ctx is done.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return newApp(ctx, stdin, stdout, stderr).main(args)
}

func (a *app) main(args []string) int {
	defer a.cleanUp()
	root := a.newRoot(args)
	root.SetArgs(args)
	done := make(chan error, 1)
	go func() {
		reserveStack()
		done <- execute(root, args)
	}()
	select {
	case err := <-done:
		return a.exitCode(err)
	case <-a.ctx.Done():
	}
	if a.ownsSignals.Load() {
		return a.exitCode(<-done)
	}
	// Ctrl-C also ends the perf that feeds us, so its last interval and our footnotes may still come.
	select {
	case err := <-done:
		return a.exitCode(err)
	case <-time.After(500 * time.Millisecond):
	}
	return exitInterrupted
}

func execute(root *cobra.Command, args []string) error {
	if err := cmdline.CheckVerb(root, args); err != nil {
		return err
	}
	return root.Execute()
}

func (a *app) cleanUp() {
	a.console.StopProgress()
	if file := a.outputFile.Load(); file != nil {
		file.Discard()
	}
}

func (a *app) exitCode(err error) int {
	switch {
	case a.ctx.Err() != nil, errors.Is(err, errInterrupted):
		return exitInterrupted
	case err == nil, errors.Is(err, syscall.EPIPE):
		return exitDone
	case errors.Is(err, errNo):
		return exitNo
	}
	steps := nextstep.After(err, a.typed)
	if faults, ok := errors.AsType[*catalog.Error](err); ok {
		var texts []string
		for _, d := range faults.Diagnostics {
			texts = append(texts, check.DiagnosticText(d))
		}
		a.console.Say(a.typed.Advise(strings.Join(texts, "\n"), steps...))
	} else {
		a.console.Remark(a.typed.Advise(err.Error(), steps...))
	}
	return exitFailed
}

// NewRoot returns the tree of commands, for its flags and its help.
func NewRoot() *cobra.Command { return (&app{ctx: context.Background()}).newRoot(nil) }

func (a *app) newRoot(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "metricc",
		Short: "Turn raw performance counts into metrics that can be trusted",
		Long: `metricc turns raw performance counts into metrics.
A number is right, or labelled, or absent with a reason.

It exits with 0 on success, with 1 if it ran but the outcome is negative, as when a --fail-if
condition is true, and with 2 if it could not run.`,
		Example: `  metricc run -- ./prog
  perf stat -- ./prog 2>&1 | metricc eval
  metricc eval -c ivybridge -g topdown counts.csv
  metricc eval callgrind.out.1234`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("metricc {{.Version}}\n")
	root.SetFlagErrorFunc(func(verb *cobra.Command, err error) error { return cmdline.FlagError(verb, args, err) })
	root.PersistentPreRun = func(verb *cobra.Command, _ []string) { a.typed = cmdline.Typed(verb, args) }
	verbs := map[string]func() *cobra.Command{
		"annotate": a.newAnnotate,
		"check":    a.newCheck,
		"diff":     a.newDiff,
		"eval":     a.newEval,
		"events":   a.newEvents,
		"explain":  a.newExplain,
		"export":   a.newExport,
		"import":   a.newImport,
		"list":     a.newList,
		"run":      a.newRun,
		"version":  a.newVersion,
	}
	// Building only the verb that was named shortens the start.
	if len(args) > 0 && verbs[args[0]] != nil {
		root.AddCommand(cmdline.RemarkRepeats(verbs[args[0]](), a.console.Remark))
		root.CompletionOptions.DisableDefaultCmd = true
		return root
	}
	for _, newVerb := range verbs {
		root.AddCommand(cmdline.RemarkRepeats(newVerb(), a.console.Remark))
	}
	return root
}
