// The engine speaks English, and its rows keep what it said. This recognises its sentences by their templates, and
// words them in the window's language. locales/README.md describes the catalogue, which `orchai_core::wording` reads
// the same way for the desktop's notifications.
import french from "../../locales/engine.fr.json";
import { i18next } from ".";
import { typeset } from "./translation";

/** A longer text is a program's output, and trying every template on it would be slow. */
const LONGEST_TEXT = 4000;
const MOST_SENTENCES_IN_TEMPLATE = 6;

type Hole = { name: string; section: string | undefined };
/** There is one more literal than there are holes. */
type Template = { literals: string[]; holes: Hole[] };
type Entry = { english: Template; french: Template; letters: number };
/** Of two readings, the better one recognised more letters. */
type Reading = { text: string; letters: number };

export function parseTemplate(source: string): Template {
  const parts = source.replaceAll("|", "").split(/\{([^{}]*)\}/);
  let unnamed = 0;
  return {
    literals: parts.filter((_, index) => index % 2 === 0).map((literal) => literal.replace(/([{}])\1/g, "$1")),
    holes: parts
      .filter((_, index) => index % 2 === 1)
      .map((hole) => ({ name: hole.split(/[:@]/)[0] || String(unnamed++), section: hole.split("@")[1] })),
  };
}

let catalogue: Map<string, Entry[]> | undefined;

function entriesOf(section: string): Entry[] {
  catalogue ??= new Map(Object.entries(french).map(([name, pairs]) => [name, Object.entries(pairs).map(toEntry)]));
  return catalogue.get(section) ?? [];
}

function toEntry([source, translation]: [string, string]): Entry {
  const english = parseTemplate(source);
  const letters = english.literals.join("").replace(/[^a-z]/gi, "").length;
  return { english, french: parseTemplate(typeset(translation)), letters };
}

/** Each way to cut `text` into what stands between the literals. */
function* cuts(text: string, [literal = "", ...rest]: string[]): Generator<string[]> {
  if (!text.startsWith(literal)) return;
  const [next] = rest;
  if (next === undefined) {
    if (text === literal) yield [];
    return;
  }
  const find = (from: number) => (rest.length === 1 ? text.length - next.length : text.indexOf(next, from));
  for (let from = literal.length, end = find(from); end >= from && from <= text.length; end = find(from)) {
    for (const values of cuts(text.slice(end), rest)) yield [text.slice(literal.length, end), ...values];
    from = end + 1;
  }
}

function fill({ english, french, letters }: Entry, values: string[]): Reading {
  const reading = { text: french.literals[0] ?? "", letters };
  french.holes.forEach(({ name, section }, index) => {
    const value = values[english.holes.findIndex((hole) => hole.name === name)] ?? "";
    const filler = section ? read(value, section) : { text: value, letters: 0 };
    reading.text += filler.text + french.literals[index + 1];
    reading.letters += filler.letters;
  });
  return reading;
}

function readWhole(text: string, section: string): Reading {
  let best = { text, letters: 0 };
  for (const entry of entriesOf(section)) {
    for (const values of cuts(text, entry.english.literals)) {
      const reading = fill(entry, values);
      if (reading.letters > best.letters) best = reading;
    }
  }
  return best;
}

/** A text is a run of templates, and a template may hold several sentences: this finds the best run. */
function read(text: string, section: string): Reading {
  if (section !== "sentences") return readWhole(text, section);
  const sentences = text.split(/(?<=\.\s)/);
  const upTo: Reading[] = [{ text: "", letters: 0 }];
  for (let end = 1; end <= sentences.length; end++) {
    const first = Math.max(end - MOST_SENTENCES_IN_TEMPLATE, 0);
    const readings = upTo.slice(first).map((before, offset) => {
      const span = sentences.slice(first + offset, end).join("");
      const last = readWhole(span.trimEnd(), section);
      return {
        text: before.text + last.text + span.slice(span.trimEnd().length),
        letters: before.letters + last.letters,
      };
    });
    upTo.push(readings.reduce((best, reading) => (reading.letters >= best.letters ? reading : best)));
  }
  return upTo.at(-1) ?? { text, letters: 0 };
}

/** Words of the engine's, in the window's language. What it quotes, and what the catalogue lacks, stay as they are. */
export function say(text: string): string {
  if (i18next.resolvedLanguage !== "fr" || text.length > LONGEST_TEXT) return text;
  return read(text, "sentences").text;
}
