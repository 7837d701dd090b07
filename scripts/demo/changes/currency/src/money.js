/** An amount in cents, as people of that language write it. An invoice with no currency is in euros. */
export function money({ amount, currency = "EUR" }, language) {
  return new Intl.NumberFormat(language, { style: "currency", currency }).format(amount / 100);
}
