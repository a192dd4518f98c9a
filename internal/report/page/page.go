// Package page draws a result as one HTML page that needs no other file.
//
// Go writes the result into the page as JSON (see data.go), with every conclusion
// already reached. The modules in the folder script draw it, one for each kind of
// view, and the folder style has their styles. The script computes only what
// depends on the reader: the steps of a formula, and the total of a filter. For those
// it runs the operations of the compiled program on the counts.
//
// The page also holds the text report, for a viewer that runs no script.
// The folder browser has the tests that run in Chromium.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed page.html script/*.js style/*.css
var sources embed.FS

// write writes the page. plain is the report for a viewer that runs no script.
func write(out io.Writer, d *data, plain string) error {
	encoded, err := json.Marshal(d) // it escapes < and >, so no text can end the script element
	if err != nil {
		return err
	}
	script := joinModules(concatenate("script/*.js"))
	style := concatenate("style/*.css")
	slots := strings.NewReplacer(
		"{{policy}}", policy(script, style),
		"{{title}}", html.EscapeString(d.Title),
		"{{style}}", style,
		"{{plain}}", html.EscapeString(d.introduction()+plain),
		"{{data}}", string(encoded),
		"{{script}}", script,
	)
	_, err = slots.WriteString(out, concatenate("page.html"))
	return err
}

// concatenate joins the embedded files that match, in the order of their names.
func concatenate(pattern string) string {
	names, _ := fs.Glob(sources, pattern) // the patterns are constants, and the files are built in
	var text strings.Builder
	for _, name := range names {
		content, _ := sources.ReadFile(name)
		text.Write(content)
	}
	return text.String()
}

// joinModules makes one script of modules, and starts it. So the names at their top level
// must differ, and no module may run code there that needs another module.
func joinModules(modules string) string {
	importsAndExports := regexp.MustCompile(`(?m)^(import [^;]*;\n|export )`)
	return "\n" + importsAndExports.ReplaceAllString(modules, "") + "main();\n"
}

// policy allows the page its own script and style, and nothing else.
func policy(script, style string) string {
	return "default-src 'none'; script-src " + hashSource(script) + "; style-src " + hashSource(style) +
		"; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
