import assert from "node:assert/strict";
import { test } from "node:test";
import { nearest } from "./near.ts";

const tags = ["Spring Boot", "kubernetes", "go", "Café", "machine-learning", "天气预报"];

test("suggests the name behind a typo, a swap, a missing accent or a part", () => {
  assert.deepEqual(nearest("springboot", tags), ["Spring Boot"]);
  assert.deepEqual(nearest("kuberentes", tags), ["kubernetes"]);
  assert.deepEqual(nearest("og", tags), ["go"]);
  assert.deepEqual(nearest("cafe", tags), ["Café"]);
  assert.deepEqual(nearest("learning", tags), ["machine-learning"]);
  assert.deepEqual(nearest("天气", tags), ["天气预报"]);
});

test("suggests nothing for an unrelated word, and the closest name first", () => {
  assert.deepEqual(nearest("haskell", tags), []);
  assert.deepEqual(nearest("tags", ["tagsoup", "tag", "Tags"]), ["Tags", "tag", "tagsoup"]);
});
