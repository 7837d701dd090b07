// Starting a window so that its process and its first instant are known.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { openWindow } from "../../../e2e/harness/window.mjs";

export async function launch(desktop, program) {
  const [wrapper, note] = [join(desktop.folder, "launch"), join(desktop.folder, "launched")];
  const script = `#!/bin/sh\necho $$ $(date +%s%3N) > ${quote(note)}\nexec ${quote(program)}\n`;
  writeFileSync(wrapper, script, { mode: 0o755 });
  const driver = await openWindow(desktop, wrapper);
  const [pid, startedAt] = readFileSync(note, "utf8").split(" ").map(Number);
  return { driver, pid, startedAt };
}

/** When the first frame with this text in the main view was drawn. If it already was, the answer is late. */
export function shownAt(driver, text) {
  return driver.executeAsyncScript((text, answer) => {
    const look = () => {
      if (document.querySelector("main")?.textContent.includes(text)) setTimeout(() => answer(Date.now()));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  }, text);
}
