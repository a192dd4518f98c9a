package check

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/phrase"
)

// A Style says how to word a result.
type Style struct {
	GitHub    bool // diagnostics are workflow commands of GitHub Actions
	Strict    bool // on GitHub, warnings are errors
	Uncovered bool // name the metrics that no example covers
}

// Text gives the diagnostics, the changes and a summary, one a line.
func (r *Result) Text(style Style) string {
	var lines []string
	for _, d := range r.Diagnostics {
		if style.GitHub {
			lines = append(lines, annotation(d, style.Strict))
		} else {
			lines = append(lines, DiagnosticText(d.original))
		}
	}
	for _, change := range r.Changes {
		lines = append(lines, "  "+change.Level+": "+phrase.OneLine(change.Message))
	}
	lines = append(lines, r.summary())
	if style.Uncovered && len(r.Uncovered) > 0 {
		lines = append(lines, "  not covered: "+phrase.OneLine(strings.Join(r.Uncovered, ", ")))
	}
	return phrase.PrintableLines(strings.Join(lines, "\n") + "\n")
}

func (r *Result) summary() string {
	var parts []string
	if r.OK {
		parts = append(parts, "ok")
	}
	if r.Errors > 0 {
		parts = append(parts, phrase.Count(r.Errors, "error"))
	}
	if r.Warnings > 0 {
		parts = append(parts, phrase.Count(r.Warnings, "warning"))
	}
	summary := phrase.Printable(r.File) + ": " + strings.Join(parts, ", ")
	if r.Name == "" {
		return summary
	}
	if r.Metrics == 0 {
		return fmt.Sprintf("%s; %s, and no metric of its own", summary, phrase.Count(r.Examples, "example"))
	}
	return fmt.Sprintf("%s; %d of %s covered by %s",
		summary, r.Covered, phrase.Count(r.Metrics, "metric"), phrase.Count(r.Examples, "example"))
}

// DiagnosticText gives a diagnostic with its code, above its line of the source.
func DiagnosticText(d catalog.Diagnostic) string {
	if d.Warning {
		d.Message = "warning: " + d.Message
	}
	return strings.TrimRight(fmt.Sprintf("%v [%s]\n%s", d, d.Code, d.Excerpt), "\n")
}

// annotation returns a workflow command, with the escapes that GitHub Actions asks for.
func annotation(d Diagnostic, strict bool) string {
	inText := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	inProperty := strings.NewReplacer(":", "%3A", ",", "%2C")
	if strict {
		d.Severity = "error"
	}
	file := inProperty.Replace(inText.Replace(filepath.ToSlash(d.File)))
	return fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s",
		d.Severity, file, d.Line, d.Column, d.Code, inText.Replace(d.Message))
}
