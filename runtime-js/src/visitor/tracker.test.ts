import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { tracker } from "./tracker.ts";

function watch(t: TestContext) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const seen: string[] = [];
  let now = 0;
  const begin = tracker((state) => seen.push(`${now} ${state ?? "hidden"}`));
  const wait = (milliseconds: number) => {
    for (const end = now + milliseconds; now < end; ) {
      now += 10;
      t.mock.timers.tick(10);
    }
  };
  const call = (acts: boolean, milliseconds: number, succeeded = true) => {
    const settle = begin(acts);
    wait(milliseconds);
    settle(succeeded);
  };
  return { seen, begin, wait, call };
}

test("quick reads show nothing, failed ones neither", (t) => {
  const { seen, wait, call } = watch(t);
  call(false, 490);
  call(false, 100, false);
  wait(9000);
  assert.deepEqual(seen, []);
});

test("a slow read appears after the delay, stays long enough to read, and settles once", (t) => {
  const { seen, wait, call } = watch(t);
  call(false, 510);
  wait(9000);
  assert.deepEqual(seen, ["500 working", "1110 done", "3610 hidden"]);
});

test("a series of quick acts shows one outcome", (t) => {
  const { seen, wait, call } = watch(t);
  for (const succeeded of [true, false, true]) call(true, 100, succeeded);
  wait(9000);
  assert.deepEqual(seen, ["900 failed", "3400 hidden"]);
});

test("calls that overlap or follow closely share one status", (t) => {
  const { seen, begin, wait, call } = watch(t);
  const first = begin(false);
  call(true, 800);
  wait(1000);
  first(true);
  wait(300);
  call(false, 400);
  wait(9000);
  assert.deepEqual(seen, ["500 working", "3100 done", "5600 hidden"]);
});
