import assert from "node:assert/strict";
import { test } from "node:test";
import { recordRefund, refunded } from "../src/refund.js";

test("a confirmation that comes twice is one refund", () => {
  const confirmation = { reference: "R-2207", amount: 4500 };
  assert.equal(refunded(recordRefund(recordRefund([], confirmation), confirmation)), 4500);
});
