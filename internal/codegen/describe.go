package codegen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/metricc.git/internal/bind"
	"example.com/metricc.git/internal/eventname"
	"example.com/metricc.git/internal/model"
	"example.com/metricc.git/internal/syntax"
	"example.com/metricc.git/internal/wrap"
)

// This file has the names and the comments of a generated file, which are the same in each language.

const commentWidth = 100

// An entry is an element of the array of events or of metrics.
type entry struct {
	name       string
	paragraphs []string // of its comment
}

// heading returns the paragraphs that say what the code was compiled from.
func (p *Program) heading() []string {
	paragraphs := []string{"Metrics of the catalog " + p.Catalog + "."}
	var settings []string
	for _, binding := range p.Binder.Reach(p.Outputs...) {
		value, isKnown := p.Binder.Graph.Known(binding.Node)
		if binding.Def.Kind == model.Param && isKnown {
			settings = append(settings, setting(binding.Def, value))
		}
	}
	if settings != nil {
		slices.Sort(settings)
		paragraphs = append(paragraphs, "These params are compiled in: "+strings.Join(settings, ", ")+".")
	}
	return paragraphs
}

func setting(param *model.Def, value float64) string {
	if param.Boolean {
		return fmt.Sprintf("%s=%t", param.Name, value == 1)
	}
	return param.Name + "=" + syntax.FormatNumber(value)
}

// events names each column that is read. Its comment has the catalog's name for it, and the unit to give it in.
func (p *Program) events() []entry {
	defs := map[int]*model.Def{}
	for _, binding := range slices.Backward(p.Binder.Bindings) { // the first one that reads a column names it
		defs[binding.Column] = binding.Def
	}
	var entries []entry
	for i, column := range p.columnsRead() {
		name := p.Binder.Columns.Names[column]
		def := defs[column]
		summary := summarize(i, def.Name, def.Title, def.Unit)
		if eventname.Split(name).Scale.IsGiven() {
			summary = summarize(i, def.Name, def.Title, "") + ", in the unit that its name below has"
		}
		entries = append(entries, entry{name: name, paragraphs: []string{summary}})
	}
	return entries
}

func (p *Program) metrics() []entry {
	var entries []entry
	for i, output := range p.Outputs {
		def := output.Def
		paragraphs := []string{summarize(i, def.Name, def.Title, def.Unit), def.Description}
		entries = append(entries, entry{name: def.Name, paragraphs: slices.Concat(paragraphs, p.caveats(output))})
	}
	return entries
}

func summarize(index int, name, title, unit string) string {
	summary := fmt.Sprintf("[%d] %s", index, name)
	if title != "" {
		summary += ": " + title
	}
	if unit != "" {
		summary += " [" + unit + "]"
	}
	return summary
}

// caveats returns the bound of an output, and the notes that it has whatever the counts are.
func (p *Program) caveats(output *bind.Binding) []string {
	var caveats []string
	switch {
	case output.Never:
		caveats = append(caveats, "It never has a value.")
	case output.Bound == model.Lower:
		caveats = append(caveats, "Its value is a lower bound.")
	case output.Bound == model.Upper:
		caveats = append(caveats, "Its value is an upper bound.")
	case output.Bound == model.Approximate:
		caveats = append(caveats, "Its value is approximate.")
	}
	if output.Aggregated {
		caveats = append(caveats, "Its max_of, min_of, mean_of or count_of takes the counts for one sample, not a sum.")
	}
	for _, n := range p.Binder.NotesOf(output.Value) {
		caveats = append(caveats, fmt.Sprintf("Note (%s): %s", n.Code, n.Message))
	}
	return caveats
}

// comment returns the paragraphs as lines of comments.
func (l *language) comment(indent string, paragraphs []string) string {
	var out strings.Builder
	for _, paragraph := range paragraphs {
		for line := range strings.Lines(wrap.Text(visible(paragraph), commentWidth, "")) {
			out.WriteString(indent + l.commentLine(strings.TrimSpace(line)) + "\n")
		}
	}
	return out.String()
}

// visible puts text on one line, and escapes each character that is not printable. A compiler may reject
// one such as the byte order mark. Bytes that are not UTF-8 become U+FFFD.
func visible(text string) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// elements returns the lines between the braces of an array of names.
func (l *language) elements(entries []entry) string {
	var out strings.Builder
	for _, e := range entries {
		out.WriteString(l.comment("\t", e.paragraphs))
		out.WriteString("\t" + l.quote(e.name) + ",\n")
	}
	return out.String()
}
