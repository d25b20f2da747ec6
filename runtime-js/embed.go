// Package runtimejs embeds the TypeScript that runs in the browser. It is no stable Go API.
package runtimejs

import "embed"

// Source holds the src folder.
//
//go:embed src
var Source embed.FS
