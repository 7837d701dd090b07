import assert from "node:assert/strict";
import { test } from "node:test";
import { printInvoice } from "../src/invoice.js";

test("an invoice lists its lines, then what to pay and when", () => {
  const invoice = { lines: [{ label: "Pen", unitPrice: 500, quantity: 2 }], rate: 20, issued: "2026-04-15" };
  assert.equal(printInvoice(invoice), "2 x Pen at 5.00\nPay 12.00 by 15 May 2026");
});
