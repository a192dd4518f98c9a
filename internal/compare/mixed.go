package compare

import (
	"fmt"
	"maps"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/counts"
	"example.com/metricc.git/internal/selection"
)

// A nameChecker fits the user's flags to each file of a folder. The files may be for different
// catalogs, so a name such as Ir is a mistake only if it is unknown for all of them.
type nameChecker struct {
	refusals []refusal       // the first of each flag
	isKnown  map[string]bool // for each flag that was tried, whether it suits some file
}

// A refusal is why a flag, with its value, does not suit some file.
type refusal struct {
	flag string
	err  error
}

// accepts records the outcome of trying a flag on a file, and reports whether it suits.
func (n *nameChecker) accepts(flag string, err error) bool {
	if n.isKnown == nil {
		n.isKnown = map[string]bool{}
	}
	_, wasTried := n.isKnown[flag]
	if err != nil && !wasTried {
		n.refusals = append(n.refusals, refusal{flag: flag, err: err})
	}
	n.isKnown[flag] = n.isKnown[flag] || err == nil
	return err == nil
}

// unknownToAll returns the error of the first flag that suits no file, or nil.
func (n *nameChecker) unknownToAll() error {
	for _, r := range n.refusals {
		if !n.isKnown[r.flag] {
			return r.err
		}
	}
	return nil
}

// narrow removes from the spec of a pair of files what their catalog and events do not know.
// If that is all that the user chose, the files get their default metrics.
func (n *nameChecker) narrow(f *filePair) error {
	asked := f.spec.Select.Options
	lists := f.eventLists()
	try := func(opts catalog.Options) (*selection.Selection, error) {
		return selection.New(f.old.Inputs.Catalog(), &opts, lists)
	}
	suits := func(flag string, opts catalog.Options) bool {
		_, err := try(opts)
		return n.accepts(flag, err)
	}
	kept := catalog.Options{Params: map[string]float64{}}
	for _, name := range slices.Sorted(maps.Keys(asked.Params)) { // so that the same one is reported each time
		value := asked.Params[name]
		if suits("-p "+name, catalog.Options{Params: map[string]float64{name: value}}) {
			kept.Params[name] = value
		}
	}
	kept.Formulas = n.suitableFormulas(asked.Formulas, try)
	for _, name := range asked.Metrics {
		if suits("-m "+name, catalog.Options{Metrics: []string{name}, Formulas: kept.Formulas}) {
			kept.Metrics = append(kept.Metrics, name)
		}
	}
	for _, name := range asked.Groups {
		if suits("-g "+name, catalog.Options{Groups: []string{name}}) {
			kept.Groups = append(kept.Groups, name)
		}
	}
	f.spec.Select.Options = kept
	probe, err := try(kept)
	if err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	n.narrowUses(f, probe)
	return nil
}

// suitableFormulas tries the formulas together, since one may use a later one, and then one after another.
func (n *nameChecker) suitableFormulas(
	formulas []catalog.Formula, try func(catalog.Options) (*selection.Selection, error),
) []catalog.Formula {
	if formulas == nil {
		return nil
	}
	_, errOfAll := try(catalog.Options{Formulas: formulas})
	var kept []catalog.Formula
	for _, formula := range formulas {
		var err error
		if errOfAll != nil {
			_, err = try(catalog.Options{Formulas: append(slices.Clip(kept), formula)})
		}
		if n.accepts("-e "+formula.Name, err) {
			kept = append(kept, formula)
		}
	}
	return kept
}

// narrowUses does for --sort and --fail-if what narrow does for the metrics. It changes probe.
func (n *nameChecker) narrowUses(f *filePair, probe *selection.Selection) {
	if f.spec.Order.Sort != "" {
		_, err := probe.Need(f.spec.Order.Sort)
		if !n.accepts("--sort", err) {
			f.spec.Order.Sort = ""
		}
	}
	var conditions []string
	for _, condition := range f.spec.FailIf {
		_, err := newPairGate(condition, probe)
		if n.accepts("--fail-if "+condition, err) {
			conditions = append(conditions, condition)
		}
	}
	f.spec.FailIf = conditions
}

// assignGates settles which conditions judge which files of the folders. A condition applies to all the files of a
// format if one of them has one of its metrics. So a condition on Ir does not apply to Go's benchmarks, but one
// on allocations applies even to the one Go file that was made without -benchmem, and fails there.
func (c *comparer) assignGates() {
	formatsOf := map[string][]counts.Format{} // by condition
	for _, f := range c.files {
		format := f.old.Inputs.Format()
		for _, g := range f.gates {
			formats := formatsOf[g.Condition()]
			if !slices.Contains(formats, format) && f.hasAnOperandOf(g) {
				formatsOf[g.Condition()] = append(formats, format)
			}
		}
	}
	for _, f := range c.files {
		f.gates = slices.DeleteFunc(f.gates, func(g *pairGate) bool {
			formats := formatsOf[g.Condition()]
			// A condition that no file has the metrics for stays, so that it fails and says what is absent.
			return formats != nil && !slices.Contains(formats, f.old.Inputs.Format())
		})
	}
}

// hasAnOperandOf reports whether the events of either side can give one of the metrics in a condition.
func (f *filePair) hasAnOperandOf(g *pairGate) bool {
	for _, events := range f.selection.Lists {
		program, err := f.selection.Program(events)
		if err != nil {
			continue // comparing the samples that have these events reports it
		}
		metrics := program.Metrics()
		for _, o := range g.operands {
			if metrics[o.metric].Missing == nil {
				return true
			}
		}
	}
	return len(g.operands) == 0
}
