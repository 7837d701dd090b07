/** Records a refund that the bank has confirmed, and returns the new list. */
export function recordRefund(refunds, { reference, amount }) {
  // The bank sends a confirmation again if it gets no answer within a minute.
  if (refunds.some((refund) => refund.reference === reference)) return refunds;
  return [...refunds, { reference, amount }];
}

export function refunded(refunds) {
  return refunds.reduce((sum, refund) => sum + refund.amount, 0);
}
