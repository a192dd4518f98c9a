// Package nextstep chooses the command to suggest after an error.
package nextstep

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/listing"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/source"
	"example.com/metricc.git/internal/spell"
)

// After returns what to do about an error: the steps that it carries, or else those for its kind.
func After(err error, typed hint.Command) []hint.Step {
	if _, ok := errors.AsType[*catalog.UnknownNameError](err); ok {
		err = catalogs.WithSteps(err, typedCatalog(typed))
	}
	steps := hint.StepsOf(err)
	applies := func(step hint.Step) bool { return step(typed) != "" }
	if slices.ContainsFunc(steps, applies) {
		return steps
	}
	return []hint.Step{hint.FirstOf(stepForKind(err, typed), hint.Help)}
}

// typedCatalog returns the catalog of a verb that has read no input, or nil if it does not load.
func typedCatalog(typed hint.Command) *catalog.Catalog {
	choice := catalogs.Choice{Name: typed.Value("-c"), Base: typed.Value("--base")}
	cat, _ := choice.Load()
	return cat
}

func stepForKind(err error, typed hint.Command) hint.Step {
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return stepForFile(fault)
	}
	if fault, ok := errors.AsType[*counts.Error](err); ok {
		return stepForInput(fault)
	}
	if faults, ok := errors.AsType[*catalog.Error](err); ok {
		return stepForFormula(faults)
	}
	if typed.Verb == "run" && len(typed.Program) > 0 && errors.Is(err, fs.ErrNotExist) {
		return listFolderOf(typed.Program[0])
	}
	if errors.Is(err, exec.ErrNotFound) {
		return hint.Edit("to run the one in this folder", withLocalProgram)
	}
	return hint.Help
}

// withLocalProgram puts ./ before a program that is not on PATH, if the working folder has it.
func withLocalProgram(c hint.Command) hint.Command {
	if len(c.Program) > 0 && !strings.Contains(c.Program[0], "/") && isRegularFile(c.Program[0]) {
		c.Program = slices.Concat([]string{"./" + c.Program[0]}, c.Program[1:])
	}
	return c
}

func stepForFile(fault *fs.PathError) hint.Step {
	path := fault.Path
	switch {
	case errors.Is(fault, fs.ErrNotExist):
		return hint.FirstOf(similarFile(path), misplacedMetric(path), listFolderOf(path))
	case errors.Is(fault, syscall.EISDIR):
		listFiles := hint.Shell("to see its files", "ls", "--", path)
		return hint.FirstOf(source.ScriptOfFolder(path), filesIn(path), listFiles)
	}
	return hint.Shell("to look at the file", "ls", "-lL", "--", path)
}

// similarFile is the step of reading the file beside an absent one that has the nearest name.
func similarFile(path string) hint.Step {
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Dir(path)) // without them there is no such step
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	nearest := spell.Nearest(name, slices.Values(names))
	return hint.Edit("if you meant "+phrase.Printable(nearest), func(c hint.Command) hint.Command {
		if nearest == "" {
			return c
		}
		c.Files = slices.Clone(c.Files)
		at := slices.Index(c.Files, path)
		if at >= 0 {
			c.Files[at] = folder + nearest
		}
		return c.Renamed(path, folder+nearest, "-c", "--against")
	})
}

// misplacedMetric is the step for a metric's name that was typed in the place of a file.
func misplacedMetric(name string) hint.Step {
	return hint.Edit("try", func(c hint.Command) hint.Command {
		at := slices.Index(c.Files, name)
		cat := typedCatalog(c)
		isNamed := func(entry listing.Entry) bool { return entry.Name == name }
		if at < 0 || cat == nil || !slices.ContainsFunc(listing.All(cat, listing.Metrics), isNamed) {
			return c
		}
		switch c.Verb {
		case "explain":
			c.Subject, c.Files = c.Files, c.Subject
		case "eval", "events":
			c.Files = slices.Concat(c.Files[:at], c.Files[at+1:])
			c = c.With("-m", name)
		}
		return c
	})
}

// listFolderOf is the step of listing the deepest folder of a path that exists.
func listFolderOf(path string) hint.Step {
	folder := filepath.Dir(path)
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(folder); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return hint.Shell("to see what is there", "ls", "--", folder)
}

// filesIn is the step of giving eval the files of a folder, in place of the folder.
func filesIn(folder string) hint.Step {
	return func(typed hint.Command) string {
		entries, _ := os.ReadDir(folder) // without them there is no such step
		isFlat := len(entries) > 0 && !slices.ContainsFunc(entries, fs.DirEntry.IsDir)
		if typed.Verb != "eval" || len(typed.Files) != 1 || !isFlat {
			return ""
		}
		typed.Files = []string{strings.TrimRight(folder, "/") + "/"}
		return "to read its files: " + typed.String() + "*"
	}
}

// stepForInput shows the line of a fault, or the start of the file. There is no step unless the file is text.
func stepForInput(fault *counts.Error) hint.Step {
	switch {
	case errors.Is(fault, counts.ErrEmpty):
		return hint.Shell("to see how to record counts", "metricc", "events")
	case !isTextFile(fault.File):
		return hint.Help
	case fault.Line > 0:
		return hint.Shell("to see the line", "sed", "-n", "--", strconv.Itoa(fault.Line)+"p", fault.File)
	}
	return hint.Shell("to see the input", "head", "--", fault.File)
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isTextFile reports whether the start of a file can be shown on a terminal.
func isTextFile(path string) bool {
	const sampled = 512 // bytes
	if !isRegularFile(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	head := make([]byte, sampled)
	n, _ := file.Read(head)
	isControl := func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }
	return !slices.ContainsFunc(head[:n], isControl)
}

// stepForFormula checks the user's catalog if the fault is there, and otherwise lists what -e can use.
func stepForFormula(faults *catalog.Error) hint.Step {
	return func(typed hint.Command) string {
		if len(faults.Diagnostics) > 0 && catalogs.IsFile(faults.Diagnostics[0].File) {
			name := cmp.Or(typed.Value("-c"), faults.Diagnostics[0].File)
			return hint.Shell("to check the catalog once it is mended", "metricc", "check", name)(typed)
		}
		return hint.List(string(listing.Counters), "")(typed)
	}
}
