package wrap_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/metricc.git/internal/wrap"
)

func TestShorten(t *testing.T) {
	for _, c := range []struct {
		name    string
		columns int
		want    string
	}{
		{name: "abcdefghi", columns: 9, want: "abcdefghi"},
		{name: "abcdefghi", columns: 5, want: "ab…hi"},
		{name: "abcdefghi", columns: 1, want: "…"},
		{name: "漢字漢字漢字", columns: 6, want: "漢…字"},
		{name: "ae\u0301xxxe\u0301z", columns: 5, want: "ae\u0301…e\u0301z"},
		{name: "Grid<pair<int, char> >::fill(int)", columns: 18, want: "Grid<…>::fill(int)"},
		{name: "Grid<pair<int, char> >::fill(int)", columns: 16, want: "Grid<…>::fill(…)"},
		{name: "Grid<long>::operator<<(long long)", columns: 25, want: "Grid<long>::operator<<(…)"},
	} {
		got := wrap.Shorten(c.name, c.columns)
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestNamesThatWouldLookAlikeShowWhereTheyDiffer(t *testing.T) {
	const same = "one_long_stretch_in_common"
	read := wrap.Name{Text: same + "_read_" + same, Columns: 21}
	write := wrap.Name{Text: same + "_write_" + same, Columns: 21}
	var s wrap.Shortener
	s.Add([]wrap.Name{read, write})
	if !strings.Contains(s.Of(read), "read") || !strings.Contains(s.Of(write), "write") {
		t.Errorf("got %q and %q", s.Of(read), s.Of(write))
	}
}

func TestShortenedNamesFitAndStayDistinct(t *testing.T) {
	pieces := []string{"std::vector", "<", ">", "(", ")", "漢", "e\u0301", "allocator_traits", "a", " "}
	random := rand.New(rand.NewPCG(1, 2))
	for columns := 7; columns < 40; columns++ {
		var s wrap.Shortener
		owners := map[string]string{}
		for range 3 { // parts of a table
			names := make([]wrap.Name, 40)
			for i := range names {
				names[i].Columns = columns
				for range 12 {
					names[i].Text += pieces[random.IntN(len(pieces))]
				}
			}
			s.Add(names)
			for _, name := range names {
				short := s.Of(name)
				owner, isTaken := owners[short]
				if wrap.Width(short) > columns || !utf8.ValidString(short) || isTaken && owner != name.Text {
					t.Fatalf("%+v is %q, which stood for %q", name, short, owner)
				}
				owners[short] = name.Text
			}
		}
	}
}

func TestACommandStillWorksWhenItIsWrapped(t *testing.T) {
	const text = "see `metricc events -c x 'a b` c.csv'`. Then"
	for columns, want := range map[int]string{
		38: "see\n `metricc events -c x 'a b` c.csv'`.\n Then",
		20: "see\n `metricc events \\\n -c x \\\n 'a b` c.csv'`. Then",
	} {
		got := wrap.Tight(text, columns, " ")
		if got != want {
			t.Errorf("at %d: got\n%s", columns, got)
		}
	}
}

func TestTightBreaksALongWord(t *testing.T) {
	got := wrap.Tight("a unbreakable b", 6, " ")
	if got != "a\n unbre\n akabl\n e b" {
		t.Errorf("got %q", got)
	}
}

// No one stretch tells these four apart, since they differ in two places.
func TestNamesThatStillLookAlikeAreNumbered(t *testing.T) {
	const same = "one_long_stretch_in_common"
	var names []wrap.Name
	for _, pair := range []string{"A1", "A2", "B1", "B2"} {
		names = append(names, wrap.Name{Text: same + pair[:1] + same + pair[1:] + same, Columns: 12})
	}
	var s wrap.Shortener
	s.Add(names)
	forms := map[string]bool{}
	for _, name := range names {
		forms[s.Of(name)] = true
	}
	if len(forms) != len(names) {
		t.Errorf("got %v", forms)
	}
}
