import { clip, largest } from "../text.ts";
import type { Call, Fields } from "../tool.ts";

/** One page of a list: as many of `items` as fit, and where the next page starts. */
export function paged(call: Call, head: Fields, key: string, total: number, items: Fields[], offset: number): object {
  const page = (shown: Fields[]) => ({
    ...head,
    total,
    returned: shown.length,
    next_offset: offset + shown.length < total ? offset + shown.length : undefined,
    [key]: shown,
  });
  if (!items.length || call.fits(page(items))) return page(items);
  const count = largest(items.length - 1, (n) => call.fits(page(items.slice(0, n))));
  if (count) return page(items.slice(0, count));

  // An empty page would point at itself for ever, so the one item is shortened. A cut URL would be a wrong one.
  call.notes.push("Shortened to fit.");
  const shortened = (most: number) => [
    Object.fromEntries(
      Object.entries(items[0] as Fields).map(([name, value]) => [
        name,
        Array.isArray(value)
          ? value.slice(0, most >> 4)
          : typeof value === "string" && name !== "url"
            ? clip(value, most + 30)
            : value,
      ]),
    ),
  ];
  return page(shortened(largest(1e5, (most) => call.fits(page(shortened(most))))));
}
