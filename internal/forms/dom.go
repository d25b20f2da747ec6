package forms

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hugo-webmcp/hugo-webmcp/internal/page"
)

// document is the part of a page that its forms depend on.
type document struct {
	forms, controls, labels []*html.Node
	byID                    map[string]*html.Node
	title, base             string
	// scripts are the inline ones that register tools.
	scripts []string
}

func (d *document) index(parent *html.Node) {
	for n := range parent.ChildNodes() {
		if n.Type != html.ElementNode || n.DataAtom == atom.Template {
			continue
		}
		if id := attr(n, "id"); id != "" && d.byID[id] == nil {
			d.byID[id] = n
		}
		switch {
		case n.Namespace != "":
		case n.DataAtom == atom.Form:
			d.forms = append(d.forms, n)
		case isControl(n):
			d.controls = append(d.controls, n)
		case n.DataAtom == atom.Label:
			d.labels = append(d.labels, n)
		case n.DataAtom == atom.Title:
			d.title = cmp.Or(d.title, text(n))
		case n.DataAtom == atom.Base:
			d.base = cmp.Or(d.base, attr(n, "href"))
		case n.DataAtom == atom.Script && n.FirstChild != nil && strings.Contains(n.FirstChild.Data, "registerTool"):
			d.scripts = append(d.scripts, n.FirstChild.Data)
		}
		d.index(n)
	}
}

// controlsOf lists a form's controls, wherever on the page they stand.
func (d *document) controlsOf(form *html.Node) (controls []*html.Node) {
	for _, control := range d.controls {
		owner := closest(control, atom.Form)
		if has(control, "form") {
			owner = d.byID[attr(control, "form")]
		}
		if owner == form {
			controls = append(controls, control)
		}
	}
	return controls
}

// labelOf is the text that names a control to a reader, or to a screen reader.
func (d *document) labelOf(control *html.Node) string {
	var labels []string
	for _, label := range d.labels {
		if has(label, "for") && d.byID[attr(label, "for")] == control || !has(label, "for") && firstControl(label) == control {
			labels = append(labels, text(label))
		}
	}
	return cmp.Or(page.OneLine(strings.Join(labels, " ")), d.ariaName(control),
		words(control, "aria-description"), words(control, "placeholder"), words(control, "title"))
}

func (d *document) ariaName(n *html.Node) string {
	var parts []string
	for id := range strings.FieldsSeq(attr(n, "aria-labelledby")) {
		if named := d.byID[id]; named != nil {
			parts = append(parts, text(named))
		}
	}
	return cmp.Or(page.OneLine(strings.Join(parts, " ")), words(n, "aria-label"))
}

func isControl(n *html.Node) bool {
	return n.DataAtom == atom.Input || n.DataAtom == atom.Select || n.DataAtom == atom.Textarea || n.DataAtom == atom.Button
}

func firstControl(label *html.Node) *html.Node {
	for n := range label.Descendants() {
		if isControl(n) && typeOf(n) != "hidden" {
			return n
		}
	}
	return nil
}

// typeOf is an input's or a button's type, and the tag name of another control.
func typeOf(control *html.Node) string {
	switch control.DataAtom {
	case atom.Input:
		return cmp.Or(lower(control, "type"), "text")
	case atom.Button:
		return cmp.Or(lower(control, "type"), "submit")
	}
	return control.Data
}

func closest(n *html.Node, tag atom.Atom) *html.Node {
	for outer := range n.Ancestors() {
		if outer.DataAtom == tag {
			return outer
		}
	}
	return nil
}

func contains(outer, inner *html.Node) bool {
	for ; inner != nil && inner != outer; inner = inner.Parent {
	}
	return inner != nil
}

func has(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func attr(n *html.Node, name string) string { return page.Attr(n, name) }

func lower(n *html.Node, name string) string {
	return strings.ToLower(strings.TrimSpace(attr(n, name)))
}

func words(n *html.Node, name string) string { return page.OneLine(attr(n, name)) }

// text is an element's words, less those of the controls and icons within it.
func text(n *html.Node) string {
	var b strings.Builder
	var collect func(*html.Node)
	collect = func(n *html.Node) {
		for child := range n.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				b.WriteString(child.Data)
			case isControl(child) || child.Namespace != "" || attr(child, "aria-hidden") == "true",
				child.DataAtom == atom.Script, child.DataAtom == atom.Style, child.DataAtom == atom.Br:
				b.WriteByte(' ')
			default:
				collect(child)
			}
		}
	}
	collect(n)
	return page.OneLine(b.String())
}
