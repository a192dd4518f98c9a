package saved_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/internal/input/record"
	"example.com/metricc.git/internal/saved"
	"example.com/metricc.git/internal/testenv"
)

// fieldsOf returns the paths of the fields of a type, with those of the structs in it.
func fieldsOf(path string, kind reflect.Type) (paths []string) {
	switch kind.Kind() {
	case reflect.Slice, reflect.Pointer:
		return fieldsOf(path, kind.Elem())
	case reflect.Struct:
		for field := range kind.Fields() {
			inner := path + "." + field.Name
			paths = append(paths, inner)
			paths = append(paths, fieldsOf(inner, field.Type)...)
		}
	}
	return paths
}

// fieldsSet returns those of the paths of fieldsOf at which a value is not zero.
func fieldsSet(path string, value reflect.Value) (paths []string) {
	if !value.IsValid() || value.IsZero() {
		return nil
	}
	switch value.Kind() {
	case reflect.Pointer:
		paths = fieldsSet(path, value.Elem())
	case reflect.Slice:
		for _, element := range value.Seq2() {
			paths = append(paths, fieldsSet(path, element)...)
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			paths = append(paths, fieldsSet(path+"."+field.Name, inner)...)
		}
	}
	return append(paths, path)
}

func decode(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// checkNothingLost compares the object of a line with what was parsed from it.
func checkNothingLost(t *testing.T, line []byte, parsed any) {
	t.Helper()
	inFile := decode(t, line[bytes.IndexByte(line, '{'):])
	kept := decode(t, testenv.Must(json.Marshal(parsed))(t))
	if diff := cmp.Diff(inFile, kept); diff != "" {
		t.Error(diff)
	}
}

func TestFrozenFilesHaveEveryFieldAndLoseNone(t *testing.T) {
	var used []string
	for _, path := range testenv.Must(filepath.Glob("../../counts/testdata/saved1/*.counts"))(t) {
		for line := range bytes.Lines(testenv.Must(os.ReadFile(path))(t)) {
			switch {
			case bytes.HasPrefix(line, []byte(record.SavedMark)):
				header := testenv.Must(saved.Parse(line))(t)
				checkNothingLost(t, line, header)
				used = append(used, fieldsSet("Header", reflect.ValueOf(header))...)
			case saved.IsNote(line):
				note := testenv.Must(saved.ParseNote(line))(t)
				checkNothingLost(t, line, note)
				used = append(used, fieldsSet("Note", reflect.ValueOf(note))...)
			}
		}
	}
	inHeader := fieldsOf("Header", reflect.TypeFor[saved.Header]())
	inNote := fieldsOf("Note", reflect.TypeFor[saved.Note]())
	for _, field := range slices.Concat(inHeader, inNote) {
		if !slices.Contains(used, field) {
			t.Errorf("no file in counts/testdata/saved1 has %s; add one, and leave the others as they are", field)
		}
	}
}
