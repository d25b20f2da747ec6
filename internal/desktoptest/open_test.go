package desktoptest

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/hugo-webmcp/hugo-webmcp/internal/browser/browsertest"
	"github.com/hugo-webmcp/hugo-webmcp/internal/testenv"
)

func eachBrowser(t *testing.T, test func(t *testing.T, program string)) {
	for i, program := range browsertest.Paths() {
		t.Run([]string{"current", "oldest"}[i], func(t *testing.T) { test(t, program) })
	}
}

func TestOpenedFolder(t *testing.T) {
	eachBrowser(t, func(t *testing.T, program string) {
		agent := relay(t, "--open", plainSite(t), "--browser", program)
		if names := agent.names(); len(names) != len(plainTools) || agent.status().Port != 0 {
			t.Errorf("the first list is %q, and the status %+v", names, agent.status())
		}
		usePlainPage(t, agent, true, program == "")
	})
}

func TestOpenedForms(t *testing.T) {
	eachBrowser(t, func(t *testing.T, program string) {
		var posts atomic.Int64
		files := browsertest.Dir(plainSite(t), "/")
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				posts.Add(1)
			}
			files.ServeHTTP(w, r)
		}))
		defer site.Close()
		agent := relay(t, "--open", site.URL+"/forms.html", "--browser", program)
		agent.waitTools("find", "lost", "quote", "write")
		agent.expect("write", `{"text":"hello"}`, `"needs_visitor"`)
		agent.expect("quote", `{"n":21}`, `[42]`)
		agent.expect("find", `{}`, `"tool_failed"`)

		// The next page's tools are there as soon as the call returns.
		agent.expect("find", `{"q":"a b"}`, `{"submitted":true,"title":"Next page","url":"`+site.URL+`/next.html?q=a+b"}`)
		agent.expect("next", `{}`, "?q=a+b")
		agent.expect("find", `{"q":"again"}`, `"page_closed"`)

		agent.expect("relay_navigate", `{"url":"https://other.example/"}`, `"not_allowed"`)
		agent.expect("relay_navigate", `{}`, `"title":"Forms"`)
		agent.waitTools("find", "lost", "quote", "write")
		agent.expect("lost", `{}`, "status 404")
		agent.waitTools()
		if posts.Load() != 0 {
			t.Error("a form that needs a visitor was sent")
		}
	})
}

func TestOpenedToolThatNeedsConfirmation(t *testing.T) {
	source := testenv.Files(t, `-- webmcp.toml --
[custom]
files = ["tools.ts"]
-- tools.ts --
import { defineTool } from "hugo-webmcp";
defineTool({ name: "order", description: "Orders bread.", confirm: true, execute: () => "ordered" });
-- public/index.html --
<!doctype html><title>Shop</title><h1>Shop</h1>
`)
	testenv.Run(t, source, binary, "build", "public", "--base-url", public)
	relay(t, "--open", source+"/public").expect("order", `{}`, `"needs_visitor"`)
}
