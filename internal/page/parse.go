// Package page reads one built page: what it says of itself, where it links, and its text as Markdown.
// It knows nothing of the other pages; package site weighs these facts against each other.
package page

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// Parse builds the tree that a browser would. It fails on more than 512 nested elements.
func Parse(raw []byte) (*html.Node, error) { return (*Repeats)(nil).Parse(raw) }

// Parse is the package's Parse, made quicker by what r has learnt. The tree shares its attributes with others.
func (r *Repeats) Parse(raw []byte) (*html.Node, error) {
	// The sniffer sees only 1 KB, and would take UTF-8 that starts as ASCII for Windows-1252.
	if !utf8.Valid(raw) {
		encoding, _, _ := charset.DetermineEncoding(raw, "")
		var err error
		if raw, err = encoding.NewDecoder().Bytes(raw); err != nil {
			return nil, err
		}
	}
	raw = bytes.TrimPrefix(raw, []byte("\ufeff"))
	if doc := r.parse(raw); doc != nil {
		return doc, nil
	}
	return html.Parse(bytes.NewReader(raw))
}
