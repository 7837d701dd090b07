export function subject(invoice) {
  return `Påmindelse om faktura ${invoice.number}`;
}

export function body(invoice) {
  return `Skyldigt beløb: ${(invoice.amount / 100).toFixed(2)} €`;
}
