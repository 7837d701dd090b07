import assert from "node:assert/strict";
import { test } from "node:test";
import { lateFee } from "../src/late-fee.js";

test("a payment on the due day is on time", () => {
  assert.equal(lateFee("2026-03-01", "2026-03-01"), 0);
  assert.equal(lateFee("2026-03-01", "2026-03-02"), 4000);
});
