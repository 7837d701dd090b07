export function subject(invoice) {
  return `Memento pentru factura ${invoice.number}`;
}

export function body(invoice) {
  return `Sumă de plată: ${(invoice.amount / 100).toFixed(2)} €`;
}
