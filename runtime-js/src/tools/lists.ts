/** The four tools that return lists. */
import type { Slice, StoredEntry } from "../data/store.ts";
import { quote } from "../text.ts";
import type { Fields } from "../tool.ts";
import { paged } from "./paging.ts";
import { type Input, publicEntry, type Scene } from "./scene.ts";
import { ALL, fold, pick, pickTaxonomy, pickTerm } from "./scope.ts";

type Listed = StoredEntry & { snippet?: string; anchor?: string };

function entries(scene: Scene, head: Fields, { total, items }: Slice<Listed>, offset: number): object {
  const shown = items.map((item) => ({
    ...publicEntry(item, scene.base),
    snippet: item.snippet,
    heading: item.anchor || undefined,
  }));
  return paged(scene, { ...head, lang: scene.language.key }, "entries", total, shown, offset);
}

function sectionOf({ section }: Input, { language }: Scene): string | undefined {
  return section ? pick("section", section.replace(/^\/|\/$/g, ""), language.sections) : undefined;
}

export async function searchSite(input: Input, scene: Scene): Promise<object> {
  const { query, tag, taxonomy, offset, limit } = input;
  const section = sectionOf(input, scene);
  const term = tag ? await pickTerm(scene.language, taxonomy, tag) : undefined;
  const hits = await scene.language.search(query, { section, term }, { offset, limit });
  for (const [typed, used] of hits.guesses ?? []) {
    scene.notes.push(`The site does not have ${quote(typed)}; searched for ${quote(used)}.`);
  }
  return entries(scene, { query }, hits, offset);
}

export async function listRecentEntries(input: Input, scene: Scene): Promise<object> {
  const { offset, limit } = input;
  return entries(scene, {}, await scene.language.recent(sectionOf(input, scene), { offset, limit }), offset);
}

export async function listEntriesByTag(input: Input, scene: Scene): Promise<object> {
  const { offset, limit } = input;
  const { taxonomy, term } = await pickTerm(scene.language, input.taxonomy, input.tag as string);
  const members = await scene.language.members(taxonomy, term, { offset, limit });
  return entries(scene, { tag: term.name, taxonomy }, members, offset);
}

export async function listTags(input: Input, scene: Scene): Promise<object> {
  const { contains, offset, limit } = input;
  const { language, base } = scene;
  const taxonomy = pickTaxonomy(language, input.taxonomy);
  let { total, items } = taxonomy
    ? await language.terms(taxonomy, contains ? ALL : { offset, limit })
    : { total: 0, items: [] };
  if (contains) {
    items = items.filter(({ name }) => fold(name).includes(fold(contains)));
    total = items.length;
    items = items.slice(offset, offset + limit);
  }
  const tags = items.map(({ name, count, url }) => ({ tag: name, count, url: url ? base + url : undefined }));
  const head = { taxonomy: taxonomy ?? null, taxonomies: language.taxonomies, lang: language.key };
  return paged(scene, head, "tags", total, tags, offset);
}
