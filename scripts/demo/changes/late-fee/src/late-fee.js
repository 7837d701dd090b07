const FEE = 4000;

/** The fee for a late payment. Days are written as 2026-03-01. */
export function lateFee(dueDay, paidDay) {
  return paidDay > dueDay ? FEE : 0;
}
