package verify_test

import (
	"encoding/json"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

func TestReports(t *testing.T) {
	const hostile = "</summary><script>alert(1)</script> 100%\n::set-output \x1b[2J"
	s := handWritten(t)
	s.replace(ownScript, `tag.toLowerCase().replaceAll(" ", "-")`, "tag")
	encoded, _ := json.Marshal(hostile)
	s.replace("public/index.json", `["bread"]`, `["bread",`+string(encoded)+`]`)
	exit, text, annotations := s.run("verify", "public", "--junit", "out/junit.xml", "--html", "out/report.html", "--annotations")

	if exit != 1 || !strings.Contains(text, "the tool says 44, its 6 pages list 59") || !strings.HasSuffix(text, "3 errors, 0 warnings\n") || strings.Contains(text, "\x1b") {
		t.Errorf("exit %d with the text:\n%s", exit, text)
	}
	lines := slices.Collect(strings.Lines(annotations))
	if len(lines) != 3 || !strings.HasPrefix(lines[0], "::error title=term-invented::") || !strings.Contains(lines[0], "100%25") {
		t.Errorf("the annotations are:\n%s", annotations)
	}

	var junit struct {
		Suite struct {
			Failures int `xml:"failures,attr"`
			Cases    []struct {
				Class   string  `xml:"classname,attr"`
				Failure string  `xml:"failure"`
				Skipped *string `xml:"skipped"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(s.read("out/junit.xml")), &junit); err != nil || junit.Suite.Failures != 1 {
		t.Errorf("%v in:\n%s", err, s.read("out/junit.xml"))
	}
	for _, c := range junit.Suite.Cases {
		absent := slices.Contains([]string{"verify.deploy", "verify.forms", "verify.calls", "verify.snapshot"}, c.Class)
		if strings.Contains(c.Failure, "term-split") != (c.Class == "verify.taxonomy") || (c.Skipped != nil) != absent {
			t.Errorf("the test case is %+v", c)
		}
	}

	page, err := goquery.NewDocumentFromReader(strings.NewReader(s.read("out/report.html")))
	if err != nil {
		t.Fatal(err)
	}
	term := page.Find(`details[open]:contains("spring-boot")`)
	if rows, differing := term.Find("tr:has(td)").Length(), term.Find("tr.differs").Length(); rows != 59 || differing != 15 {
		t.Errorf("the term has %d rows, of which %d differ", rows, differing)
	}
	if page.Find("script, link, [src]").Length() > 0 || !strings.Contains(page.Find("summary").Text(), "</summary><script>") {
		t.Error("the page loads something, or the site's text did not stay text")
	}
}
