package catalogs

import (
	"fmt"
	"slices"
	"strings"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/expr"
	"example.com/metricc.git/internal/number"
	"example.com/metricc.git/internal/phrase/hint"
)

// ParseParams reads values of -p, such as smt=true.
func ParseParams(settings []string) (map[string]float64, error) {
	params := map[string]float64{}
	for _, setting := range settings {
		name, text, hasValue := strings.Cut(setting, "=")
		value, ok := ParamValue(text, '.')
		if !hasValue || !ok {
			err := fmt.Errorf("-p %s: want a name and a number, true or false, as in -p smt=true", setting)
			return nil, hint.With(err, hint.List("params", ""))
		}
		params[strings.TrimSpace(name)] = value
	}
	return params, nil
}

// CutParamLabels takes the values of -p that name a label, such as smt=@smt, from the
// others. It returns the label of each such param. The last setting of a param wins.
func CutParamLabels(settings []string) (labels map[string]string, others []string) {
	labels = map[string]string{}
	for _, setting := range settings {
		name, text, _ := strings.Cut(setting, "=")
		name = strings.TrimSpace(name)
		if label, isLabel := strings.CutPrefix(strings.TrimSpace(text), "@"); isLabel {
			labels[name] = label
		} else {
			delete(labels, name)
			others = append(others, setting)
		}
	}
	return labels, others
}

// ParamValue reads a number, or a word for true or false.
func ParamValue(text string, decimal byte) (value float64, ok bool) {
	text = strings.TrimSpace(text)
	switch strings.ToLower(text) {
	case "true", "on", "yes":
		return 1, true
	case "false", "off", "no":
		return 0, true
	}
	value, err := number.Parse(text, decimal)
	return value, err == nil
}

// ParseFormulas reads values of -e, such as ipc2=instructions/cycles.
func ParseFormulas(definitions []string) ([]catalog.Formula, error) {
	var formulas []catalog.Formula
	for _, definition := range definitions {
		name, text, hasName := cutFormula(definition)
		if !hasName {
			err := fmt.Errorf("-e %s: want a name and a formula, as in -e 'ipc2=instructions/cycles'", definition)
			return nil, hint.With(err, hint.Edit("try", withNamedFormulas))
		}
		formulas = append(formulas, catalog.Formula{Name: strings.TrimSpace(name), Expr: text})
	}
	return formulas, nil
}

// cutFormula splits a value of -e. The "=" of a comparison, such as a >= b, does not end a name.
func cutFormula(definition string) (name, text string, hasName bool) {
	name, text, hasEquals := strings.Cut(definition, "=")
	isComparison := strings.HasPrefix(text, "=") || strings.TrimRight(name, "<>!") != name
	return name, text, hasEquals && !isComparison
}

// withNamedFormulas gives a name to each -e that has none.
func withNamedFormulas(c hint.Command) hint.Command {
	c.Flags = slices.Clone(c.Flags)
	named := 0
	for i, flag := range c.Flags {
		_, _, hasName := cutFormula(flag.Value)
		if flag.Name != "-e" || hasName || flag.Value == "" {
			continue
		}
		named++
		c.Flags[i].Value = fmt.Sprintf("formula%d=%s", named, flag.Value)
		isCondition := strings.ContainsAny(flag.Value, "<>=") && !strings.Contains(flag.Value, "?")
		if isCondition { // a metric must be a number
			c.Flags[i].Value += " ? 1 : 0"
		}
	}
	return c
}

// NamesUsed returns the names that the options and the conditions mention. Any of them may be a column of the input.
func NamesUsed(opts *catalog.Options, conditions ...string) []string {
	formulas := slices.Clone(conditions)
	for _, formula := range opts.Formulas {
		formulas = append(formulas, formula.Expr)
	}
	names := slices.Clone(opts.Metrics)
	for _, formula := range formulas {
		used, _ := expr.Names(formula) // compiling it reports the fault
		names = append(names, used...)
	}
	return names
}
