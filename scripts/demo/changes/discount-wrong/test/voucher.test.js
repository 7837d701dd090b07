import assert from "node:assert/strict";
import { test } from "node:test";
import { afterVoucher } from "../src/discount.js";

test("a voucher larger than the amount leaves nothing to pay", () => {
  assert.equal(afterVoucher(800, 1000), 0);
});
