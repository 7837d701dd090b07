export function subject(invoice) {
  return `Recordatorio de la factura ${invoice.number}`;
}

export function body(invoice) {
  return `Importe pendiente: ${(invoice.amount / 100).toFixed(2)} €`;
}
