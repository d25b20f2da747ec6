import type { LanguageData, Snapshot, StoredEntry } from "../data/store.ts";
import type { Call, Fields } from "../tool.ts";

/** What the built-in tools answer from, in one call. */
export interface Scene extends Call {
  snapshot: Snapshot;
  language: LanguageData;
  /** The site's root as it is served now. */
  base: string;
  /** The site's root in production. */
  baseURL: string;
}

/** Every field of the built-in tools, after the guard. A tool reads only those of its own schema. */
export interface Input {
  query: string;
  url: string;
  tag?: string;
  taxonomy?: string;
  section?: string;
  contains?: string;
  heading?: string;
  lang?: string;
  limit: number;
  offset: number;
}

export function publicEntry({ url, title, date, section, tags, summary }: StoredEntry, base: string): Fields {
  return { url: base + url, title, date: date || undefined, section, tags, summary };
}
