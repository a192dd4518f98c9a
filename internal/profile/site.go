package profile

import (
	"slices"
	"strconv"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/list"
)

// A Name stands for a text in [Names]. The zero value stands for "".
type Name int32

// Names keeps each distinct text of a profile once. The zero value is empty.
type Names struct {
	texts  []string
	byText map[string]Name
}

// Intern returns the name of a text, which it copies if it is new.
func (n *Names) Intern(text []byte) Name {
	name, ok := n.byText[string(text)]
	if ok || len(text) == 0 {
		return name
	}
	if n.byText == nil {
		n.byText = map[string]Name{}
	}
	copied := string(text)
	n.texts = append(n.texts, copied)
	name = Name(len(n.texts))
	n.byText[copied] = name
	return name
}

// Text returns what a name stands for.
func (n *Names) Text(name Name) string {
	if name == 0 {
		return ""
	}
	return n.texts[name-1]
}

// CheckSize refuses more names than the limit.
func (n *Names) CheckSize() error {
	const most = 3 * maxSites // for functions, files and objects
	if len(n.texts) > most {
		return failure.Errorf(failure.ErrLimit, "more than the limit of %d distinct names", most)
	}
	return nil
}

// A Site is where a cost arises. A field that is not known is 0.
type Site struct {
	Function Name
	Home     Name // the source file of the function
	Object   Name
	File     Name // the source file of Line, which differs from Home for inlined code
	Part     Name
	Thread   Name
	Line     int64
}

// A Grain says which fields of a [Site] are kept apart. Costs are summed over the others.
type Grain struct{ Function, Home, Object, File, Part, Thread, Line bool }

var (
	// functionGrain keeps whole functions, with the lines that were inlined into them from other files.
	functionGrain = Grain{Function: true, Home: true, Object: true}
	lineGrain     = Grain{Function: true, Home: true, Object: true, File: true, Line: true}
)

// grainOf returns the grain for the labels that the caller groups by. If none applies, it is whole functions.
func grainOf(by []string) Grain {
	has := func(name string) bool { return list.ContainsFold(by, name) }
	g := Grain{
		Function: has(label.Function),
		File:     has(label.File) || has(label.Line), // a line number means nothing without its file
		Object:   has(label.Object),
		Line:     has(label.Line),
		Part:     has(label.Part),
		Thread:   has(label.Thread),
	}
	if g == (Grain{}) {
		return functionGrain
	}
	return g
}

// IsFunctions reports whether each site of the grain is a function.
func (g Grain) IsFunctions() bool { return g == functionGrain || g == Grain{Function: true} }

// with returns the grain that keeps apart all that either does.
func (g Grain) with(other Grain) Grain {
	return Grain{
		Function: g.Function || other.Function,
		Home:     g.Home || other.Home,
		Object:   g.Object || other.Object,
		File:     g.File || other.File,
		Part:     g.Part || other.Part,
		Thread:   g.Thread || other.Thread,
		Line:     g.Line || other.Line,
	}
}

// of returns s with 0 in the fields that are not kept apart.
func (g Grain) of(s Site) Site {
	return Site{
		Function: keep(s.Function, g.Function),
		Home:     keep(s.Home, g.Home),
		Object:   keep(s.Object, g.Object),
		File:     keep(s.File, g.File),
		Part:     keep(s.Part, g.Part),
		Thread:   keep(s.Thread, g.Thread),
		Line:     keep(s.Line, g.Line),
	}
}

func keep[T Name | int64](v T, kept bool) T {
	if !kept {
		return 0
	}
	return v
}

// labelsOf returns those labels of a site that the grain keeps apart and the input has.
func (p *Profile) labelsOf(s Site, g Grain) []label.Label {
	const usualLabels = 3 // function, file and object
	labels := make([]label.Label, 0, usualLabels)
	add := func(kept bool, name, value string) {
		if kept && slices.Contains(p.Labels, name) {
			labels = append(labels, label.Label{Name: name, Value: value})
		}
	}
	isWholeFunction := g == functionGrain
	add(g.Part, label.Part, p.Names.Text(s.Part))
	add(g.Thread, label.Thread, p.Names.Text(s.Thread))
	add(g.Function, label.Function, p.Names.Text(s.Function))
	add(isWholeFunction && p.HasHomes, label.File, p.Names.Text(s.Home))
	add(g.File, label.File, p.Names.Text(s.File))
	add(g.Line, label.Line, strconv.FormatInt(s.Line, 10))
	add(g.Object && (p.HasObjects || !isWholeFunction), label.Object, p.Names.Text(s.Object))
	return labels
}
