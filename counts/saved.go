package counts

import (
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/saved"
)

// Saved is what `metricc run --save` keeps beside the counts. Compiling a sample's
// events with Catalog and Options gives the values that the run showed.
type Saved struct {
	// Catalog is the one that the events were planned with. The reader knows events by it, and not by Options.Catalog.
	Catalog *catalog.Catalog
	// Options have the metrics that were measured, the user's formulas, and the params, also those of the host.
	Options catalog.Options
	// CPU is the processor's identity as perf writes it, such as GenuineIntel-6-8F-8, or "".
	CPU string
	// Command is the program that was measured, and its arguments.
	Command []string
	// Drilled says that `run --drill` made the runs. Each then counted the events of a further
	// level of top-down, so they are not repeats, even where Description.Kind is Repeats.
	Drilled bool
}

func (r *Reader) loadSaved(line []byte) error {
	if saved.IsNote(line) {
		n, err := saved.ParseNote(line)
		r.savedNotes = append(r.savedNotes, n)
		return err
	}
	header, err := saved.Parse(line)
	if err != nil {
		return err
	}
	cat, err := header.Catalog.Load()
	if err != nil {
		return err
	}
	r.names.catalog = cat
	r.savedSetup = setupOf(header)
	r.saved = &Saved{
		Catalog: cat,
		Options: header.Options(),
		CPU:     header.CPU,
		Command: header.Command,
		Drilled: header.Drilled,
	}
	return nil
}

// addSavedNotes puts the notes of the whole run on each count of a sample.
func (r *Reader) addSavedNotes(s *Sample) {
	if r.savedNotes == nil {
		return
	}
	s.Notes = slices.Clip(s.Notes)
	for _, n := range r.savedNotes {
		for column := range s.Counts {
			s.Notes = append(s.Notes, catalog.ColumnNote{Column: column, Code: n.Code, Message: n.Message})
		}
	}
	s.Gaps = nil
	s.markGaps()
}
