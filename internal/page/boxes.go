package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// box is a part of a page's Content that a wrapper of its own holds. One page cannot tell a note on its author
// from a second part of the post; many pages can.
type box struct {
	span
	// heaviest marks a box that has more text than those beside it.
	heaviest bool
	opening  string
}

// span is a range of bytes.
type span struct{ start, end int }

// boxes finds the wrappers on and beside the way from root to its heaviest text, and tells which are on it.
func (l *layout) boxes(root *html.Node) map[*html.Node]bool {
	isHeaviest := map[*html.Node]bool{}
	for n := root; n != nil && !hasOwnProse(n); {
		inner := l.heaviestChild(n)
		for c := range n.ChildNodes() {
			if _, isWrapper := l.mass[c]; isWrapper && inner != nil {
				isHeaviest[c] = c == inner
			}
		}
		n = inner
	}
	return isHeaviest
}

// box renders a wrapper and notes its place. A box follows those within it.
func (r *renderer) box(n *html.Node, heaviest bool, render func(*html.Node)) {
	start, earlier := len(r.out), r.opening
	r.opening = ""
	if render(n); len(r.out) > start {
		r.boxes = append(r.boxes, box{span{start, len(r.out)}, heaviest, r.opening})
	}
	r.opening = cmp.Or(earlier, r.opening)
}

func (f *Facts) text(b box) string { return strings.TrimSpace(f.Content[b.start:b.end]) }

// BoxTexts gives the distinct texts of Content and its boxes, and whether each outweighs what stands beside it.
func (f *Facts) BoxTexts() map[string]bool {
	texts := map[string]bool{}
	for _, b := range f.boxes {
		texts[f.text(b)] = b.heaviest
	}
	return texts
}

// Cut takes the boxes that isTheme accepts out of Content. Unless mayEmpty is set, it leaves some text.
func (f *Facts) Cut(mayEmpty bool, isTheme func(text string) bool) {
	var cut, kept []box
	for _, b := range slices.Backward(f.boxes) {
		switch {
		case len(cut) > 0 && b.start >= cut[len(cut)-1].start:
		case isTheme(f.text(b)) && (mayEmpty || b.end-b.start < len(f.Content)):
			cut = append(cut, b)
		default:
			kept = append(kept, b)
		}
	}
	opening := f.Opening
	for _, b := range cut {
		if f.remove(b.span); b.opening == opening {
			f.Opening = ""
		}
	}
	for _, b := range kept {
		if f.Opening != opening && b.opening != "" && !slices.ContainsFunc(cut, func(gone box) bool { return gone.opening == b.opening }) {
			f.Opening = b.opening
		}
	}
	f.HasSentence, f.boxes = f.HasSentence && f.Prose > 0, nil
}

func (f *Facts) remove(s span) {
	if s.start == 0 {
		s.end = len(f.Content) - len(strings.TrimLeft(f.Content[s.end:], "\n"))
	}
	f.Content, f.Prose = f.Content[:s.start]+f.Content[s.end:], max(0, f.Prose-(s.end-s.start))
	f.Headings = slices.DeleteFunc(f.Headings, func(h Heading) bool { return s.start <= h.Offset && h.Offset < s.end })
	for i := range f.Headings {
		if f.Headings[i].Offset >= s.end {
			f.Headings[i].Offset -= s.end - s.start
		}
	}
}
