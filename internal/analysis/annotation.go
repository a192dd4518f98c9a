package analysis

// An Annotation is the source of some functions, with the results of each line.
//
// Every cost in it is a list of rows. There is one row, unless the events were
// recorded apart for several privilege levels or kinds of core.
type Annotation struct {
	Header    *Header
	Variants  []string // those of Header.Labels that tell the rows of one cost apart
	Functions []AnnotatedFunction
	Sources   []string // the files that were read
	Remarks   []string // whole sentences
}

// An AnnotatedFunction is one function. Its own source file comes first.
type AnnotatedFunction struct {
	Name, Object string
	Total        []*Row
	Files        []AnnotatedFile
	Unplaced     []*Row // the cost that has no source line, or nil

	ColdLines int    // how many lines have a cost, but too little to be shown
	Cold      []*Row // their sum; nil if there are none, or if their costs overlap
}

// LineRows returns the costs of all the lines that are shown.
func (f *AnnotatedFunction) LineRows() []*Row {
	var rows []*Row
	for _, file := range f.Files {
		for _, line := range file.Lines {
			rows = append(rows, line.Rows...)
		}
	}
	return rows
}

// An AnnotatedFile is the lines that one function has in one source file.
type AnnotatedFile struct {
	Path      string // as the profile has it
	IsInlined bool   // the function is known to be from another file
	HasText   bool   // the source could be read
	Doubt     string // a few words on what is wrong with the source, or ""
	Lines     []AnnotatedLine
}

// An AnnotatedLine is one source line. Lines are in order, and cold stretches are left out between them.
type AnnotatedLine struct {
	Number int64
	Text   string // without its line ending; it may have control characters
	Rows   []*Row // nil if the function has no cost there
}
