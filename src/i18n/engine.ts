// Shows the engine's messages in the window's language. The engine sends each one twice: as English, and as an id with
// arguments. The texts are the Fluent files that the engine uses too: see locales/README.md.
import type { Language, Translatable } from "@/api/bindings";
import type { Translate } from "./fluent";

const files = import.meta.glob<string>("/locales/*/*.ftl", { query: "?raw", import: "default" });

const languageOf = (path: string): Language => path.split("/")[2] ?? "";

/** Every language that has a folder in locales/. */
export const languages = [...new Set(Object.keys(files).map(languageOf))];

let translate: Translate | undefined;

function read(language: Language): Promise<string[]> {
  return Promise.all(Object.entries(files).flatMap(([path, load]) => (languageOf(path) === language ? load() : [])));
}

/** Chooses the language of `say`. English loads nothing, because every message comes with its English. */
export async function setEngineLanguage(language: Language) {
  if (language === "en") {
    translate = undefined;
    return;
  }
  const [{ translator }, texts, english] = await Promise.all([import("./fluent"), read(language), read("en")]);
  translate = translator(language, texts, english);
}

/** Returns a message in the window's language. One with no id, or with an id that is unknown here, stays in English. */
export function say(english: string, translatable: Translatable | null | undefined): string {
  return (translatable && translate?.(translatable)) ?? english;
}
