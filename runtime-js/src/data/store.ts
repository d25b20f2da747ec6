/** What the tools may ask of a site's data files. Nothing here or behind it touches the DOM. */

/** Every `url` in stored data is a percent-encoded path below the site's base, with no leading slash. */
export interface StoredEntry {
  url: string;
  title: string;
  date?: string;
  /** The last three are absent on a hidden member of a term. */
  section?: string;
  tags?: string[];
  summary?: string;
}

export interface StoredHeading {
  level: number;
  text: string;
  id: string;
  /** Where its line starts in `content`, in UTF-16 units. */
  start: number;
}

export interface StoredDocument extends StoredEntry {
  headings: StoredHeading[];
  content: string;
}

export interface StoredTerm {
  name: string;
  count: number;
  /** Empty when the term has no page. */
  url: string;
}

export interface Hit extends StoredEntry {
  snippet: string;
  /** The id of the heading nearest above the match. */
  anchor?: string;
}

export interface Range {
  offset: number;
  limit: number;
}

export interface Slice<T> {
  total: number;
  items: T[];
}

export interface Hits extends Slice<Hit> {
  /** Words that the site does not have, each with the word that it was taken to be a typo of. */
  guesses?: [typed: string, used: string][];
}

export interface SearchFilter {
  section?: string;
  term?: { taxonomy: string; term: StoredTerm };
}

/** One language of one build. */
export interface LanguageData {
  key: string;
  tag: string;
  sections: string[];
  /** The default taxonomy comes first. */
  taxonomies: string[];
  recent(section: string | undefined, range: Range): Promise<Slice<StoredEntry>>;
  /** Largest first. */
  terms(taxonomy: string, range: Range): Promise<Slice<StoredTerm>>;
  /** The term with exactly this name, else the one that Hugo folds the spelling into. */
  term(taxonomy: string, spelling: string): Promise<StoredTerm | undefined>;
  members(taxonomy: string, term: StoredTerm, range: Range): Promise<Slice<StoredEntry>>;
  search(query: string, filter: SearchFilter, range: Range): Promise<Hits>;
}

/** One build of the site. */
export interface Snapshot {
  /** The default language comes first. */
  languages: LanguageData[];
  /** Finds an entry of any language by its exact stored `url`. */
  document(url: string): Promise<StoredDocument | undefined>;
}

export interface Store {
  /**
   * Runs `query` against one build. If a deploy replaced that build's files meanwhile, it runs once more against
   * the new one. Rejects with a `data_unavailable` ToolError when the data cannot be had whole.
   */
  read<T>(query: (snapshot: Snapshot) => Promise<T>): Promise<T>;
}
