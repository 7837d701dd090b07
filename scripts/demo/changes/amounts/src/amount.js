/** Cents as people read them, such as 11.99. */
export function formatAmount(cents) {
  return (cents / 100).toFixed(2);
}
