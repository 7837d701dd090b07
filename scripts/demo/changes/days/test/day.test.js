import assert from "node:assert/strict";
import { test } from "node:test";
import { formatDay } from "../src/day.js";

test("a day names its month", () => {
  assert.equal(formatDay("2026-05-15"), "15 May 2026");
});
