package site

// Enough pages to tell what all of them have.
const furnitureSample = 300

// learnFurniture marks the links of menus and sidebars that their markup does not give away:
// those in a slot that nearly every page has, posts and lists alike.
func (r *Reader) learnFurniture() {
	for _, l := range r.languages {
		onPages, onPosts := map[uint32]int{}, map[uint32]int{}
		pages, posts := 0, 0
		for i := 0; i < len(l.pages); i += 1 + len(l.pages)/furnitureSample {
			p := l.pages[i]
			if p.kind == KindNotFound || p.unreadable {
				continue
			}
			isPost := p.kind != KindHome && p.pagerOf == nil && !p.isList() && !p.hasChildren && !nearUsualTaxonomy(p)
			pages, posts = pages+1, posts+count(isPost)
			seen := map[uint32]bool{}
			for _, link := range p.links {
				if !seen[link.slot] && link.to != offSite {
					seen[link.slot] = true
					onPages[link.slot]++
					onPosts[link.slot] += count(isPost)
				}
			}
		}
		everywhere := map[uint32]bool{}
		for slot, n := range onPages {
			if posts > 0 && 10*n >= 9*pages && 5*onPosts[slot] >= 4*posts {
				everywhere[slot] = true
			}
		}
		for _, p := range l.pages {
			for i := range p.links {
				if link := &p.links[i]; everywhere[link.slot] && !p.ChosenList {
					link.aside, link.everywhere = true, true
				}
			}
		}
	}
}

func nearUsualTaxonomy(p *record) bool {
	return isUsual(p.stem) || isUsual(parentOf(p.stem))
}

// cutThemeText takes out of each page's text the boxes that other pages have word for word.
func (r *Reader) cutThemeText() {
	for _, l := range r.languages {
		l.cutThemeText()
	}
}

func (l *language) cutThemeText() {
	type tally struct {
		pages, lists int
		// Posts may all say the same. That is the theme's only if it stands beside a longer text, or on the home page.
		beside, onHome bool
	}
	isList := func(p *record) bool { return p == l.home || p.isList() || p.hasChildren || nearUsualTaxonomy(p) }
	tallies, pages := map[string]tally{}, 0
	for _, p := range l.pages {
		if p.pagerOf != nil || p.kind == kindCopy {
			continue
		}
		pages++
		for text, heaviest := range p.BoxTexts() {
			t := tallies[text]
			tallies[text] = tally{t.pages + 1, t.lists + count(isList(p)), t.beside || !heaviest, t.onHome || p == l.home}
		}
	}
	for _, p := range l.pages {
		p.Cut(isList(p), func(text string) bool {
			t := tallies[text]
			return t.pages >= 3 && 2*t.pages > pages && (t.beside || t.onHome) || isList(p) && t.lists >= 3 && t.onHome && !p.OnlyCards
		})
	}
}
