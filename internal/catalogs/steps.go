package catalogs

import (
	"errors"
	"slices"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/phrase/hint"
)

// WithSteps adds to the error for a name that cat lacks the command with the nearest name, or else the one that
// lists the names. It changes no other error, nor one that has a step already. For a built-in's name, cat may be nil.
func WithSteps(err error, cat *catalog.Catalog) error {
	unknown, ok := errors.AsType[*catalog.UnknownNameError](err)
	if !ok || hint.StepsOf(err) != nil {
		return err
	}
	if unknown.Kind == "built-in" {
		respell := hint.Respell(unknown.Name, Names(), "-c", "--base", "--against")
		return hint.With(err, hint.FirstOf(respell, hint.Shell("to list the catalogs", "metricc", "list")))
	}
	if cat == nil {
		return err
	}
	builtin := ""
	if cat.Name() != Default && slices.Contains(catalog.BuiltinNames(), cat.Name()) {
		builtin = cat.Name()
	}
	respell := respellStep(unknown, cat)
	return hint.With(err, hint.FirstOf(respell, hint.List(unknown.Kind+"s", builtin)))
}

func respellStep(unknown *catalog.UnknownNameError, cat *catalog.Catalog) hint.Step {
	var names []string
	switch unknown.Kind {
	case "group":
		for _, group := range cat.Groups() {
			names = append(names, group.Name)
		}
		return hint.Respell(unknown.Name, names, "-g")
	case "param":
		for _, param := range cat.Params() {
			names = append(names, param.Name)
		}
		return hint.Respell(unknown.Name, names, "-p")
	}
	for _, metric := range slices.Concat(cat.Metrics(), cat.Counters()) {
		names = append(names, metric.Name)
	}
	return hint.Respell(unknown.Name, names, "-m", "--sort", "--fail-if")
}
