/** What the lines cost before tax. */
export function subtotal(lines) {
  return lines.reduce((sum, line) => sum + line.unitPrice * line.quantity, 0);
}

/** The tax on an amount, at a rate in percent, to the nearest cent. */
export function tax(amount, rate) {
  return Math.round((amount * rate) / 100);
}

export function total(lines, rate) {
  const amount = subtotal(lines);
  return amount + tax(amount, rate);
}
