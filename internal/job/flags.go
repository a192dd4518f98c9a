package job

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/phrase"
)

// Flags returns the flags that ask for what the spec does, each with its value, apart from the catalog and the output.
func (s *Spec) Flags() []string {
	var flags flagList
	flags.addList("--metrics", s.Select.Metrics)
	flags.addList("--group", s.Select.Groups)
	for _, formula := range s.Select.Formulas {
		flags.add("--expr", formula.Name+"="+formula.Expr)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Select.Params)) {
		flags.add("--param", name+"="+string(number.Append(nil, s.Select.Params[name])))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Select.ParamLabels)) {
		flags.add("--param", name+"=@"+s.Select.ParamLabels[name])
	}
	flags.addNumber("--level", s.Select.Level)
	flags.add("--input", s.Source.Format)
	flags.add("--encoding", s.Source.Encoding)
	flags.add("--decimal", s.Source.Decimal)
	flags.addSwitch("--inclusive", s.Source.Inclusive)
	flags.add("--callers", s.Source.Callers)
	flags.add("--callees", s.Source.Callees)
	flags.addSwitch("--delta", s.Source.Delta)
	for _, condition := range s.Source.Where {
		flags.add("--where", condition)
	}
	flags.addList("--by", s.Source.By)
	flags.addSwitch("--total", s.Source.Total)
	flags.addSwitch("--merge", s.Source.Merge)
	flags.addList("--concurrent", s.Source.Concurrent)
	flags.addList("--sequential", s.Source.Sequential)
	flags.add("--sort", s.Order.Sort)
	flags.addSwitch("--ascending", s.Order.Ascending)
	flags.addNumber("--top", s.Order.Top)
	for _, condition := range s.FailIf {
		flags.add("--fail-if", condition)
	}
	return flags
}

// A flagList leaves out each flag that has its zero value.
type flagList []string

func (l *flagList) add(name, value string) {
	if value != "" {
		*l = append(*l, phrase.ShellLine([]string{name, value}))
	}
}

func (l *flagList) addList(name string, values []string) { l.add(name, strings.Join(values, ",")) }

func (l *flagList) addNumber(name string, value int) {
	if value != 0 {
		l.add(name, strconv.Itoa(value))
	}
}

func (l *flagList) addSwitch(name string, isOn bool) {
	if isOn {
		*l = append(*l, name)
	}
}
