package benchlines

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/phrase"
)

// configLabels are written as configuration lines, and not in the name.
// benchstat makes a table for each of their values.
var configLabels = []string{label.Input, label.Pkg}

const (
	// maxText is the most bytes of a name, a unit or a configuration value.
	maxText = 8 << 10
	// maxNames is how many names are remembered. An endless series may keep bringing new ones.
	maxNames = 2_000_000
)

// A namer gives each set of labels a name of its own. Replacing white space can make two
// names equal, and their results would pass for repeats. The later then gets "#01", as in go test.
type namer struct {
	moment  string // the label of a series' times, or ""
	seed    maphash.Seed
	numbers map[uint64]int // of the name of each set of labels, by a hash of those
	uses    map[uint64]int // how many sets of labels have had each name, by a hash of that
}

func newNamer(moment string) namer {
	return namer{moment: moment, seed: maphash.MakeSeed(), numbers: map[uint64]int{}, uses: map[uint64]int{}}
}

// nameOf returns a name such as BenchmarkSort/size=64, or BenchmarkSample/cpu=CPU0 without the label benchmark.
func (n *namer) nameOf(labels []label.Label) string {
	var config, parts []label.Label
	for _, l := range labels {
		switch {
		case l.Value == "" || l.Name == n.moment || strings.EqualFold(l.Name, label.Run):
		case slices.Contains(configLabels, l.Name):
			config = append(config, l)
		default:
			parts = append(parts, l)
		}
	}
	name := unnumberedName(parts)
	configKey := label.AppendKey(nil, config)
	labelsHash := maphash.Bytes(n.seed, label.AppendKey(slices.Clip(configKey), parts))
	number, isKnown := n.numbers[labelsHash]
	if !isKnown && len(n.numbers) < maxNames {
		nameHash := maphash.String(n.seed, string(configKey)+name)
		number = n.uses[nameHash]
		n.uses[nameHash]++
		n.numbers[labelsHash] = number
	}
	if number > 0 {
		return fmt.Sprintf("%s#%02d", name, number)
	}
	return name
}

func unnumberedName(labels []label.Label) string {
	var name strings.Builder
	base := cmp.Or(label.Value(labels, label.Benchmark), "Sample")
	first, _ := utf8.DecodeRuneInString(base)
	if unicode.IsLower(first) { // to Go's tools, Benchmarking is a word, and not the name of a benchmark
		name.WriteByte('_')
	}
	name.WriteString(base)
	for _, l := range labels {
		if l.Name != label.Benchmark {
			name.WriteString("/" + l.Name + "=" + l.Value)
		}
	}
	return "Benchmark" + asOneWord(name.String())
}

// asOneWord returns text with an underscore for each space, and with escapes for its control characters.
func asOneWord(text string) string {
	spaceless := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return '_'
		}
		return r
	}, text)
	return shortened(phrase.Printable(spaceless))
}

// configValue returns text that stays on its line.
func configValue(text string) string { return shortened(phrase.Printable(text)) }

func shortened(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "")
}
