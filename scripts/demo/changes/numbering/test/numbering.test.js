import assert from "node:assert/strict";
import { test } from "node:test";
import { inOrder } from "../src/numbering.js";

test("the tenth invoice comes after the ninth", () => {
  assert.deepEqual(inOrder(["F-10", "F-9", "F-100"]), ["F-9", "F-10", "F-100"]);
});
