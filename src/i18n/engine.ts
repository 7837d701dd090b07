// The engine speaks English, and its rows keep what it said. This recognises its sentences by their templates, and words
// them in the window's language. locales/README.md describes the catalogue.

type Section = Record<string, string>;
type Catalogue = { sentences: Section; phrases: Section };

/** A longer text is a program's output, and trying every template on it would be slow. */
const LONGEST_SENTENCE = 1500;

let catalogue: Catalogue | undefined;

/** With none, the engine's words stay in English. */
export function setCatalogue(chosen: Catalogue | undefined) {
  catalogue = chosen;
}

/** What stands between the literals, if the text has them all in order. */
function holes([literal = "", ...rest]: string[], text: string): string[] | undefined {
  if (!text.startsWith(literal)) return undefined;
  const [next] = rest;
  if (next === undefined) return text === literal ? [] : undefined;
  const find = (from: number) => (rest.length === 1 ? text.length - next.length : text.indexOf(next, from));
  for (let from = literal.length, end = find(from); end >= from && from <= text.length; end = find(from)) {
    const later = holes(rest, text.slice(end));
    if (later) return [text.slice(literal.length, end), ...later];
    from = end + 1;
  }
  return undefined;
}

/** Of the templates that fit, the one with the most words of its own wins. */
function word(section: keyof Catalogue, text: string): string {
  if (!catalogue || text.length > LONGEST_SENTENCE) return text;
  const fitting = Object.entries(catalogue[section]).flatMap(([english, translation]) => {
    const values = holes(english.split(/\{\d\}/), text);
    return values ? [{ values, translation }] : [];
  });
  const [best] = fitting.sort((a, b) => a.values.join("").length - b.values.join("").length);
  if (!best) return text;
  return best.translation.replace(/\{(\d)(?:@(\w+))?\}/g, (_, index: string, kind?: string) => {
    const value = best.values[Number(index)] ?? "";
    if (kind === "number") return value.replaceAll(",", "\u202f");
    return kind === "sentences" ? say(value) : kind ? sayPhrase(value) : value;
  });
}

export const sayPhrase = (text: string) => word("phrases", text);

/** Words of the engine's, in the window's language. What it quotes, and what the catalogue lacks, stay as they are. */
export function say(text: string): string {
  const sentences = text.split(/(?<=\. )/);
  return sentences.map((part) => word("sentences", part.trimEnd()) + part.slice(part.trimEnd().length)).join("");
}
