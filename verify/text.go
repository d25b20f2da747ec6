package verify

import (
	"html"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// letters keeps what all renderings of a text share: its letters and digits, in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(html.UnescapeString(text)))
}

// withoutAccents splits the accents off, for letters to drop.
func withoutAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

// runLength is long enough that two texts seldom share a run by chance, and short enough to survive a footnote's mark.
const runLength = 12

// runs holds every run of letters in a text.
type runs map[[runLength]rune]bool

func runsOf(text string) runs {
	all, found := []rune(letters(text)), runs{}
	for i := 0; i+runLength <= len(all); i++ {
		found[[runLength]rune(all[i:])] = true
	}
	return found
}

// holds cuts a text into runs, and counts them and those that r has.
func (r runs) holds(text string) (held, total int) {
	for all := []rune(letters(text)); len(all) >= runLength; all = all[runLength:] {
		if total++; r[[runLength]rune(all)] {
			held++
		}
	}
	return held, total
}
