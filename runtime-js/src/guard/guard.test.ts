import assert from "node:assert/strict";
import { test } from "node:test";
import type { Schema } from "../tool.ts";
import { guard } from "./guard.ts";

const inputSchema: Schema = {
  type: "object",
  properties: {
    query: { type: "string", minLength: 1, maxLength: 20 },
    limit: { type: "integer", minimum: 1, maximum: 50, default: 10 },
    offset: { type: "integer", minimum: 0 },
    exact: { type: "boolean" },
    size: { type: "string", enum: ["Small", "Large"] },
    ids: { type: "array", items: { type: "number" } },
    place: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
    extra: { type: "object" },
  },
  required: ["query"],
};

function echo({ readOnlyHint = true, run = async (input: object): Promise<object> => ({ input }), most = 1000 } = {}) {
  const declaration = { name: "echo", description: "Echoes.", inputSchema, annotations: { readOnlyHint } };
  const tool = guard(declaration, { run, example: () => ({ query: "tea" }) }, most);
  return async (input: unknown) => {
    const { content, isError } = await tool.execute(input);
    assert.ok(content[0].text.length <= most);
    const answer = JSON.parse(content[0].text);
    assert.equal(isError, answer.error && true);
    return answer;
  };
}

test("accepts what has only one meaning", async () => {
  for (const [given, meant] of [
    [{ limit: "5" }, { limit: 5 }],
    [{ limit: " 5.0 " }, { limit: 5 }],
    [{ limit: ["5"] }, { limit: 5 }],
    [{ limit: null, offset: "", size: "" }, {}],
    [{ query: ["tea"] }, { query: "tea" }],
    [{ query: 2024 }, { query: "2024" }],
    [{ query: '"quoted"' }, { query: '"quoted"' }],
    [{ exact: "False" }, { exact: false }],
    [{ size: "small" }, { size: "Small" }],
    [{ ids: "7" }, { ids: [7] }],
    [{ ids: '[1, "2"]' }, { ids: [1, 2] }],
    [{ place: '{"city":"Oslo"}' }, { place: { city: "Oslo" } }],
    [{ extra: { any: [1] } }, { extra: { any: [1] } }],
  ]) {
    const expected = { input: { query: "q", limit: 10, ...meant } };
    assert.deepEqual(await echo()({ query: "q", ...given }), expected);
    assert.deepEqual(await echo()(JSON.stringify({ query: "q", ...given })), expected);
  }
});

test("says which field is wrong, what came and what is expected", async () => {
  for (const [given, field, message] of [
    [{ query: undefined }, "query", "query: got nothing, expected string."],
    [{ query: ["a", "b"] }, "query", 'query: got ["a","b"], expected string.'],
    [{ query: "" }, "query", 'query: got "", expected a length of at least 1.'],
    [{ limit: 2.5 }, "limit", "limit: got 2.5, expected integer."],
    [{ limit: "1,000" }, "limit", 'limit: got "1,000", expected integer.'],
    [{ limit: true }, "limit", "limit: got true, expected integer."],
    [{ offset: "9007199254740993" }, "offset", 'offset: got "9007199254740993", expected integer.'],
    [{ offset: -1 }, "offset", "offset: got -1, expected at least 0."],
    [{ exact: "yes" }, "exact", 'exact: got "yes", expected boolean.'],
    [{ size: "huge" }, "size", 'size: got "huge", expected one of ["Small","Large"].'],
    [{ ids: [1, "x"] }, "ids[1]", 'ids[1]: got "x", expected number.'],
    [{ place: {} }, "place.city", "place.city: got nothing, expected string."],
  ] as const) {
    assert.deepEqual((await echo()({ query: "q", ...given })).error, { code: "invalid_input", message, field });
  }
  for (const given of ['{"query": "cut', 5, [1, 2]]) {
    assert.match((await echo()(given)).error.message, /^The input: got .*, expected object/);
  }
});

test("drops unknown fields, says so and suggests the near name", async () => {
  const dropped = await echo()('{"query": "q", "limt": 3, "__proto__": {"limit": 1}, "constructor": 1}');
  assert.deepEqual(dropped.input, { query: "q", limit: 10 });
  assert.deepEqual(dropped.notes, ['Ignored unknown fields ["limt","__proto__","constructor"]. Did you mean "limit"?']);
  const { error, notes } = await echo()({ q: "tea" });
  assert.deepEqual(error.suggestions, ["query"]);
  assert.match(notes[0], /\["q"\]/);
  assert.deepEqual((await echo()({ query: "q", size: "Lrage" })).error.suggestions, ["Large"]);
});

test("clamps limit with a note, but never for a tool that acts", async () => {
  assert.deepEqual(await echo()({ query: "q", limit: 999 }), {
    input: { query: "q", limit: 50 },
    notes: ["limit 999 was clamped to 50."],
  });
  assert.equal((await echo()({ query: "q", limit: 0 })).input.limit, 1);
  assert.equal((await echo({ readOnlyHint: false })({ query: "q", limit: 999 })).error.field, "limit");
});

test("the third identical failure keeps its code and adds a hint with a valid example", async () => {
  const call = echo();
  assert.equal((await call({ limit: 1, offset: 2 })).error.hint, undefined);
  assert.equal((await call({ limit: 2 })).error.hint, undefined);
  assert.equal((await call({ offset: 2, limit: 1 })).error.hint, undefined);
  const { error } = await call({ limit: 1, offset: 2 });
  assert.equal(error.code, "invalid_input");
  assert.match(error.hint, /Stop retrying/);
  assert.equal((await call(error.example)).error, undefined);
});

test("a throw, a huge input, a circular input and a huge result are all bounded values", async () => {
  const thrown = await echo({ run: () => Promise.reject(new Error("x".repeat(5000))) })({ query: "q" });
  assert.equal(thrown.error.code, "tool_failed");
  assert.equal((await echo()({ query: "q".repeat(1e6), ["k".repeat(1e6)]: 1 })).error.field, "query");
  const circular: Record<string, unknown> = {};
  circular.query = circular;
  assert.ok((await echo()(circular)).error);
  assert.equal((await echo({ run: async () => ({ x: "x".repeat(1000) }) })({ query: "q" })).error.code, "too_large");
});
