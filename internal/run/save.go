package run

import (
	"errors"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/catalogs"
	"example.com/metricc.git/internal/saved"
)

// save writes the saved file, if the user asked for one.
func (r *runner) save(counts []byte) error {
	if r.Save == nil {
		return nil
	}
	if err := r.saveHeader(); err != nil {
		return err
	}
	_, err := r.Save.Write(counts)
	r.isSaved = err == nil
	return err
}

// saveHeader writes the lines of the saved file that come before the tool's output.
func (r *runner) saveHeader() error {
	header := &saved.Header{
		Command: r.Program.Args,
		Tool:    r.Tool,
		AllCPUs: r.AllCPUs,
		Drilled: r.Drill,
		Catalog: r.savedCatalog,
	}
	if r.host != nil {
		header.CPU = r.host.CPU
		header.ModelName = r.host.ModelName
	}
	header.SetOptions(&catalog.Options{Metrics: r.metrics, Formulas: r.Job.Select.Formulas, Params: r.params})
	line, err := header.Line()
	if err != nil {
		return err
	}
	_, err = r.Save.Write(slices.Concat(line, r.notes()))
	return err
}

// describeCatalog notes how to load the catalog again, before the program can change its files.
func (r *runner) describeCatalog() error {
	if r.Save == nil {
		return nil
	}
	choice := r.Job.Source.Catalog
	r.savedCatalog = saved.Catalog{Name: r.catalog.Name(), Version: r.catalog.Version(), Base: choice.Base}
	detected := choice.Detected()
	switch {
	case choice.Name == catalogs.HostName && detected.Text != "":
		r.savedCatalog.Files = []saved.File{{Path: "host.toml", Text: detected.Text}}
		return nil
	case choice.Base == catalogs.HostName && detected.Text != "":
		return errors.New("--save cannot keep --base host where the host has no built-in catalog; " +
			"save that catalog with `metricc import`, and extend it")
	case choice.Base == catalogs.HostName:
		r.savedCatalog.Base = detected.Catalog.Name()
	}
	var err error
	r.savedCatalog.Files, err = saved.ReadFiles(r.catalog)
	return err
}
