/** A value with a separator, a quote or a line break goes between quotes. */
function quoted(value) {
  const text = String(value);
  return /[;"\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One line of the accountant's export. */
export function csvLine(values) {
  return values.map(quoted).join(";");
}
