package annotate

import (
	"maps"
	"slices"
	"strconv"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/profile"
)

// readSources reads each file once that the shown functions have a hot line in. It returns them by their paths.
func (a *annotator) readSources(all, shown []*function) map[string]*sourceFile {
	sources := map[string]*sourceFile{}
	var inOrder []*sourceFile
	for _, f := range shown {
		for _, file := range f.files {
			hot := a.hotLines(f, file)
			if hot == nil {
				continue
			}
			source, ok := sources[file.path]
			if !ok {
				source = &sourceFile{path: file.path, hasCost: map[int64]bool{}}
				sources[file.path] = source
				inOrder = append(inOrder, source)
			}
			source.hot = append(source.hot, hot...)
		}
	}
	for _, f := range all {
		for _, file := range f.files {
			if source, ok := sources[file.path]; ok {
				source.noteCosts(maps.Keys(file.lines))
			}
		}
	}
	a.readAll(inOrder)
	return sources
}

func (a *annotator) hotLines(f *function, file *linesInFile) []int64 {
	var hot []int64
	for number, line := range file.lines {
		if a.isHot(f, line) {
			hot = append(hot, number)
		}
	}
	return hot
}

// annotate evaluates a function and its lines.
func (a *annotator) annotate(f *function, sources map[string]*sourceFile) (analysis.AnnotatedFunction, error) {
	annotated := analysis.AnnotatedFunction{Name: f.ShownName(), Object: f.Object}
	var cold profile.Cost
	for _, file := range f.files {
		visible := a.visibleLines(f, file, sources[file.path])
		for _, number := range slices.Sorted(maps.Keys(file.lines)) {
			if !visible[number] {
				annotated.ColdLines++
				cold.Add(file.lines[number].cost)
			}
		}
		if len(visible) == 0 {
			continue
		}
		listing, err := a.annotateFile(f, file, sources[file.path], slices.Sorted(maps.Keys(visible)))
		if err != nil {
			return annotated, err
		}
		annotated.Files = append(annotated.Files, listing)
	}
	err := a.addSums(&annotated, f, cold)
	return annotated, err
}

// addSums adds the rows that are no single line: the lines that are left out, the code without a line, and the total.
func (a *annotator) addSums(annotated *analysis.AnnotatedFunction, f *function, cold profile.Cost) error {
	var err error
	if !a.Source.Inclusive { // under recursion, inclusive costs of lines overlap
		annotated.Cold, err = a.rows(nil, cold)
		if err != nil {
			return err
		}
	}
	noLine := analysis.AnnotatedLine{}
	annotated.Unplaced, err = a.rows(labelsOf(f, "", noLine), f.unplaced)
	if err != nil {
		return err
	}
	annotated.Total, err = a.rows(nil, f.cost)
	return err
}

// visibleLines returns the hot lines and those around them. It stops short of a line whose cost
// is another function's, since that would seem to have none.
func (a *annotator) visibleLines(f *function, file *linesInFile, source *sourceFile) map[int64]bool {
	visible := map[int64]bool{}
	mayShow := func(number int64) bool {
		_, exists := source.text[number]
		_, isOwn := file.lines[number]
		return exists && (isOwn || !source.hasCost[number])
	}
	showContext := func(number, step int64) {
		for range a.Context {
			number += step
			if !mayShow(number) {
				return
			}
			visible[number] = true
		}
	}
	for _, hot := range a.hotLines(f, file) {
		visible[hot] = true
		showContext(hot, -1)
		showContext(hot, +1)
	}
	return visible
}

func (a *annotator) annotateFile(
	f *function, file *linesInFile, source *sourceFile, numbers []int64,
) (analysis.AnnotatedFile, error) {
	annotated := analysis.AnnotatedFile{
		Path:      file.path,
		IsInlined: f.File != "" && f.File != file.path,
		HasText:   source.text != nil,
		Doubt:     source.doubt(),
	}
	for _, number := range numbers {
		line := analysis.AnnotatedLine{Number: number, Text: source.text[number]}
		var err error
		line.Rows, err = a.rows(labelsOf(f, file.path, line), file.lines[number].cost)
		if err != nil {
			return annotated, err
		}
		annotated.Lines = append(annotated.Lines, line)
	}
	return annotated, nil
}

func labelsOf(f *function, path string, line analysis.AnnotatedLine) []label.Label {
	return []label.Label{
		{Name: label.Function, Value: f.Name},
		{Name: label.File, Value: path},
		{Name: label.Line, Value: strconv.FormatInt(line.Number, 10)},
		{Name: sourceLabel, Value: line.Text},
	}
}

// rows evaluates a cost. It returns nil for none.
func (a *annotator) rows(labels []label.Label, cost profile.Cost) ([]*analysis.Row, error) {
	if cost == nil {
		return nil, nil
	}
	var rows []*analysis.Row
	samples := a.profile.Samples(labels, cost)
	for i := range samples {
		row, err := a.evaluator.Evaluate(&samples[i])
		if err != nil {
			return nil, err
		}
		for metric, result := range row.Results {
			a.hasValue[metric] = a.hasValue[metric] || result.Status == catalog.OK
		}
		rows = append(rows, row.Clone())
	}
	return rows, nil
}
