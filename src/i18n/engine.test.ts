import { afterEach, expect, test } from "vitest";
import { languageName, setLanguage } from ".";
import { languages, say } from "./engine";
import { translator } from "./fluent";

afterEach(() => setLanguage("en"));

test("a message inside another is translated, and text is not", async () => {
  await setLanguage("fr");
  const action = { id: "action-read", args: { name: "{ $cause } $&" } };
  expect(say("", { id: "action-failed", args: { action, cause: "denied" } })).toBe(
    "Impossible de lire { $cause } $&\u00a0: denied.",
  );
});

test("numbers have no separators, and lists have commas", async () => {
  await setLanguage("fr");
  expect(say("", { id: "list-with-more", args: { names: ["a", "b"], count: 12345 } })).toBe("a, b et 12345 de plus");
});

test("a message that is stored with no id, or that no longer fits the files, shows its English", async () => {
  await setLanguage("fr");
  const unknown = { id: "from-another-version", args: {} };
  const stored = [
    undefined,
    null,
    unknown,
    { id: "not-found", args: { what: unknown } },
    { id: "not-found", args: {} },
  ];
  for (const translatable of stored) expect(say("Try again later.", translatable)).toBe("Try again later.");
});

test("a missing translation falls back to English, also inside a translated message", () => {
  const translate = translator("de", ["outer = Nicht: { $inner }"], ["outer = Not: { $inner }\ninner = this"]);
  expect(translate({ id: "outer", args: { inner: { id: "inner", args: {} } } })).toBe("Nicht: this");
});

test("the languages come from the folders, each under its own name", () => {
  const windowLanguages = Object.keys(import.meta.glob("./*/index.ts")).map((path) => path.split("/")[1]);
  expect(languages).toEqual(expect.arrayContaining(windowLanguages));
  expect(languages.map(languageName)).toEqual(expect.arrayContaining(["English", "Français"]));
});
