import assert from "node:assert/strict";
import { test } from "node:test";
import { body } from "../src/reminders/en.js";

test("a reminder names the invoice's currency", () => {
  assert.equal(body({ amount: 125000, currency: "GBP" }), "Amount due: £1,250.00");
});
