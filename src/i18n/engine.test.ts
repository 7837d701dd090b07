import { afterEach, expect, test } from "vitest";
import french from "../../locales/engine.fr.json";
import { say, setCatalogue } from "./engine";

afterEach(() => setCatalogue(undefined));

test("sentences are translated one by one, with the phrases in them, and the rest is left alone", () => {
  setCatalogue(french);
  expect(say("Ticket T1 has already ended. Some {0} $& words. Try again.")).toBe(
    "Le ticket T1 est déjà terminé. Some {0} $& words. Réessayez.",
  );
  expect(say("Could not read $& x: denied.")).toBe("Impossible de lire $& x\u00a0: denied.");
});

test("a translation uses every hole of its template, and no other", () => {
  const numbers = (template: string) => [...new Set(template.match(/(?<=\{)\d/g))].sort();
  for (const [english, translation] of Object.entries({ ...french.sentences, ...french.phrases })) {
    expect(numbers(translation), english).toEqual(numbers(english));
  }
});

test("every sentence that is written in one of the engine's errors has a translation", () => {
  const sources = import.meta.glob<string>(["../../src-tauri/crates/core/src/**/*.rs", "../../src-tauri/src/*.rs"], {
    query: "?raw",
    import: "default",
    eager: true,
  });
  const text = /"(?:[^"\\]|\\[\s\S])*"/g;
  const errors = new RegExp(`(?:Error::(?:new|invalid|wrong_state)|refusal)\\((?:${text.source}|[^";{}])*`, "g");
  const sentences = Object.values(sources)
    .flatMap((source) => source.split("#[cfg(test)]\nmod tests")[0]?.match(errors) ?? [])
    .flatMap((call) => call.match(text) ?? [])
    .map((literal) =>
      literal
        .slice(1, -1)
        .replace(/\\\n\s*/g, "")
        .replace(/\\(.)/g, "$1")
        .replace(/\{[^{}]*\}/g, "X"),
    )
    .flatMap((message) => message.split(/(?<=\.) /))
    .filter((sentence) => /[a-z]{2} [a-z]{2}.*\.$/.test(sentence));
  setCatalogue(french);
  expect(sentences.length).toBeGreaterThan(200);
  expect(sentences.filter((sentence) => say(sentence) === sentence)).toEqual([]);
});
