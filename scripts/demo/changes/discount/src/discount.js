/** What is left to pay once a voucher is taken off. */
export function afterVoucher(amount, voucher) {
  // A credit note is negative from the start, and a voucher leaves it alone.
  return amount < 0 ? amount : Math.max(amount - voucher, 0);
}
