/** Records a refund that the bank has confirmed, and returns the new list. */
export function recordRefund(refunds, { reference, amount }) {
  return [...refunds, { reference, amount }];
}

export function refunded(refunds) {
  return refunds.reduce((sum, refund) => sum + refund.amount, 0);
}
