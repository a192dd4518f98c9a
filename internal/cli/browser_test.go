package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"example.com/metricc.git/internal/testenv"
)

// inBrowser opens a page in a narrow window, and returns the value of a script that runs after the page's own.
func inBrowser(t *testing.T, page, script string) string {
	probe := `<script>const $ = s => document.querySelector(s), all = s => [...document.querySelectorAll(s)];
document.title = "[[" + (() => {` + script + `})() + "|" + (document.documentElement.scrollWidth <= innerWidth ? "fits" : "too wide") + "]]"</script>`
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--user-data-dir=" + t.TempDir(), "--window-size=500,800", "--dump-dom", "file://" + testenv.WriteFile(t, "page.html", page+probe),
	}
	if os.Geteuid() == 0 { // its sandbox refuses to start as root
		args = append(args, "--no-sandbox")
	}
	_, title, _ := strings.Cut(testenv.Output(t, exec.Command("chromium", args...)), "<title>[[")
	title, _, _ = strings.Cut(title, "]]")
	return title
}

func TestPagesInChromium(t *testing.T) {
	testenv.Need(t, "chromium")
	t.Parallel()
	var profile, series strings.Builder
	profile.WriteString("events: Ir\nfn=</script><img src=x onerror=alert(1)>\n1 5\n")
	for i := 1; i < 10_000; i++ {
		fmt.Fprintf(&profile, "fn=f%d\n1 %d\n", i, 10+i)
	}
	series.WriteString("time,cpu,cycles,instructions\n")
	for i := range 20 {
		fmt.Fprintf(&series, "%d,%d,100,%d\n", i/2, i%2, 50+i)
	}
	const ivybridge = "../../examples/ivybridge.csv"
	for _, c := range []struct{ page, script, want string }{
		{
			output(t, "", "eval", "--format", "html", "-c", "ivybridge", ivybridge),
			`all("td button").find(b => b.textContent == "ipc").click(); return [$(".bottleneck span").textContent, $("details[open] p code").textContent]`,
			"DRAM bound,instructions / cycles",
		},
		{output(t, series.String(), "eval", "--format", "html", "-m", "ipc"), `return all("svg path").map(p => p.getAttribute("d").split("L").length)`, "10,10"},
		{
			output(t, profile.String(), "eval", "--format", "html", "-m", "Ir"),
			`const cell = () => $("tbody tr").cells[0].textContent, seen = [all("tbody tr").length, cell()];
			$("th button").click(); $("th button").click(); seen.push(cell());
			$("input").value = "f999"; $("input").oninput(); return [...seen, all("tbody tr").length, all("img").length].join(" ")`,
			"200 10,009 5 11 0",
		},
		{output(t, "", "diff", "--format", "html", "-c", "ivybridge", ivybridge, ivybridge), `return all(".tree").length`, "2"},
	} {
		if got := inBrowser(t, c.page, c.script); got != c.want+"|fits" {
			t.Errorf("%s:\ngot %q, want %q", c.script, got, c.want)
		}
		if outside := regexp.MustCompile(`<[^>]*(src|href)="[^#]|url\(|@import`).FindString(c.page); outside != "" {
			t.Errorf("the page refers to something outside itself: %s", outside)
		}
	}
}
