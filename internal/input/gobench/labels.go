package gobench

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/metricc.git/internal/failure"
	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/input/suite"
	"example.com/metricc.git/internal/label"
)

// The configuration keys that go test prints.
const (
	keyPkg  = "pkg"
	keyCPU  = "cpu"
	keyArch = "goarch"
	keyOS   = "goos"
)

const (
	// maxKeys is how many configuration keys are kept. A log can have any number of lines that look like them.
	maxKeys    = 100
	maxConfigs = 100_000
)

// A config has the keys that lines such as "goos: linux" have set. Results share it.
type config map[string]string

func (c config) get(key string) string { return c[key] }

// A liveConfig is the config that holds for the next result. The zero value is empty.
type liveConfig struct {
	config
	isShared  bool // a result has it, so it must be copied before it is changed
	snapshots int
}

func (c *liveConfig) hasRoomFor(key string) bool {
	_, isSet := c.config[key]
	return isSet || len(c.config) < maxKeys
}

func (c *liveConfig) set(key, value string) {
	if c.get(key) == value {
		return
	}
	if c.isShared || c.config == nil {
		own := config{}
		maps.Copy(own, c.config)
		c.config = own
		c.isShared = false
	}
	c.config[key] = value
}

// snapshot returns the config for a result to keep.
func (c *liveConfig) snapshot() (config, error) {
	if !c.isShared {
		c.isShared = true
		c.snapshots++
	}
	if c.snapshots > maxConfigs {
		return nil, failure.Errorf(failure.ErrLimit,
			"the configuration changes between results more than the limit of %d times", maxConfigs)
	}
	return c.config, nil
}

// parseConfig takes a line that sets a key, and ignores any other.
func (p *parser) parseConfig(line string) error {
	key, value, ok := cutConfig(line)
	if !ok {
		return nil
	}
	isStandard := key == keyPkg || key == keyCPU || key == keyArch || key == keyOS
	if !isStandard && !p.config.hasRoomFor(key) {
		p.ctx.Warn("configuration keys past the limit of %d are ignored, "+
			"so results that differ only in those are taken for repeats", maxKeys)
		return nil
	}
	if key == keyPkg {
		if p.current.hasHeader { // test binaries that are run by hand print no closing line
			if err := p.endPackage(p.config.get(keyPkg)); err != nil {
				return err
			}
		}
		p.current.hasHeader = true
	}
	p.config.set(key, value)
	return nil
}

// cutConfig splits "key: value". As Go's format has it, a key starts in lower case and has no capitals or spaces.
func cutConfig(line string) (key, value string, ok bool) {
	key, value, hasColon := strings.Cut(line, ":")
	first, _ := utf8.DecodeRuneInString(key)
	isBarred := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsUpper(r) }
	if !hasColon || !unicode.IsLower(first) || strings.ContainsFunc(key, isBarred) {
		return "", "", false
	}
	isSeparated := value == "" || value[0] == ' ' || value[0] == '\t'
	return key, strings.TrimSpace(value), isSeparated
}

// labels returns those of each origin.
func (p *parser) labels() [][]record.Label {
	keys := p.varyingKeys()
	suffix := p.commonSuffix()
	all := make([][]record.Label, len(p.origins))
	for i, from := range p.origins {
		var labels []record.Label
		if pkg := from.config.get(keyPkg); pkg != "" {
			labels = append(labels, record.Label{Name: label.Pkg, Value: pkg})
		}
		name := from.name
		if !from.isMeasured && name != "" && !strings.HasSuffix(name, suffix) {
			name += suffix // go test leaves it out of a failure in the first iteration
		}
		if from.isMeasured || name != "" {
			labels = append(labels, record.Label{Name: label.Benchmark, Value: name})
		}
		for _, key := range keys {
			if value := from.config.get(key); value != "" {
				labels = append(labels, suite.Param(key, value))
			}
		}
		all[i] = labels
	}
	return all
}

// varyingKeys returns the keys that have several values for one benchmark. As in
// benchstat, such results are not repeats of each other, so these keys become labels.
// A key does not vary just because earlier results lack it: it may be a later benchmark's own output.
func (p *parser) varyingKeys() []string {
	type benchmark struct{ pkg, name string }
	previous := map[benchmark]config{}
	varies := map[string]bool{}
	for _, from := range p.origins {
		if !from.isMeasured {
			continue
		}
		id := benchmark{pkg: from.config.get(keyPkg), name: from.name}
		for key, before := range previous[id] {
			if before != from.config.get(key) {
				varies[key] = true
			}
		}
		previous[id] = from.config
	}
	return slices.Sorted(maps.Keys(varies))
}

// commonSuffix returns the ending such as "-8" that all the measured benchmarks have, or "".
func (p *parser) commonSuffix() string {
	common := ""
	for _, from := range p.origins {
		if !from.isMeasured {
			continue
		}
		suffix := procsSuffix(from.name)
		differs := common != "" && suffix != common
		if suffix == "" || differs {
			return ""
		}
		common = suffix
	}
	return common
}

// procsSuffix returns the ending such as "-8" in which go test gives GOMAXPROCS, or "".
func procsSuffix(name string) string {
	stem := strings.TrimRight(name, "0123456789")
	digits := strings.TrimPrefix(name, stem)
	if digits == "" || !strings.HasSuffix(stem, "-") {
		return ""
	}
	return "-" + digits
}

// setup returns what the results were measured on.
func (p *parser) setup() []record.Setting {
	var setup []record.Setting
	if cpu := p.valuesOf(keyCPU); cpu != "" {
		setup = append(setup, record.CPU(cpu))
	}
	if arch := p.valuesOf(keyArch); arch != "" {
		setup = append(setup, record.Platform("architecture", arch))
	}
	if system := p.valuesOf(keyOS); system != "" {
		setup = append(setup, record.Platform("operating system", system))
	}
	return setup
}

// valuesOf lists the values that a key had for any result.
func (p *parser) valuesOf(key string) string {
	seen := map[string]bool{}
	for _, from := range p.origins {
		seen[from.config.get(key)] = true
	}
	delete(seen, "")
	return strings.Join(slices.Sorted(maps.Keys(seen)), " and ")
}
