/** Picks the passage of a document that best shows why it was found. */
import type { Hit, StoredDocument } from "../data/store.ts";
import { clip } from "../text.ts";
import { fold, normalize, tokenize } from "./token.ts";

/** The forms of one word of the query, and what it is worth. */
export type Wanted = [forms: string[], worth: number];

interface Sentence {
  text: string;
  /** Folded and without joiners: if a token is in the sentence, its letters are in this. */
  letters: string;
  anchor?: string;
}

const SHORTEST = 120;
const LONGEST = 300;
const SENTENCE = /.{1,200}?(?:[.!?]\s|[。！？]|$)|.{1,200}\s|.{1,200}/gmu;
/** How many of the likeliest sentences are tokenized to be sure. */
const MOST_CHECKED = 30;

/** Drops link targets and escapes, as prose in internal/search does. */
export function prose(markdown: string): string {
  return markdown.replace(
    /\\([\\`*_{}[\]()#+\-.!|<>~&])|\]\(([^() \n\]]*)(?:\)|(?=[( \n\]]))/g,
    (all, escaped, target) => escaped ?? (/[/#.:]/.test(target) ? "]" : all),
  );
}

const lettersOf = (text: string) => fold(normalize(text)).replace(/[-_.]/g, "");

const knownSentences = new WeakMap<StoredDocument, Sentence[]>();

function sentencesOf(document: StoredDocument): Sentence[] {
  const { content, headings } = document;
  let anchor: string | undefined;
  const sentences =
    knownSentences.get(document) ??
    [{ start: 0, id: "" }, ...headings].flatMap(({ start, id }, i) => {
      anchor = id || anchor;
      const plain = prose(content.slice(start, headings[i]?.start))
        .replace(/^ *(?:```.*|#+ |> ?|[-|: ]+$)|\*\*|`/gm, "")
        .replace(/(^|[^\w\]])!?\[([^[\]\n]*)\]/g, "$1$2");
      return (plain.match(SENTENCE) ?? []).map((text) => ({ text, letters: lettersOf(text), anchor }));
    });
  knownSentences.set(document, sentences);
  return sentences;
}

export function snippetOf(document: StoredDocument, wanted: Wanted[]): Pick<Hit, "snippet" | "anchor"> {
  const sentences = sentencesOf(document);
  const worthOf = (words: Wanted[], has: (form: string) => boolean) =>
    words.reduce((sum, [forms, worth]) => (forms.some(has) ? sum + worth : sum), 0);
  const loosely = wanted.map(([forms, worth]): Wanted => [forms.map((form) => form.replace(/\./g, "")), worth]);
  const likeliest = sentences
    .map(({ letters }, i) => [worthOf(loosely, (form) => letters.includes(form)), i] as const)
    .sort((a, b) => b[0] - a[0] || a[1] - b[1]);

  let best = 0;
  let at = 0;
  for (const [atMost, i] of likeliest.slice(0, MOST_CHECKED)) {
    if (atMost <= best) break;
    const tokens = tokenize((sentences[i] as Sentence).text).map(([text]) => text);
    const worth = worthOf(wanted, (form) => tokens.includes(form));
    if (worth > best) [best, at] = [worth, i];
  }

  const anchor = sentences[at]?.anchor;
  let snippet = "";
  for (let next = sentences[at]; next && next.anchor === anchor && snippet.length < SHORTEST; next = sentences[++at]) {
    snippet += `${next.text} `;
  }
  return { snippet: clip(snippet.replace(/\s+/g, " ").trim(), LONGEST), anchor: best ? anchor : undefined };
}
