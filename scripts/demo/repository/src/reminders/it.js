export function subject(invoice) {
  return `Sollecito per la fattura ${invoice.number}`;
}

export function body(invoice) {
  return `Importo dovuto: ${(invoice.amount / 100).toFixed(2)} €`;
}
