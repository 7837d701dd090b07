import assert from "node:assert/strict";
import { test } from "node:test";
import { dueDate } from "../src/due-date.js";

test("an invoice is due after 30 days, whatever the month", () => {
  assert.equal(dueDate("2026-01-31"), "2026-03-02");
});
