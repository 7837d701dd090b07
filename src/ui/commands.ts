// What can be done from the keyboard. A view declares its commands for as long as it is mounted; the keys, the command
// palette and the shortcut sheet all read them from here.
import type { LucideIcon } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { createKeybindingsHandler } from "tinykeys";

export type Command = {
  label: string;
  run: () => void;
  /** `a`, `Shift+a`, `$mod+Enter`, or the sequence `g i`. Of several, the first is the one that is shown. */
  keys?: string | string[];
  icon?: LucideIcon;
  /** Its keys work in a text field too. */
  whileTyping?: boolean;
  /** Left out of the palette, as moving a cursor would make no sense there. */
  keysOnly?: boolean;
};

type CommandGroup = { group: string; commands: Command[] };

/** In the order of mounting, so the last one wins a key that several want. */
const mounted = new Set<CommandGroup>();

/**
 * A handler is made again only when its own keys change, since it remembers the start of a sequence. Sequences come
 * first, so that the last key of `g i` is not also mistaken for `i`.
 */
const handlers = [true, false].map((forSequences) => ({ forSequences, keys: "", handle: (_: Event) => {} }));

/**
 * The window shows before the engine has started, and no view has declared its commands until then. Shortcuts with Ctrl
 * or Cmd that are pressed meanwhile wait here. Null once they have been run.
 */
let pressedEarly: KeyboardEvent[] | null = [];

window.addEventListener("keydown", (event) => {
  if (mounted.size > 0) handleKey(event);
  else if (event.ctrlKey || event.metaKey) pressedEarly?.push(event);
});

function handleKey(event: KeyboardEvent) {
  // On a layout with another alphabet, such as Russian, a key stands for the Latin letter that is printed beside its own.
  const latin = /^Key([A-Z])$/.exec(event.code)?.[1];
  if (latin && /^(?!\p{Script=Latin})\p{Letter}$/u.test(event.key))
    Object.defineProperty(event, "key", { value: latin });
  for (const { handle } of handlers) handle(event);
}

function runEarlyShortcuts() {
  const events = pressedEarly ?? [];
  pressedEarly = null;
  events.forEach(handleKey);
}

const keysOf = ({ keys = [] }: Command) => [keys].flat();

export const shownKeys = (command: Command) => keysOf(command)[0];

/** Commands that are `false` or `undefined` are left out. Nothing needs memoising. */
export function useCommands(group: string, commands: (Command | false | undefined)[]) {
  const present = commands.filter((command) => command !== false && command !== undefined);
  const [entry] = useState<CommandGroup>({ group, commands: [] });
  useLayoutEffect(() => {
    Object.assign(entry, { group, commands: present });
  });
  // A passive effect may run well after the view is painted, and a key pressed meanwhile would be lost.
  useLayoutEffect(() => {
    mounted.add(entry);
    return () => {
      mounted.delete(entry);
      bind();
    };
  }, [entry]);
  const keys = present.flatMap(keysOf).join("\n");
  useLayoutEffect(() => {
    if (keys) bind();
  }, [keys]);
}

/** The commands of this moment, under their headings. Those of the view come first. */
export function commandGroups(): CommandGroup[] {
  const groups = new Map<string, Command[]>();
  for (const { group, commands } of mounted) groups.set(group, [...(groups.get(group) ?? []), ...commands]);
  return [...groups].map(([group, commands]) => ({ group, commands })).reverse();
}

const allCommands = () => [...mounted].flatMap(({ commands }) => commands);

function bind() {
  const all = [...new Set(allCommands().flatMap(keysOf))];
  for (const handler of handlers) {
    const keys = all.filter((key) => key.includes(" ") === handler.forSequences);
    if (handler.keys === keys.join("\n")) continue;
    const bindings = keys.flatMap((key) => spellings(key).map((spelling) => [spelling, pressed.bind(null, key)]));
    handler.keys = keys.join("\n");
    handler.handle = createKeybindingsHandler(Object.fromEntries(bindings));
  }
  // Later, so that every view of the first render has declared its commands.
  if (pressedEarly) queueMicrotask(runEarlyShortcuts);
}

/** Whether a sign or a digit takes Shift depends on the keyboard's layout. */
const spellings = (key: string) => (/^[^a-z]$/i.test(key) ? [key, `Shift+${key}`] : [key]);

const FIELDS = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable=true]";
const OVERLAYS = "[role=dialog], [role=menu]";

/** Enter and Space press the control that has the focus. Space does nothing on a link. */
function isControlsOwn(key: string, target: Element) {
  return (
    (key === "Enter" && target.matches("a, button:not([role=tab], [role=radio])")) ||
    (key === "Space" && target.matches("button, input"))
  );
}

function pressed(key: string, event: KeyboardEvent) {
  const command = allCommands().findLast((command) => keysOf(command).includes(key));
  if (!command || event.defaultPrevented || event.isComposing || document.querySelector(OVERLAYS)) return;
  if (event.target instanceof Element && event.target.matches(FIELDS) && !command.whileTyping) return;
  if (event.target instanceof Element && isControlsOwn(key, event.target)) return;
  event.preventDefault();
  command.run();
}
