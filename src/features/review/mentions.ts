import type { ChangedFile } from "@/api/bindings";
import { paths } from "@/ui/paths";

/** Such as `src/total.js`, `./total.js:12`, `total.js:12-15` or `src/total.js#L12`. */
const MENTION = /^(?:\.\/)?(.+?)(?:(?::|#L)(\d+)(?:[-:]L?\d+)?)?$/;

/** Returns the address of the diff of the changed file that a report names. A bare name must fit only one file. */
export function addressOfMention(files: ChangedFile[], mention: string): string | undefined {
  const [, name, line] = MENTION.exec(mention) ?? [];
  if (!name || name.includes("://")) return undefined;
  const exact = files.find(({ path }) => path === name || (name.startsWith("/") && name.endsWith(`/${path}`)));
  const [only, ...others] = exact ? [exact] : files.filter(({ path }) => path.endsWith(`/${name}`));
  return only && others.length === 0 ? paths.file(only.path, line) : undefined;
}
