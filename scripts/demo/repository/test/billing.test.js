import assert from "node:assert/strict";
import { test } from "node:test";
import { afterVoucher } from "../src/discount.js";
import { dueDate } from "../src/due-date.js";
import { total } from "../src/total.js";

test("the total includes tax", () => {
  assert.equal(total([{ unitPrice: 500, quantity: 2 }], 20), 1200);
});

test("a voucher lowers the amount", () => {
  assert.equal(afterVoucher(1200, 200), 1000);
});

test("a credit note stays negative", () => {
  assert.equal(afterVoucher(-1200, 0), -1200);
});

test("an invoice of mid-April is due in mid-May", () => {
  assert.equal(dueDate("2026-04-15"), "2026-05-15");
});
