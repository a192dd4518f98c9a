package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/metricc.git/internal/cli/cmdline"
	"example.com/metricc.git/internal/console"
	"example.com/metricc.git/internal/outfile"
	"example.com/metricc.git/internal/phrase/hint"
	"example.com/metricc.git/internal/report"
)

// outputFlags are -o and --format.
type outputFlags struct {
	path    string
	format  string
	formats []string // the first is the default
}

func (f *outputFlags) register(cmd *cobra.Command, formats ...string) {
	cmd.Flags().StringVarP(&f.path, "output", "o", "",
		"write to `FILE`, which is replaced only when the output is complete")
	f.formats = formats
	if formats == nil {
		return
	}
	usage := fmt.Sprintf("`FORMAT` of the output: %s (default by the extension of -o, else %s)",
		strings.Join(formats, ", "), formats[0])
	cmd.Flags().StringVar(&f.format, "format", "", usage)
	cmdline.CompleteWith(cmd, "format", func() []string { return formats })
}

// resolve settles the format, and refuses to write over something that the verb reads.
func (f *outputFlags) resolve(inputs outfile.Inputs) error {
	if err := inputs.ProtectFrom("-o", f.path); err != nil {
		return err
	}
	if f.formats == nil {
		return nil
	}
	byExtension := formatOf(f.path)
	if f.format == "" && slices.Contains(f.formats, byExtension) {
		f.format = byExtension
	}
	f.format = strings.ToLower(cmp.Or(f.format, f.formats[0]))
	if !slices.Contains(f.formats, f.format) {
		err := fmt.Errorf("unknown --format %q; there are %s", f.format, strings.Join(f.formats, ", "))
		return hint.With(err, hint.Choose("--format", f.format, f.formats))
	}
	return nil
}

func formatOf(path string) string {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	switch extension {
	case "md":
		return "markdown"
	case "jsonl":
		return "json"
	case "htm":
		return "html"
	}
	if strings.HasSuffix(strings.ToLower(path), ".pb.gz") {
		return string(report.Pprof)
	}
	return extension
}

func (f *outputFlags) isStdout() bool { return f.path == "" || f.path == "-" }

func (f *outputFlags) isJSON() bool { return f.format == "json" }

// An output is where a result goes, and how to draw it there.
type output struct {
	io.Writer
	report.Options
}

// write gives produce the output. A file is replaced only if produce wrote its result to the end.
func (a *app) write(f *outputFlags, produce func(out output) error) error {
	a.catchSignals()
	if f.isStdout() {
		return produce(a.newOutput(f, a.stdout))
	}
	file, err := outfile.Create(f.path)
	if err != nil {
		return err
	}
	a.outputFile.Store(file)
	var target io.Writer = file
	if device := file.Device(); device != nil {
		target = device
	}
	err = produce(a.newOutput(f, target))
	reportedNo := errors.Is(err, errNo) && !file.IsEmpty()
	wasCutShort := a.ctx.Err() != nil && !a.ownsSignals.Load()
	if err != nil && !reportedNo || wasCutShort {
		return cmp.Or(err, a.ctx.Err())
	}
	return cmp.Or(file.Commit(), err)
}

func (a *app) newOutput(f *outputFlags, w io.Writer) output {
	return output{
		Writer: a.console.Share(w),
		Options: report.Options{
			Format: report.Format(f.format),
			Width:  console.Width(w),
			Color:  console.HasColor(w),
			Remark: a.console.Remark,
		},
	}
}

// writeText is write for a result that is all in memory.
func (a *app) writeText(f *outputFlags, text string) error {
	return a.write(f, func(out output) error {
		_, err := io.WriteString(out, text)
		return err
	})
}

// jsonLines encodes each value on a line of its own.
func jsonLines[T any](values ...T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		_ = encoder.Encode(value) // our types have only text and finite numbers
	}
	return text.String()
}
