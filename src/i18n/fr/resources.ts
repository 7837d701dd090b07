import type { Texts } from "../translation";

/** French keeps a space inside its quotes and before its tall marks, where no line may break. */
function typeset(french: string): string {
  return french.replace(/(«) | ([»:;?!%])/g, "$1\u00a0$2");
}

/** What i18next takes. French has a third plural, for round millions, which reads as the second. */
export function frenchResources(texts: Texts): Texts {
  return Object.fromEntries(
    Object.entries(texts).flatMap(([key, value]) => {
      const ready = typeof value === "string" ? typeset(value) : value && frenchResources(value);
      return [key, key.replace(/_other$/, "_many")].map((name) => [name, ready]);
    }),
  );
}
