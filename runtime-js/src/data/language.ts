/** One language's lists and terms. */
import { search } from "../search/search.ts";
import { type Load, rowsNear } from "./files.ts";
import { keyOf, type List, type StoredLanguage } from "./format.ts";
import type { LanguageData, Range, Slice } from "./store.ts";

/** A term's identity in Hugo. Go lowers each character alone, so it has no final sigma, and İ loses its dot. */
export function foldTerm(spelling: string): string {
  return spelling.replace(/İ/g, "i").replace(/Σ/g, "σ").toLowerCase().replace(/ /g, "-");
}

export function openLanguage(load: Load, language: StoredLanguage): LanguageData {
  const row = async (key: string) =>
    (await rowsNear(load, await load(language.lists), key)).find((row) => row[0] === key);
  const termKey = (taxonomy: string, name: string) => keyOf("term", taxonomy, foldTerm(name), name);

  async function slice<T>(key: string, { offset, limit }: Range): Promise<Slice<T>> {
    const [first, size, pages] = ((await row(key))?.[1] ?? [[], 1, []]) as List<T>;
    const skipped = Math.max(0, offset - first.length);
    const end = Math.max(0, offset + limit - first.length);
    const later = await Promise.all(pages.slice(skipped / size, Math.ceil(end / size)).map((page) => load(page)));
    return {
      total: first.length + size * pages.length,
      items: [...first.slice(offset), ...later.flat().slice(skipped % size)].slice(0, limit) as T[],
    };
  }

  return {
    ...language,
    recent: (section, range) => slice(keyOf("recent", section ?? ""), range),
    terms: (taxonomy, range) => slice(keyOf("terms", taxonomy), range),
    term: async (taxonomy, spelling) =>
      ((await row(termKey(taxonomy, spelling))) ?? (await row(keyOf("term", taxonomy, foldTerm(spelling)))))?.[2],
    members: (taxonomy, term, range) => slice(termKey(taxonomy, term.name), range),
    search: (query, filter, range) => search(load, language, query, filter, range),
  };
}
