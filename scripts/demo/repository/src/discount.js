/** What is left to pay once a voucher is taken off. */
export function afterVoucher(amount, voucher) {
  return amount - voucher;
}
