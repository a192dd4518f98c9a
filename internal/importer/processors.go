package importer

import (
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"example.com/metricc.git/internal/importer/files"
	"example.com/metricc.git/internal/importer/pmu"
	"example.com/metricc.git/internal/list"
	"example.com/metricc.git/internal/phrase"
)

// This file finds the processors that a source is for, so that `run` can tell when it is on another.

//go:embed processors.toml
var processorsTOML string

// processorTables is the content of processors.toml. Each value is TOML for the items of the key cpus.
type processorTables struct {
	ByEvent    map[string]string `toml:"by_event"`
	ByRevision map[string]string `toml:"by_revision"`
	ByName     map[string]string `toml:"by_name"`
}

var processors = sync.OnceValue(func() processorTables {
	var t processorTables
	if _, err := toml.Decode(processorsTOML, &t); err != nil {
		panic(err) // the file is part of the program, and any test of an import finds this
	}
	return t
})

// findProcessors sets the processors that the names of the files or of their folders stand for.
// It sets none if no name is known, or if the names disagree. It remarks on names of different processors.
func (d *draft) findProcessors(inputs []files.File) {
	var names, found []string
	for _, f := range inputs {
		name := processorName(f)
		if name != "" {
			names = append(names, name)
			found = append(found, processors().ByName[name])
		}
	}
	if len(list.Distinct(found)) == 1 {
		d.cpus = found[0]
		return
	}
	d.remarkOnMixedProcessors(names)
}

// remarkOnMixedProcessors says so if the names are those of more than one processor and its variants.
func (d *draft) remarkOnMixedProcessors(names []string) {
	names = list.Distinct(names)
	slices.Sort(names)
	// A variant, such as sapphirerapidshbm, has the events of the processor whose name it extends, which sorts first.
	isAnother := func(name string) bool { return !strings.HasPrefix(name, names[0]) }
	if slices.ContainsFunc(names, isAnother) {
		d.remarks = append(d.remarks, "the files are for different processors, "+phrase.List(names)+
			"; an encoding from one may count something else on another, so import the files of one processor")
	}
}

// processorName returns the key of ByName that a file or its folder is named after, or "".
func processorName(f files.File) string {
	if f.IsStream {
		return ""
	}
	firstWord, _, _ := strings.Cut(files.Stem(f.Path), "_")
	folder := files.Stem(filepath.Dir(f.Path))
	for _, name := range []string{strings.ToLower(firstWord), strings.ToLower(folder)} {
		if _, ok := processors().ByName[name]; ok {
			return name
		}
	}
	return ""
}

// processorsOfVendor returns all the processors of the vendor whose events the source has.
// It returns "" if the events are of no known vendor, or of several.
func (d *draft) processorsOfVendor() string {
	kinds := slices.Concat([]string{""}, d.pmu.Kinds())
	var found []string
	for _, event := range slices.Sorted(maps.Keys(processors().ByEvent)) {
		hasIt := func(kind string) bool { return d.hasEvent(d.onKind(event, kind)) }
		if slices.ContainsFunc(kinds, hasIt) {
			found = append(found, processors().ByEvent[event])
		}
	}
	if len(list.Distinct(found)) != 1 {
		return ""
	}
	return found[0]
}

// An armProduct is the core that a telemetry specification describes.
type armProduct struct {
	Implementer pmu.Text
	Part        pmu.Text `json:"part_num"`
	Variant     pmu.Text `json:"major_revision"`
	Revision    pmu.Text `json:"minor_revision"`
}

// processors returns "" if the specification does not identify the core.
func (p armProduct) processors() string {
	armNumber := regexp.MustCompile(`^0x[0-9a-fA-F]{1,3}$`)
	if !armNumber.MatchString(string(p.Implementer)) || !armNumber.MatchString(string(p.Part)) {
		return ""
	}
	revision := fmt.Sprintf("%s r%sp%s", p.Part, p.Variant, p.Revision)
	if cpus, ok := processors().ByRevision[strings.ToLower(revision)]; ok {
		return cpus
	}
	return fmt.Sprintf("{ implementer = %q, part = %q }", p.Implementer, p.Part)
}

// settleProcessors falls back on the vendor if the reader found no processor.
func (d *draft) settleProcessors() {
	if d.cpus == "" {
		d.cpus = d.processorsOfVendor()
	}
}

func (d *draft) isIntel() bool { return strings.Contains(d.cpus, `"GenuineIntel"`) }
