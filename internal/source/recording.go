package source

import (
	"slices"

	"example.com/metricc.git/internal/input/perfdata"
	"example.com/metricc.git/internal/input/perfscript"
	"example.com/metricc.git/internal/phrase"
	"example.com/metricc.git/internal/phrase/hint"
)

// ScriptOfFolder is the step of having perf print a recording that is a folder, for the same command to read.
func ScriptOfFolder(folder string) hint.Step {
	return func(typed hint.Command) string {
		at := slices.Index(typed.Files, folder)
		if at < 0 || !perfdata.IsFolder(folder) {
			return ""
		}
		fields := perfscript.Fields
		script := []string{"perf", "script", "--input", folder, "--header", "--show-lost-events", "--no-inline"}
		if typed.Verb == "annotate" {
			fields += ",srcline"
			script = append(script, "--full-source-path")
		}
		script = append(script, "--fields", fields)
		typed.Files = slices.Clone(typed.Files)
		typed.Files[at] = "-"
		return "it is a recording, as from perf record --threads, so let perf read it: " +
			phrase.ShellLine(script) + " | " + typed.String()
	}
}
