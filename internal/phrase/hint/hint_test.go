package hint_test

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"example.com/metricc.git/internal/phrase/hint"
)

// evalCommand is metricc eval -c zen3 -m ipc,ipc_user -p n=@threads --by cpu --decimal , a.csv.
func evalCommand() hint.Command {
	return hint.Command{
		Verb: "eval",
		Flags: []hint.Flag{
			{Name: "-c", Value: "zen3"},
			{Name: "-m", Value: "ipc,ipc_user"},
			{Name: "-p", Value: "n=@threads"},
			{Name: "--by", Value: "cpu"},
			{Name: "--decimal", Value: ","},
		},
		Files: []string{"a.csv"},
	}
}

func TestACommandIsQuotedForTheShell(t *testing.T) {
	commands := map[string]hint.Command{
		"metricc explain ipc --total 'my file' ./-x - main": {
			Verb:    "explain",
			Subject: []string{"ipc"},
			Flags:   []hint.Flag{{Name: "--total", IsSwitch: true}},
			Files:   []string{"my file", "-x", "-"},
			Object:  []string{"main"},
		},
		"metricc run -m '' -- ls -l": {
			Verb:    "run",
			Flags:   []hint.Flag{{Name: "-m"}},
			Program: []string{"ls", "-l"},
		},
	}
	for want, command := range commands {
		if command.String() != want {
			t.Errorf("got %q, want %q", command, want)
		}
	}
}

func TestStepsEditTheTypedCommand(t *testing.T) {
	const start = "metricc eval -c zen3 "
	for name, c := range map[string]struct {
		step hint.Step
		want string
	}{
		"drop": {
			step: hint.Drop("-m", "-p", "--decimal"),
			want: "try: " + start + "--by cpu a.csv",
		},
		"drop a flag that was not given": {step: hint.Drop("--top")},
		"drop the uses of a name": {
			step: hint.DropUses("threads", "-m", "-p"),
			want: "try: " + start + "-m ipc,ipc_user --by cpu --decimal , a.csv",
		},
		"drop the uses of a part of a name": {step: hint.DropUses("thread", "-p")},
		"set": {
			step: hint.Set("for a dot", "--decimal", "."),
			want: "for a dot: " + start + "-m ipc,ipc_user -p n=@threads --by cpu --decimal . a.csv",
		},
		"respell only whole words": {
			step: hint.Respell("ipc", []string{"IPC", "cycles"}, "-m"),
			want: "try: " + start + "-m IPC,ipc_user -p n=@threads --by cpu --decimal , a.csv",
		},
		"respell with nothing near": {step: hint.Respell("ipc", []string{"cycles"}, "-m")},
		"choose the nearest": {
			step: hint.Choose("--by", "cpu", []string{"cpus"}),
			want: "try: " + start + "-m ipc,ipc_user -p n=@threads --by cpus --decimal , a.csv",
		},
		"choose the default": {
			step: hint.Choose("--by", "cpu", []string{"thread"}),
			want: "try: " + start + "-m ipc,ipc_user -p n=@threads --decimal , a.csv",
		},
		"total": {
			step: hint.Total,
			want: "try: " + start + "-m ipc,ipc_user -p n=@threads --decimal , --total a.csv",
		},
		"list keeps the user's catalog": {
			step: hint.List("metrics", "generic"),
			want: "to list the metrics: metricc list metrics -c zen3",
		},
		"events takes no param from a label": {
			step: hint.WhatToCount,
			want: "to see what to count: metricc events -c zen3 -m ipc,ipc_user --decimal , a.csv",
		},
		"explain": {
			step: hint.Explain("ipc"),
			want: "to see why: metricc explain ipc -c zen3 --decimal , a.csv",
		},
		"head": {step: hint.Head, want: "to see the input: head a.csv"},
	} {
		typed := evalCommand()
		got := c.step(typed)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if typed.String() != evalCommand().String() {
			t.Errorf("%s: the typed command became %q", name, typed)
		}
	}
}

func TestAPipeCannotBeReadAgain(t *testing.T) {
	piped := hint.Command{Verb: "eval", Files: []string{"-"}, IsPiped: true}
	for _, c := range []struct{ got, want string }{
		{got: hint.Switch("--total")(piped), want: "try, with the same input piped in: metricc eval --total -"},
		{got: hint.Explain("ipc")(piped), want: "to see why: metricc explain ipc"},
		{got: hint.WhatToCount(piped), want: "to see what to count: metricc events"},
		{got: hint.Head(piped), want: ""},
		{got: hint.EachSide(piped), want: ""},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestEachSideNeedsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"old", "new"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for second, want := range map[string]string{
		"new":    "to see each side: metricc eval old; metricc eval new",
		".":      "to see what is there: ls -- old .",
		"absent": "to see what is there: ls -- old absent",
	} {
		got := hint.EachSide(hint.Command{Verb: "diff", Files: []string{"old", second}})
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAdviceHasEachStepThatAppliesOnce(t *testing.T) {
	steps := []hint.Step{hint.Drop("--top"), hint.Head, hint.Head, hint.Shell("to look", "ls", "a b")}

	got := evalCommand().Advise("it failed", steps...)
	want := "it failed\n  to see the input: head a.csv\n  to look: ls 'a b'"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	got = hint.Command{}.Advise("it failed", steps...)
	if got != "it failed" {
		t.Errorf("without a command line, got %q", got)
	}
}

func TestStepsLeaveAnErrorAsItIs(t *testing.T) {
	err := hint.With(hint.With(fs.ErrNotExist, hint.Head), hint.Help)
	if !errors.Is(err, fs.ErrNotExist) || err.Error() != fs.ErrNotExist.Error() {
		t.Errorf("the error became %v", err)
	}

	got := evalCommand().Advise("", hint.StepsOf(err)...)
	want := "\n  to see the input: head a.csv\n  for help: metricc eval --help"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	if hint.With(nil, hint.Head) != nil {
		t.Error("a step made an error of nil")
	}
}
