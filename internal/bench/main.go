// Bench writes a large Hugo site to measure with.
package main

import (
	"flag"
	"log"

	"github.com/hugo-webmcp/hugo-webmcp/internal/bench/sitegen"
)

func main() {
	posts := flag.Int("posts", 10000, "size of the generated site")
	dir := flag.String("site", "", "folder for the site's source")
	flag.Parse()
	if err := sitegen.Write(*dir, *posts); err != nil {
		log.Fatal(err)
	}
}
