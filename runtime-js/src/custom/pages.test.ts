import assert from "node:assert/strict";
import { test } from "node:test";
import { matchesPath } from "./pages.ts";

test("globs match paths below the base", () => {
  for (const [glob, matching, others] of [
    ["/", ["", "index.html"], ["a/"]],
    ["/**", ["", "a/b/"], []],
    ["/shop/**", ["shop/", "shop/a/b.html"], ["shopping/", "zh/shop/"]],
    ["shop/*", ["shop/a/", "shop/a/index.html"], ["shop/", "shop/a/b/"]],
    ["/**/cart/", ["cart/", "zh/cart"], ["carts/"]],
    ["/Café/c++", ["caf%C3%A9/c++/", "caf%C3%A9/c++.html"], ["caf%C3%A9/cc/"]],
  ] as const) {
    for (const path of matching) assert.ok(matchesPath(glob, path), `${glob} ${path}`);
    for (const path of others) assert.ok(!matchesPath(glob, path), `${glob} not ${path}`);
  }
});
