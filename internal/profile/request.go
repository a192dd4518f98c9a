package profile

import (
	"errors"

	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase/hint"
)

// Needs are what a job will ask of the model, beyond the rows of its [Request].
// Each costs time and memory, so a reader keeps only what is needed.
type Needs struct {
	Calls bool // inclusive costs, edges and stacks
	Lines bool // source files and lines
}

// A Request says which rows a profile is to give, and so what its reader must keep.
type Request struct {
	By        []string // labels; with none that a site has, each row is a function
	Inclusive bool
	// Callers or Callees names a function. Each row is then one of its direct
	// callers or callees, with the cost that passes between the two.
	Callers, Callees string
	Needs            Needs
}

// Grain returns the grain of the rows.
func (r *Request) Grain() Grain { return grainOf(r.By) }

// Overlaps reports whether a cost may be in several rows. Such rows need a profile that records calls.
func (r *Request) Overlaps() bool { return r.Inclusive || r.asksForEdges() }

func (r *Request) asksForEdges() bool { return r.Callers != "" || r.Callees != "" }

// KeepsCalls reports whether the reader must keep stacks or arcs.
func (r *Request) KeepsCalls() bool { return r.Overlaps() || r.Needs.Calls }

// Detail returns the grain that the reader must keep.
func (r *Request) Detail() Grain {
	detail := r.Grain()
	if r.Needs.Calls || r.asksForEdges() {
		detail = detail.with(functionGrain)
	}
	if r.Needs.Lines {
		detail = detail.with(lineGrain)
	}
	return detail
}

// Check refuses settings that contradict each other.
func (r *Request) Check() error {
	switch {
	case r.Callers != "" && r.Callees != "":
		return hint.With(errors.New("give --callers or --callees, not both"), hint.Drop("--callees"))
	case r.Inclusive && r.asksForEdges():
		err := errors.New("the cost of a call includes all that it calls in turn; drop --inclusive")
		return hint.With(err, hint.Drop("--inclusive"))
	}
	return nil
}

var errNoStacks = errors.New("inclusive costs, callers and callees need call stacks, and this profile has none; " +
	"record it with perf record -g")

// Rows are the answer to a [Request].
type Rows struct {
	profile *Profile
	grain   Grain
	costs   siteCosts
}

// Rows takes the request that the profile was read for.
func (p *Profile) Rows(r *Request) (Rows, error) {
	costs, err := p.costsBySite(r)
	return Rows{profile: p, grain: r.Grain(), costs: costs}, err
}

// Len returns the number of rows.
func (r Rows) Len() int { return r.costs.length }

// At returns the labels and the cost of a row. All rows have the same names of labels.
func (r Rows) At(i int) ([]label.Label, Cost) {
	site, cost := r.costs.at(i)
	return r.profile.labelsOf(site, r.grain), cost
}

func (p *Profile) costsBySite(r *Request) (siteCosts, error) {
	switch {
	case r.Overlaps() && p.IsSampled() && !p.HasCalls():
		return siteCosts{}, errNoStacks
	case r.Inclusive:
		return p.Costs.inclusive(r.Grain(), p.Names), nil
	case r.Callers != "":
		return p.callersOf(r.Callers, r.Grain())
	case r.Callees != "":
		return p.calleesOf(r.Callees, r.Grain())
	}
	return p.Costs.self(r.Grain()), nil
}

func (p *Profile) callersOf(name string, g Grain) (siteCosts, error) {
	function, err := p.Find(name)
	if err != nil {
		return siteCosts{}, err
	}
	var callers table[Site]
	for e, cost := range p.Costs.edges(g, functionGrain) {
		if p.functionAt(e.callee) == function {
			callers.add(e.caller, cost)
		}
	}
	return costsOf(&callers), nil
}

func (p *Profile) calleesOf(name string, g Grain) (siteCosts, error) {
	function, err := p.Find(name)
	if err != nil {
		return siteCosts{}, err
	}
	var callees table[Site]
	for e, cost := range p.Costs.edges(functionGrain, g) {
		if p.functionAt(e.caller) == function {
			callees.add(e.callee, cost)
		}
	}
	return costsOf(&callees), nil
}
