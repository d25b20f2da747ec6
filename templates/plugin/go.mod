module github.com/hugo-webmcp/hugo-webmcp/templates/plugin

go 1.20
