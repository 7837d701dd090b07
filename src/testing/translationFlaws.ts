// Compares a translation with the English. What a translation leaves out is no flaw, because English is shown for it.
import { FluentResource } from "@fluent/bundle";
import type { Texts } from "@/i18n/translation";

/** One wording of a text. `choice` is the plural form or the exact number that selects it. */
type Wording = { choice?: string; placeholders: string[] };

type Entry = {
  wordings: Wording[];
  /** The names that the text may use without showing them. */
  selectors: string[];
  /** The choices of each plural in the text. */
  plurals: string[][];
};

const COUNTS = Array.from({ length: 200 }, (_, count) => count);

function compare(language: string, english: Map<string, Entry>, translated: Map<string, Entry>): string[] {
  const rules = new Intl.PluralRules(language);
  const countsOf = (form: string) => COUNTS.filter((count) => rules.select(count) === form);
  const forms: string[] = rules.resolvedOptions().pluralCategories.toSorted();
  // French has a form for round millions only. `other` can stand for it.
  const usualForms = forms.filter((form) => form === "other" || countsOf(form).length > 0);
  const isNumber = (choice: string) => /^\d+$/.test(choice);
  // Such a wording may say "a ticket". The Russian `one` may not, because it is also for 21.
  const impliesCount = (choice = "") => isNumber(choice) || [1, 2].includes(countsOf(choice).length);

  function flawsOf({ wordings, selectors, plurals }: Entry, original: Entry | undefined): string[] {
    if (!original) return ["English has no such key"];
    const shown = original.wordings.flatMap(({ placeholders }) => placeholders);
    const besidesCount = shown.filter(
      (name) => !selectors.includes(name) && original.wordings.every((it) => it.placeholders.includes(name)),
    );
    const known = [...shown, ...original.selectors];
    return [
      ...[...selectors, ...wordings.flatMap(({ placeholders }) => placeholders)]
        .filter((name) => !known.includes(name))
        .map((name) => `unknown placeholder ${name}`),
      ...wordings.flatMap(({ choice, placeholders }) =>
        (impliesCount(choice) ? besidesCount : shown)
          .filter((name) => !placeholders.includes(name))
          .map((name) => `lost placeholder ${name}`),
      ),
      ...plurals.flatMap((choices) => [
        ...usualForms.filter((form) => !choices.includes(form)).map((form) => `no plural form ${form}`),
        ...choices.filter((it) => !isNumber(it) && !forms.includes(it)).map((it) => `unknown plural form ${it}`),
      ]),
    ];
  }

  return [...translated].flatMap(([key, entry]) =>
    [...new Set(flawsOf(entry, english.get(key)))].map((flaw) => `${key}: ${flaw}`),
  );
}

function flatten(texts: Texts, prefix = ""): [string, string][] {
  return Object.entries(texts).flatMap(([key, value]): [string, string][] =>
    typeof value === "string" ? [[prefix + key, value]] : flatten(value ?? {}, `${prefix}${key}.`),
  );
}

const COUNT = "{{count}}";

function windowEntries(texts: Texts): Map<string, Entry> {
  const wordingsByKey = new Map<string, Wording[]>();
  for (const [path, text] of flatten(texts)) {
    const [, key = path, choice] = /^(.+)_(zero|one|two|few|many|other)$/.exec(path) ?? [];
    // Any brace counts, so that a half-closed placeholder is seen, and so is a changed literal such as {files}.
    const placeholders = (text.match(/\{+[^{}]*\}*|\}+/g) ?? []).map((it) =>
      it.replaceAll(" ", "").replace("{{count,number}}", COUNT),
    );
    // i18next takes `_zero` for exactly 0, in any language.
    const wording = { choice: choice === "zero" ? "0" : choice, placeholders };
    wordingsByKey.set(key, [...(wordingsByKey.get(key) ?? []), wording]);
  }
  return new Map(
    [...wordingsByKey].map(([key, wordings]) => {
      const isPlural = wordings.some(({ choice }) => choice);
      const plurals = isPlural ? [wordings.map(({ choice }) => choice ?? "other")] : [];
      return [key, { wordings, selectors: isPlural ? [COUNT] : [], plurals }];
    }),
  );
}

/** Lists the flaws of a language's texts for the window. */
export function windowFlaws(language: string, english: Texts, translated: Texts): string[] {
  return compare(language, windowEntries(english), windowEntries(translated));
}

type Pattern = NonNullable<FluentResource["body"][number]["value"]>;
type Expression = Exclude<Exclude<Pattern, string>[number], string>;

/** Only variables are ever valid. Anything else gets a name that English doesn't have. */
const nameOf = (expression: Expression) =>
  expression.type === "var" ? `$${expression.name}` : "name" in expression ? expression.name : expression.type;

function fluentEntry(pattern: Pattern): Entry {
  const entry: Entry = { wordings: [{ placeholders: [] }], selectors: [], plurals: [] };
  for (const element of typeof pattern === "string" ? [] : pattern) {
    if (typeof element === "string" || element.type === "str") continue;
    let endings: Wording[] = [{ placeholders: [nameOf(element)] }];
    if (element.type === "select") {
      const variants = element.variants.map(({ key, value }) => ({ choice: String(key.value), ...fluentEntry(value) }));
      endings = variants.flatMap(({ choice, wordings }) => wordings.map((it) => ({ ...it, choice })));
      entry.selectors.push(nameOf(element.selector), ...variants.flatMap(({ selectors }) => selectors));
      // A plural with one choice says that the wording is the same for every number.
      if (variants.length > 1) entry.plurals.push(variants.map(({ choice }) => choice));
      entry.plurals.push(...variants.flatMap(({ plurals }) => plurals));
    }
    entry.wordings = entry.wordings.flatMap((start) =>
      endings.map((end) => ({ ...start, ...end, placeholders: [...start.placeholders, ...end.placeholders] })),
    );
  }
  return entry;
}

function fluentEntries(files: string[]): Map<string, Entry> {
  const messages = files.flatMap((file) => new FluentResource(file).body);
  return new Map(messages.map(({ id, value }) => [id, fluentEntry(value ?? "")]));
}

/** Lists the flaws of a language's Fluent files. */
export function engineFlaws(language: string, englishFiles: string[], files: string[]): string[] {
  const translated = fluentEntries(files);
  // The parser drops an entry with a syntax error, and says nothing.
  const written = files.flatMap((file) => file.match(/^[a-z][\w-]*(?= *=)/gim) ?? []);
  return [
    ...written.filter((id) => !translated.has(id)).map((id) => `${id}: syntax error`),
    ...compare(language, fluentEntries(englishFiles), translated),
  ];
}
