package job_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/metricc.git/catalog"
	"example.com/metricc.git/internal/analysis"
	"example.com/metricc.git/internal/job"
	"example.com/metricc.git/internal/label"
	"example.com/metricc.git/internal/report"
	"example.com/metricc.git/internal/screen"
	"example.com/metricc.git/internal/testenv"
)

// randomCatalog also has ranges, thresholds and invariants.
func randomCatalog(random *rand.Rand) (text string, events []string) {
	text, events = testenv.RandomCatalog(random, 1+random.IntN(4))
	formula := func() string { return testenv.Formula(random, events, 1) }
	ranges := []string{"[0, 100]", "[1, inf]", "[-inf, 3]"}
	for i := range random.IntN(3) * random.IntN(20) {
		text += fmt.Sprintf("[metric.r%d]\nexpr = %q\nrange = %s\nthreshold = \"r%[1]d > 2\"\n",
			i, formula(), ranges[random.IntN(len(ranges))])
		text += fmt.Sprintf("[metric.s%d]\nexpr = \"a > 2 ? r%[1]d : 1\"\n", i)
	}
	for i := range random.IntN(3) {
		text += fmt.Sprintf("[invariant.i%d]\nleft = %q\nrelation = \"<=\"\nright = %q\n", i, formula(), formula())
	}
	return text, events
}

// hostileCounts returns rows in which odd counts are rare, common or anything between.
func hostileCounts(random *rand.Rand, rows, columns int) [][]float64 {
	odd := []float64{math.NaN(), math.NaN(), 0, 0, 1, -1, -2.5, 0.5, 1 << 63, 1e300, 1e-300, math.Inf(1)}
	oddShare := math.Pow(random.Float64(), 3)
	table := make([][]float64, rows)
	for i := range table {
		for range columns {
			count := float64(1 + random.IntN(1<<random.IntN(9)))
			if random.Float64() < oddShare {
				count = odd[random.IntN(len(odd))]
			}
			table[i] = append(table[i], count)
		}
	}
	return table
}

// statements lists all that a report says, apart from its numbers.
func statements(r *catalog.Report) []string {
	var said []string
	for i, result := range r.Results {
		said = append(said, fmt.Sprint(i, result.Status))
		for _, n := range result.Notes {
			said = append(said, strconv.Itoa(i)+n.Message)
		}
	}
	for _, violation := range r.Violations {
		said = append(said, violation.Name)
	}
	return said
}

// checkScreen returns how many of the rows were familiar.
func checkScreen(t *testing.T, program *catalog.Program, rows [][]float64, text string) (familiar int) {
	program.Report(catalog.Reading{Counts: rows[0]})
	s := screen.New(screen.PlanOf(program))
	said := map[string]bool{}
	for len(rows) > 0 {
		block := rows[:min(len(rows), s.Rows()-3)]
		rows = rows[len(block):]
		s.Evaluate(block)
		for i, counts := range block {
			r := program.Report(catalog.Reading{Counts: counts})
			for metric, value := range s.Values(i) {
				if math.Float64bits(value) != math.Float64bits(r.Results[metric].Value) {
					t.Fatalf("%v: metric %d is %v, want %v\n%s", counts, metric, value, r.Results[metric].Value, text)
				}
			}
			isFamiliar := s.IsFamiliar(i)
			if isFamiliar {
				familiar++
			}
			for _, statement := range statements(r) {
				if isFamiliar && !said[statement] {
					t.Fatalf("%v is familiar, but is the first to have %q\n%s", counts, statement, text)
				}
				said[statement] = true
			}
		}
	}
	return familiar
}

func TestAFamiliarRowHasNothingNewToSay(t *testing.T) {
	const catalogs, rows = 400, 200
	random := rand.New(rand.NewPCG(7, 8))
	familiar := 0
	for range catalogs {
		text, events := randomCatalog(random)
		events = events[random.IntN(2):] // one may be absent
		cat := testenv.Must(catalog.Parse("random.toml", []byte(text)))(t)
		program := testenv.Must(cat.Compile(events, nil))(t)
		familiar += checkScreen(t, program, hostileCounts(random, rows, len(events)), text)
	}
	if familiar < catalogs*rows/3 {
		t.Errorf("only %d rows were familiar", familiar)
	}
}

// Each of these second rows has the marks of the first, and another report.
func TestRowsThatMarksCannotTellApart(t *testing.T) {
	const text = "format = 1\nname = \"c\"\nversion = \"1.0.0\"\n[event.a]\n[event.b]\n[event.c]\n" +
		"[metric.m]\nexpr = \"pow(1 - a, b) + c\"\n"
	cat := testenv.Must(catalog.Parse("c.toml", []byte(text)))(t)
	program := testenv.Must(cat.Compile([]string{"a", "b", "c"}, nil))(t)
	checkScreen(t, program, [][]float64{{3, 2, math.NaN()}, {3, 2.5, math.NaN()}}, text)
	checkScreen(t, program, [][]float64{{math.NaN(), 2, math.Inf(1)}, {math.NaN(), 2, 1 << 63}}, text)
}

// A pathSink counts the rows that come by columns, or else makes all rows go one by one.
type pathSink struct {
	analysis.Sink
	byRows    bool
	byColumns int
}

type pathBuffer struct {
	analysis.ValueBuffer
	sink *pathSink
	rows int
}

func (s *pathSink) NewBuffer() analysis.Buffer {
	buffer := s.Sink.NewBuffer()
	if s.byRows {
		return struct{ analysis.Buffer }{buffer}
	}
	return &pathBuffer{ValueBuffer: buffer.(analysis.ValueBuffer), sink: s}
}

func (b *pathBuffer) AddValues(labels []label.Label, values []float64) {
	b.rows++
	b.ValueBuffer.AddValues(labels, values)
}

func (b *pathBuffer) Flush() error {
	b.sink.byColumns += b.rows
	b.rows = 0
	return b.ValueBuffer.Flush()
}

// transcript returns the CSV and the remarks of a job, in the order in which they came.
func transcript(spec job.Spec, input string, sink *pathSink) []string {
	var out strings.Builder
	remark := func(text string) { out.WriteString(text + "\n") }
	spec.Source.Stdin = strings.NewReader(input)
	spec.Source.Remark = remark
	sink.Sink = report.New(&out, report.Options{Format: report.CSV, Remark: remark})
	ok, err := job.Run(spec, sink)
	fmt.Fprint(&out, ok, err)
	return strings.Split(out.String(), "\n")
}

func csvOf(events []string, rows [][]float64) string {
	text := []byte("name," + strings.Join(events, ","))
	for i, row := range rows {
		text = fmt.Appendf(text, "\nrow%d", i)
		for _, count := range row {
			text = append(text, ',')
			if !math.IsNaN(count) && !math.IsInf(count, 0) {
				text = strconv.AppendFloat(text, count, 'g', -1, 64)
			}
		}
	}
	return string(text) + "\n"
}

func TestColumnsGiveWhatRowsGive(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	byColumns := &pathSink{}
	for round := range 40 {
		text, events := randomCatalog(random)
		events = events[random.IntN(2):]
		input := csvOf(events, hostileCounts(random, 1+random.IntN(4000), len(events)))
		var spec job.Spec
		spec.Source.Catalog.Name = testenv.WriteFile(t, "random.toml", text)
		switch round % 5 {
		case 1:
			spec.Order.Sort = "m0"
		case 2:
			spec.FailIf = []string{"m0 > 3"}
		case 3:
			spec.Select = metrics("m0")
		}
		got := transcript(spec, input, byColumns)
		want := transcript(spec, input, &pathSink{byRows: true})
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("round %d:\n%s\n%s", round, cmp.Diff(want, got), text)
		}
	}
	if byColumns.byColumns < 10_000 {
		t.Errorf("only %d rows went by columns", byColumns.byColumns)
	}
}
