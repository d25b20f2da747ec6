package search

import (
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/hugo-webmcp/hugo-webmcp/internal/digest"
)

// Document is one entry as search sees it.
type Document struct {
	Title, Summary, Markdown string
	Headings, Tags           []string
	// Filters are keys that select the document but never match a query. Each must start with a space.
	Filters []string
}

// Record is the documents that have one stem or key.
type Record struct {
	Key string
	// Forms are the words of the site that have this stem, sorted. A filter's or title's key has none.
	Forms []string
	// Postings are encoded by appendPosting.
	Postings []byte
}

// What one occurrence counts for. A heading is also part of the text, so it counts twice in all.
// The title is marked apart, and weighed by the query.
const (
	headingCount = 1
	tagCount     = 2
)

// Index collects documents, numbered from 0 in the order they are added.
type Index struct {
	// Lengths has one character a document: "#" plus four times the binary logarithm of its length in words.
	Lengths []byte

	language Language
	stop     map[string]bool
	records  []Record
	tallies  []tally // one a record
	byKey    map[string]int32
	// chunks remembers each chunk's records, as a span of spans. Stemming every occurrence would take most of a build.
	chunks  map[string]chunk
	spans   []int32
	touched []int32
}

type chunk struct {
	start, end int32
	length     int32 // what it adds to a document's length
}

// tally is a record's state within the current document.
type tally struct {
	next    int32 // one more than the last document in Postings
	count   int32
	inTitle bool
	touched bool
}

// NewIndex starts an empty index.
func NewIndex(language Language) *Index {
	ix := &Index{language: language, stop: map[string]bool{}, byKey: map[string]int32{}, chunks: map[string]chunk{}}
	for _, stopWord := range language.StopWords {
		ix.stop[stopWord] = true
	}
	return ix
}

// Add indexes the next document.
func (ix *Index) Add(doc Document) {
	length := ix.count(prose(doc.Markdown), func(t *tally) { t.count++ })
	// A summary mostly repeats the first lines, so it adds only the words that the text lacks.
	ix.count(doc.Summary, func(t *tally) { t.count = max(t.count, 1) })
	for _, heading := range doc.Headings {
		ix.count(heading, func(t *tally) { t.count += headingCount })
	}
	for _, tag := range doc.Tags {
		ix.count(tag, func(t *tally) { t.count += tagCount })
	}
	length += ix.count(doc.Title, func(t *tally) { t.inTitle = true })
	for _, key := range append(slices.Clip(doc.Filters), titleKey(doc.Title)) {
		ix.touch(ix.record(key)).count = 1
	}

	id := int32(len(ix.Lengths))
	for _, i := range ix.touched {
		t := &ix.tallies[i]
		ix.records[i].Postings = appendPosting(ix.records[i].Postings, id-t.next, t.count, t.inTitle)
		*t = tally{next: id + 1}
	}
	ix.touched = ix.touched[:0]
	ix.Lengths = append(ix.Lengths, '#'+byte(math.Round(4*math.Log2(float64(min(max(length, 1), 1<<14))))))
}

// Records ends the index, and gives its records in no set order.
func (ix *Index) Records() []Record {
	for i := range ix.records {
		slices.Sort(ix.records[i].Forms)
	}
	return ix.records
}

// count calls update for each token of the text, and returns the text's length.
func (ix *Index) count(text string, update func(*tally)) (length int32) {
	scan(normalize(text), func(text string, k kind) {
		c, known := ix.chunks[text]
		if !known {
			c = ix.learn(strings.Clone(text), k)
		}
		length += c.length
		for _, i := range ix.spans[c.start:c.end] {
			update(ix.touch(i))
		}
	})
	return length
}

func (ix *Index) learn(text string, k kind) chunk {
	tokens := []token{{text, k}}
	if k == word {
		tokens = split(text)
	}
	c := chunk{start: int32(len(ix.spans))}
	for _, t := range tokens {
		form, stem := t.text, t.text
		if k == word {
			form, stem = Unaccent(t.text), ix.language.Stem(t.text)
		}
		if form == "" {
			continue
		}
		i := ix.record(stem)
		if r := &ix.records[i]; !slices.Contains(r.Forms, form) {
			r.Forms = append(r.Forms, form)
		}
		ix.spans = append(ix.spans, i)
		if (t.kind == word || t.kind == single) && !ix.stop[form] {
			c.length++
		}
	}
	c.end = int32(len(ix.spans))
	ix.chunks[text] = c
	return c
}

func (ix *Index) record(key string) int32 {
	i, known := ix.byKey[key]
	if !known {
		i = int32(len(ix.records))
		ix.byKey[key] = i
		ix.records = append(ix.records, Record{Key: key})
		ix.tallies = append(ix.tallies, tally{})
	}
	return i
}

func (ix *Index) touch(i int32) *tally {
	t := &ix.tallies[i]
	if !t.touched {
		t.touched = true
		ix.touched = append(ix.touched, i)
	}
	return t
}

// titleKey is the same for a title and for a query of the same words. It sorts beside the longest of them, so it is
// mostly in a shard that the query fetches anyway.
func titleKey(title string) string {
	words := Words(title)
	longest, most := "", 0
	for _, w := range words {
		if n := len(utf16.Encode([]rune(w))); n > most {
			longest, most = w, n
		}
	}
	return longest + " " + digest.Of([]byte(strings.Join(words, " "))).String()[:6]
}

// appendPosting writes one document as printable ASCII that JSON need not escape, since hosts compress only text:
//
//	!       if the word is in the title
//	# to ;  its count, unless that is 1: exact up to 12, then in steps of a quarter
//	] to |  leading digits, in base 32, of the number of documents skipped since the last posting
//	< to [  the last digit
func appendPosting(postings []byte, skipped, count int32, inTitle bool) []byte {
	if inTitle {
		postings = append(postings, '!')
	}
	if count > 12 {
		count = min(24, 12+int32(math.Round(math.Log(float64(count)/12)/math.Log(1.25))))
	}
	if count != 1 {
		postings = append(postings, '#'+byte(count))
	}
	shift := 0
	for skipped>>shift >= 32 {
		shift += 5
	}
	for ; shift > 0; shift -= 5 {
		postings = append(postings, ']'+byte(skipped>>shift&31))
	}
	return append(postings, '<'+byte(skipped&31))
}
