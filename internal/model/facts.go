package model

import (
	"example.com/metricc.git/internal/fault"
	"example.com/metricc.git/internal/tomldoc"
)

// A Fact is something about a machine, or about how it is measured, that can set a param.
type Fact string

// The facts. The first two are true or false, and the others are numbers.
const (
	FactSMT            Fact = "smt"
	FactWholeCores     Fact = "whole_cores" // every thread of each core is counted, as with perf stat -a
	FactCPUs           Fact = "cpus"
	FactCores          Fact = "cores"
	FactDies           Fact = "dies"
	FactSockets        Fact = "sockets"
	FactThreadsPerCore Fact = "threads_per_core"
	FactCoresPerSocket Fact = "cores_per_socket"
)

func (d *decoder) fact(v *tomldoc.Value) Fact {
	return Fact(d.choice(v, string(FactSMT), string(FactWholeCores), string(FactCPUs), string(FactCores),
		string(FactDies), string(FactSockets), string(FactThreadsPerCore), string(FactCoresPerSocket)))
}

// checkHostKeys reports a param whose type is not that of what the host would set it to.
func (d *decoder) checkHostKeys(def *Def, table *tomldoc.Value) {
	host := table.Get("host")
	cpus := table.Get("cpus")
	factIsBoolean := def.Fact == FactSMT || def.Fact == FactWholeCores
	switch {
	case host != nil && cpus != nil:
		d.fail(cpus.KeyPos, fault.BadValue, "has both host and cpus, and only one can set it")
	case cpus != nil && !def.Boolean:
		d.fail(cpus.KeyPos, fault.Type, `cpus sets it to true or false, so it needs type = "bool"`)
	case host != nil && factIsBoolean && !def.Boolean:
		d.fail(host.Pos, fault.Type, `the host sets it to true or false, so it needs type = "bool"`)
	case host != nil && !factIsBoolean && def.Boolean:
		d.fail(host.Pos, fault.Type, "the host sets it to a number, but it is true or false")
	}
}

// ParamsFor returns the names of the params that a fact sets. The PMU's smt_param is one for [FactSMT].
func (c *Catalog) ParamsFor(fact Fact) []string {
	var names []string
	for _, param := range c.All(Param) {
		isSMTParam := fact == FactSMT && param.Name == c.PMU.SMTParam
		if param.Fact == fact || isSMTParam {
			names = append(names, param.Name)
		}
	}
	return names
}
