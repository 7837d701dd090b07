import assert from "node:assert/strict";
import { test } from "node:test";
import { formatAmount } from "../src/amount.js";

test("an amount always shows its cents", () => {
  assert.deepEqual([1200, 5].map(formatAmount), ["12.00", "0.05"]);
});
