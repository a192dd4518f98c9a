package side

import (
	"math"
	"reflect"
	"testing"

	"example.com/metricc.git/counts"
)

func TestPackedCountsKeepEveryBit(t *testing.T) {
	want := []float64{
		0, math.Copysign(0, -1), 1, 127, -1, 0.5, 1 << 53, 1<<53 + 2, 1 << 64, math.MaxFloat64,
		math.SmallestNonzeroFloat64, math.NaN(), math.Inf(1), math.Inf(-1), 3,
	}
	for i, got := range unpackCounts(packCounts(want), len(want)) {
		if math.Float64bits(got) != math.Float64bits(want[i]) {
			t.Errorf("%v came back as %v", want[i], got)
		}
	}
}

// If a reading gained a field that haveOneShape overlooked, one sample would get that of another.
func TestSamplesThatDifferInAnyFieldHaveTheirOwnShape(t *testing.T) {
	plain := &counts.Sample{}
	for _, field := range reflect.VisibleFields(reflect.TypeOf(plain.Reading)) {
		if field.Name == "Counts" || !field.IsExported() {
			continue
		}
		other := &counts.Sample{}
		value := reflect.ValueOf(&other.Reading).Elem().FieldByIndex(field.Index)
		if value.Kind() == reflect.Bool {
			value.SetBool(true)
		} else {
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		}
		if haveOneShape(plain, other) {
			t.Errorf("the field %s is overlooked", field.Name)
		}
	}
}
