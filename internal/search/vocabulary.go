package search

import (
	"cmp"
	"slices"
	"strings"
)

// vocabulary numbers the keys of an index, and remembers which of them each chunk of text leads to.
// Splitting and stemming every occurrence would take most of a build.
type vocabulary struct {
	language Language
	stop     map[string]bool
	numbers  map[string]int32
	forms    []form
	// Most chunks fit in a number, which a map finds without reading other memory.
	short map[uint64]chunk
	long  map[string]chunk
	spans []int32
}

// form is a word of the site, with the number of its stem.
type form struct {
	text string
	key  int32
}

type chunk struct {
	// first is the number of its key if it has just one, else where its keys start in spans.
	first int32
	keys  int32
	// length is what it adds to a document's length.
	length int32
}

func newVocabulary(language Language) vocabulary {
	v := vocabulary{
		language: language, stop: map[string]bool{}, numbers: map[string]int32{},
		short: map[uint64]chunk{}, long: map[string]chunk{},
	}
	for _, stopWord := range language.StopWords {
		v.stop[stopWord] = true
	}
	return v
}

func (v *vocabulary) number(key string) int32 {
	i, known := v.numbers[key]
	if !known {
		i = int32(len(v.numbers))
		v.numbers[key] = i
	}
	return i
}

func (v *vocabulary) chunk(text string, k kind) chunk {
	if len(text) > 8 {
		c, known := v.long[text]
		if !known {
			text = strings.Clone(text)
			c = v.learn(text, k)
			v.long[text] = c
		}
		return c
	}
	var packed uint64
	for i := range len(text) {
		packed = packed<<8 | uint64(text[i])
	}
	c, known := v.short[packed]
	if !known {
		c = v.learn(strings.Clone(text), k)
		v.short[packed] = c
	}
	return c
}

func (v *vocabulary) learn(text string, k kind) chunk {
	if k != word {
		return v.learnToken(text, text, k == single)
	}
	tokens := split(text)
	if len(tokens) == 1 && tokens[0].text == text {
		return v.learnWord(text)
	}
	var keys []int32
	var c chunk
	for _, t := range tokens {
		// A part is mostly a word that is known by itself.
		var part chunk
		if isPlain(t.text) && t.text != text {
			part = v.chunk(t.text, word)
		} else {
			part = v.learnWord(t.text)
		}
		if part.keys == 1 {
			keys = append(keys, part.first)
		}
		if t.kind == word {
			c.length += part.length
		}
	}
	if c.keys = int32(len(keys)); c.keys == 1 {
		c.first = keys[0]
	} else {
		c.first, v.spans = int32(len(v.spans)), append(v.spans, keys...)
	}
	return c
}

func (v *vocabulary) learnWord(lower string) chunk {
	return v.learnToken(Unaccent(lower), v.language.Stem(lower), true)
}

func (v *vocabulary) learnToken(text, stem string, counts bool) chunk {
	if text == "" {
		return chunk{}
	}
	c := chunk{first: v.number(stem), keys: 1}
	v.forms = append(v.forms, form{text, c.first})
	if counts && !v.stop[text] {
		c.length = 1
	}
	return c
}

// each ends the vocabulary, and gives every key with its sorted forms.
func (v *vocabulary) each(yield func(number int32, key string, forms []string)) {
	v.short, v.long = nil, nil
	slices.SortFunc(v.forms, func(a, b form) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return strings.Compare(a.text, b.text)
	})
	forms := slices.Compact(v.forms)
	texts, ofKey := make([]string, len(forms)), make([][]string, len(v.numbers))
	for i, f := range forms {
		texts[i] = f.text
		ofKey[f.key] = texts[i-len(ofKey[f.key]) : i+1 : i+1]
	}
	for key, i := range v.numbers {
		yield(i, key, ofKey[i])
	}
}
