package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// outputFlags are -o and --format.
type outputFlags struct {
	path, format string
	formats      []string // the first is the default
}

func (f *outputFlags) register(cmd *cobra.Command, formats ...string) {
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to `FILE`, which is replaced only when all went well")
	if f.formats = formats; formats != nil {
		cmd.Flags().StringVar(&f.format, "format", "", "`FORMAT` of the output: "+strings.Join(formats, ", ")+" (default by the ending of -o, else "+formats[0]+")")
		completeWith(cmd, "format", func() []string { return formats })
	}
}

// resolve settles the format, and refuses to write over one of the inputs.
func (f *outputFlags) resolve(inputs ...string) error {
	if target, err := os.Stat(f.path); err == nil && target.Mode().IsRegular() {
		for _, input := range inputs {
			if source, err := os.Stat(input); err == nil && os.SameFile(source, target) {
				return fmt.Errorf("-o %s would replace an input", f.path)
			}
		}
	}
	if f.formats == nil {
		return nil
	}
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.path), "."))
	ending = cmp.Or(map[string]string{"md": "markdown", "jsonl": "json", "htm": "html"}[ending], ending)
	if f.format == "" && slices.Contains(f.formats, ending) {
		f.format = ending
	}
	if f.format = strings.ToLower(cmp.Or(f.format, f.formats[0])); !slices.Contains(f.formats, f.format) {
		return fmt.Errorf("unknown --format %q; there are %s", f.format, strings.Join(f.formats, ", "))
	}
	return nil
}

// writeTo gives write the output. A regular file is replaced in one step, and only if write ran to its end.
func (a *app) writeTo(path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(a.stdout)
	}
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := a.createTemporary(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	if info != nil {
		_ = file.Chmod(info.Mode().Perm()) // some file systems have no modes
	}
	answer := write(file)
	written, _ := file.Seek(0, io.SeekCurrent) // 0 on failure, which keeps the old file
	if err := file.Close(); err != nil {
		return cannotWrite(path, err)
	}
	if fault, ok := errors.AsType[*fs.PathError](answer); ok && fault.Path == file.Name() {
		return cannotWrite(path, answer)
	}
	if answer != nil && (!errors.Is(answer, errNo) || written == 0) || a.ctx.Err() != nil {
		return cmp.Or(answer, a.ctx.Err())
	}
	return cmp.Or(os.Rename(file.Name(), path), answer)
}

// writeAll is writeTo for output that is all in memory.
func (a *app) writeAll(path, text string) error {
	return a.writeTo(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// cannotWrite names the user's file in place of the temporary one.
func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

func (a *app) createTemporary(path string) (*os.File, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	// os.CreateTemp would leave a file that only its owner can read.
	a.temporary = filepath.Join(filepath.Dir(path), fmt.Sprintf(".metricc-%x.tmp", rand.Uint64()))
	return os.OpenFile(a.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func (a *app) removeTemporary() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.clearStatus(); a.temporary != "" {
		_ = os.Remove(a.temporary) // it is gone if it became the output
	}
}
