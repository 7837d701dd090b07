// Makes a text from a message id and its arguments. It follows the same rules as the engine's message/catalogue.rs.
import { FluentBundle, FluentNumber, FluentResource, type FluentVariable } from "@fluent/bundle";
import type { Argument, Language, Translatable } from "@/api/bindings";

/** Returns undefined if neither the language nor English has the id with these arguments. */
export type Translate = (message: Translatable) => string | undefined;

function parse(language: Language, files: string[]): FluentBundle {
  const bundle = new FluentBundle(language, { useIsolating: false });
  for (const file of files) bundle.addResource(new FluentResource(file));
  return bundle;
}

/** Takes the content of a language's Fluent files, and of the English ones as the fallback. */
export function translator(language: Language, files: string[], englishFiles: string[]): Translate {
  const bundles = [parse(language, files), parse("en", englishFiles)];

  function format(id: string, args: Record<string, FluentVariable>): string | undefined {
    for (const bundle of bundles) {
      const pattern = bundle.getMessage(id)?.value;
      if (!pattern) continue;
      const errors: Error[] = [];
      const text = bundle.formatPattern(pattern, args, errors);
      if (errors.length === 0) return text;
    }
    return undefined;
  }

  function argumentText(argument: Argument): string | undefined {
    if (typeof argument !== "object") return String(argument);
    if (!Array.isArray(argument)) return translate(argument);
    const items = argument.map(argumentText);
    return items.includes(undefined) ? undefined : items.join(format("list-separator", {}));
  }

  function translate({ id, args }: Translatable): string | undefined {
    const values: Record<string, FluentVariable> = {};
    for (const [name, argument] of Object.entries(args)) {
      // Many numbers are ids or ports, which take no separator between thousands.
      const value =
        typeof argument === "number" ? new FluentNumber(argument, { useGrouping: false }) : argumentText(argument);
      if (value === undefined) return undefined;
      values[name] = value;
    }
    return format(id, values);
  }

  return translate;
}
