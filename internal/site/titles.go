package site

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

var separator = regexp.MustCompile(`\s(?:::|//|[-|·•–—»«›‹/~>])\s|\s?[|｜]\s?|:\s|：`)

// affixes are the text that a theme puts before or after the titles of many pages.
type affixes struct{ prefix, suffix string }

// learnAffixes finds the longest start and end, cut at a separator, that most titles share.
func learnAffixes(titles []string) affixes {
	prefixes, suffixes := map[string]int{}, map[string]int{}
	for _, title := range titles {
		for _, at := range separator.FindAllStringIndex(title, -1) {
			prefixes[title[:at[1]]]++
			suffixes[title[at[0]:]]++
		}
	}
	longestShared := func(counts map[string]int) (longest string) {
		for affix, count := range counts {
			if count >= 2 && 5*count >= 3*len(titles) && cmp.Or(len(affix)-len(longest), strings.Compare(longest, affix)) > 0 {
				longest = affix
			}
		}
		return longest
	}
	return affixes{prefix: longestShared(prefixes), suffix: longestShared(suffixes)}
}

func (a affixes) strip(title string) string {
	return strings.TrimSuffix(strings.TrimPrefix(title, a.prefix), a.suffix)
}

func (a affixes) siteName() string {
	if a.suffix != "" {
		return a.suffix[separator.FindStringIndex(a.suffix + " ")[1]:]
	}
	return strings.TrimSpace(separator.ReplaceAllString(a.prefix, " "))
}

func (r *Reader) learnTitleAffixes() {
	for _, l := range r.languages {
		titles, shared := map[string]int{}, map[string]int{}
		l.commonText = map[string]bool{}
		counts, pages := map[string]int{}, 0
		for _, p := range l.pages {
			if p.pagerOf != nil || p.kind == KindHome {
				continue
			}
			titles[p.Title]++
			shared[p.SharedTitle]++
			pages++
			for _, text := range slices.Compact(slices.Sorted(slices.Values(append([]string{p.Title, p.SharedTitle, p.Description}, p.Titles...)))) {
				counts[text]++
			}
		}
		for text, count := range counts {
			if count >= 3 && 2*count > pages {
				l.commonText[text] = true
			}
		}
		l.titleAffixes, l.sharedAffixes = learnAffixes(distinct(titles)), learnAffixes(distinct(shared))
		r.describe(l)
	}
}

func distinct(counts map[string]int) (texts []string) {
	for text := range counts {
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// titleOf is the title that Hugo has for a page, else the one that a reader sees.
func titleOf(p *record) string {
	return cmp.Or(p.ChosenTitle, p.fromHugo.title, agreedTitle(p, p.fromFeed.title), agreedTitle(p, p.fromIndex.title), shownTitle(p),
		p.fromFeed.title, p.fromIndex.title, path.Base("/"+p.stem))
}

// agreedTitle takes another source's word where the page bears it out; feeds and indexes may decorate a title.
func agreedTitle(p *record, title string) string {
	if title != "" && (p.unreadable || title == p.SharedTitle || strings.Contains(p.Title, title) || slices.Contains(p.Titles, title)) {
		return title
	}
	return ""
}

func shownTitle(p *record) string {
	l := p.language
	tells := func(text string) bool {
		return text != "" && !l.commonText[text] && (text != l.Title || p.kind == KindHome)
	}
	for _, candidate := range []struct {
		text string
		affixes
	}{{p.SharedTitle, l.sharedAffixes}, {p.Title, l.titleAffixes}} {
		if !tells(candidate.text) {
			continue
		}
		if slices.Contains(p.Titles, candidate.text) {
			return candidate.text
		}
		title := withoutSiteName(candidate.strip(candidate.text), l.Title)
		for _, heading := range p.Titles {
			// "Title | Section", where the page's heading is the first part.
			if rest, ok := strings.CutPrefix(title, heading); ok && tells(heading) && candidate.text != p.SharedTitle && startsWithSeparator(rest) {
				return heading
			}
		}
		if tells(title) {
			return title
		}
	}
	for _, heading := range p.Titles {
		if tells(heading) {
			return heading
		}
	}
	return cmp.Or(p.SharedTitle, p.Title)
}

func startsWithSeparator(text string) bool {
	at := separator.FindStringIndex(text)
	return at != nil && at[0] == 0 && text[0] != ':'
}

func withoutSiteName(title, site string) string {
	for _, at := range separator.FindAllStringIndex(title, -1) {
		if title[at[1]:] == site {
			return title[:at[0]]
		}
		if title[:at[0]] == site && title[at[0]] != ':' {
			return title[at[1]:]
		}
	}
	return title
}
