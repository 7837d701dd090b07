export function subject(invoice) {
  return `Muistutus laskusta ${invoice.number}`;
}

export function body(invoice) {
  return `Maksettava summa: ${(invoice.amount / 100).toFixed(2)} €`;
}
