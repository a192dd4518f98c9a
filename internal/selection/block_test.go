package selection

import (
	"reflect"
	"testing"

	"example.com/metricc.git/counts"
)

// A block sees only counts, so a sample that has any other field of its reading set must go by itself.
func TestABlockTakesNothingButCounts(t *testing.T) {
	for field := range reflect.TypeOf(counts.Sample{}.Reading).Fields() {
		var sample counts.Sample
		value := reflect.ValueOf(&sample.Reading).Elem().FieldByIndex(field.Index)
		if value.Kind() == reflect.Slice {
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		} else {
			value.SetBool(true)
		}
		if hasOnlyCounts(&sample) != (field.Name == "Counts") {
			t.Errorf("hasOnlyCounts is wrong about a reading with %s", field.Name)
		}
	}
}
