package phrase_test

import (
	"strings"
	"testing"

	"example.com/metricc.git/internal/phrase"
)

func TestPhrases(t *testing.T) {
	letters := strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	for _, c := range []struct{ got, want string }{
		{phrase.List(nil), ""},
		{phrase.List(letters[:1]), "a"},
		{phrase.List(letters[:2]), "a and b"},
		{phrase.List(letters[:3]), "a, b and c"},
		{phrase.List(letters[:24]), strings.Join(letters[:23], ", ") + " and x"},
		{phrase.List(letters[:25]), strings.Join(letters[:24], ", ") + " and more"},
		{phrase.Clip("abc", 3), "abc"},
		{phrase.Clip("abcd", 3), "abc…"},
		{phrase.Clip("größe", 3), "gr…"},
		{phrase.Underscored("-l2.miss__größe %"), "l2_miss__gr_e"},
		{phrase.Count(0, "row"), "0 rows"},
		{phrase.Count(1, "row"), "1 row"},
		{phrase.Count(2000, "row"), "2,000 rows"},
		{phrase.Grouped("999"), "999"},
		{phrase.Grouped("-123456"), "-123,456"},
		{phrase.Grouped("+1234567.8901"), "+1,234,567.8901"},
		{phrase.Printable("größe 漢"), "größe 漢"},
		{phrase.Printable("a\x1b[2J\n"), `a\x1b[2J\n`},
		{phrase.Printable("a\u202eb\u2028"), `a\u202eb\u2028`},
		{phrase.Printable("a\xff"), "a\ufffd"},
		{phrase.PrintableLines("a\tb\nc\r"), "a b\nc\\r"},
		{phrase.OneLine("  a\n\tb \x07 "), `a b \a`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
