package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Link is an anchor that leads off the page.
type Link struct {
	Href string
	// Text is the heading within the link or beside an overlay link, else the link's own text.
	Text string
	// Slot is the same for links that one place in a template wrote.
	Slot uint32
	// Aside marks a link in navigation, a sidebar, or the site's header or footer.
	Aside bool
	// InSentence marks a link with running text around it.
	InSentence bool
}

// A link's slot is the tags of all its ancestors, and the first class of the nearest few.
// Classes further out tell the kind of page, which would keep one menu from matching itself.
const classLevels = 4

func slotOf(link *html.Node) uint32 {
	hash := uint32(2166136261) // FNV-1a
	level := 0
	for n := link; n != nil && n.DataAtom != atom.Body; n = n.Parent {
		hash = (hash ^ uint32(n.DataAtom)) * 16777619
		if level++; level > classLevels {
			continue
		}
		for _, c := range []byte(strings.TrimSpace(attr(n, "class"))) {
			if c <= ' ' {
				break
			}
			if c > '9' { // digits count items, and do not tell templates apart
				hash = (hash ^ uint32(c)) * 16777619
			}
		}
	}
	return hash
}

func isHeading(n *html.Node) bool { return headingLevel(n) > 0 }

// A date or an author beside a title in a list is shorter than this.
const sentenceText = 60

func inSentence(link *html.Node) bool {
	block := link.Parent
	for block.DataAtom == atom.Em || block.DataAtom == atom.Strong {
		block = block.Parent
	}
	words := 0
	for c := block.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode {
			words += len(strings.TrimSpace(c.Data))
		}
	}
	// Markdown's paragraphs and links have no class.
	return words > sentenceText || block.DataAtom == atom.P && words > 0 && len(block.Attr) == 0 && attr(link, "class") == ""
}

// titleOf returns the heading that a link stands for, if it is the link of a teaser.
func titleOf(link *html.Node, text string) *html.Node {
	if inner := find(link, isHeading); inner != nil {
		return inner
	}
	for n, level := link.Parent, 0; n != nil && level < 2; n, level = n.Parent, level+1 {
		if isHeading(n) && text != "" && 2*len(text) > len(shownText(n)) {
			return n
		}
	}
	if link.FirstChild == nil && link.Parent.DataAtom == atom.Article {
		return find(link.Parent, isHeading)
	}
	return nil
}

// cardOf returns the teaser that a link and its title belong to.
func cardOf(link, title *html.Node) *html.Node {
	outer := title
	if link.FirstChild == nil || find(link, isHeading) != nil {
		outer = link
	}
	for n, level := outer.Parent, 0; n != nil && level < 5; n, level = n.Parent, level+1 {
		// An article with a title of its own is the page's, and only ends in teasers.
		if (n.DataAtom == atom.Article || n.DataAtom == atom.Li) && find(n, isHeading) == title {
			return n
		}
	}
	card := outer
	for level := 0; level < 2 && card.Parent.DataAtom != atom.Body && card.Parent.DataAtom != atom.Main; level++ {
		if find(card.Parent, isHeading) != title || nextHeadingWithin(card) {
			break
		}
		card = card.Parent
	}
	return card
}

// nextHeadingWithin reports whether a heading follows n within its parent.
func nextHeadingWithin(n *html.Node) bool {
	for c := n.NextSibling; c != nil; c = c.NextSibling {
		if isHeading(c) || find(c, isHeading) != nil {
			return true
		}
	}
	return false
}
