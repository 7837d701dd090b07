import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/total.js";

test("tax is rounded to the nearest cent", () => {
  assert.equal(total([{ unitPrice: 999, quantity: 1 }], 20), 1199);
});
