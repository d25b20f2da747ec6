package site_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hugo-webmcp/hugo-webmcp/internal/testenv"
)

// Posts of one line and their terms link to each other alike.
func TestShortPostsAreNoTerms(t *testing.T) {
	for _, taxonomy := range []string{"topics", "moods"} {
		t.Run(taxonomy, func(t *testing.T) {
			archive := "-- index.html --\n<title>Site</title><h1>Site</h1>\n"
			for i, name := range []string{"a", "b", "c"} {
				archive += fmt.Sprintf(`-- blog/%[1]s/index.html --
<title>Post %[1]s | </title><main><h1>Post %[1]s</h1><time>2020-01-1%[2]d</time><p>Short.</p><a href="/%[3]s/t%[1]s/">t%[1]s</a></main>
-- %[3]s/t%[1]s/index.html --
<title>t%[1]s | </title><main><h1>t%[1]s</h1><ul><li><a href="/blog/%[1]s/">Post %[1]s</a></ul></main>
`, name, i, taxonomy)
			}
			got := readAlone(t, testenv.Files(t, archive))
			got.wantURLs(got.Languages[0].Entries, "blog/a/", "blog/b/", "blog/c/")
			got.wantURLs(got.term("tb").Members, "blog/b/")
		})
	}
}

func TestTermsMovedByPermalinks(t *testing.T) {
	tags := []string{"C++", "CI", "CI/CD", "Go", "Zig"}
	for _, settings := range []string{"uglyURLs = true", "services.rss.limit = 2", "uglyURLs = true\nservices.rss.limit = 2"} {
		t.Run(settings, func(t *testing.T) {
			posts := map[string]string{}
			for i, tag := range tags {
				posts[fmt.Sprint("p", i)] = fmt.Sprintf("tags: [%q]", tag)
			}
			_, public := hugoSite(t, "baseURL = 'https://example.org/'\n"+settings+"\npermalinks.term.tags = '/topic/:slug/'", "", posts)
			got := readAlone(t, public)
			if l := got.Languages[0]; len(l.Entries) != len(tags) || len(l.Taxonomies[0].Terms) != len(tags) {
				t.Fatalf("%d entries, %d tags", len(l.Entries), len(l.Taxonomies[0].Terms))
			}
			if members := got.term("C++").Members; len(members) != 1 || !strings.HasPrefix(members[0].URL, "posts/p0") {
				t.Errorf("C++ has %q", urlsOf(members))
			}
		})
	}
}
