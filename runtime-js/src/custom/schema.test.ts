import assert from "node:assert/strict";
import { test } from "node:test";
import type { Schema } from "hugo-webmcp";
import { assertCheckable, sample, satisfies } from "./schema.ts";

const cases: [Schema, good: unknown, bad: unknown][] = [
  [{ const: "a" }, "a", "b"],
  [{ type: "number", exclusiveMinimum: 0 }, 0.1, 0],
  [{ type: "number", exclusiveMaximum: 5 }, 4.9, 5],
  [{ type: "number", multipleOf: 0.1 }, 0.3, 0.35],
  [{ type: "string", pattern: "^\\p{L}+$" }, "é天", "a1"],
  [{ type: "string", format: "date" }, "2024-02-29", "2023-02-29"],
  [{ type: "string", format: "date-time" }, "2024-02-29T10:00:00+01:00", "2024-02-29T10:00:00"],
  [{ type: "string", format: "email" }, "a@b.example", "a b@c"],
  [{ type: "string", format: "uri" }, "https://example.org/", "example.org"],
  [{ type: "string", minLength: 6, maxLength: 6 }, "😀😀😀😀😀😀", "😀😀😀"],
  [{ type: "array", minItems: 1, maxItems: 2 }, [1], []],
  [{ type: "array", maxItems: 1 }, [1], [1, 2]],
  [{ type: "array", uniqueItems: true }, [1, "1"], [{ a: 1 }, { a: 1 }]],
  [{ type: ["integer", "null"] }, null, "x"],
  [{ anyOf: [{ type: "integer" }, { enum: ["all"] }] }, "all", "some"],
  [{ oneOf: [{ type: "integer" }, { type: "number", minimum: 5 }] }, 1, 6],
  [{ type: "object", additionalProperties: { type: "integer" } }, { a: 1 }, { a: "x" }],
];

test("each keyword takes a good value, refuses a bad one, and has a valid sample", () => {
  for (const [schema, good, bad] of cases) {
    assertCheckable(schema);
    const verdicts = [good, bad, sample(schema)].map((value) => satisfies(value, schema));
    assert.deepEqual(verdicts, [true, false, true], JSON.stringify(schema));
  }
});

test("a schema that the guard could not enforce is refused", () => {
  for (const [schema, message] of [
    [{ properties: { a: { $ref: "#/b" } } }, /inputSchema.a uses "\$ref"/],
    [{ items: { type: "text" } }, /has type "text"/],
    [{ properties: {}, required: ["a"] }, /requires "a"/],
    [{ pattern: "(" }, /regular expression/],
  ] as const) {
    assert.throws(() => assertCheckable(schema as Schema), message);
  }
});
