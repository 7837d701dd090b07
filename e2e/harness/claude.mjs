// The pinned Claude Code, with a scripted model behind it.
import { readFileSync } from "node:fs";
import { startScriptedModel } from "../../agent-clis/scripted-model.mjs";
import { samplePath } from "../../scripts/demo/stage.mjs";

export { claudeAnswer as answer } from "../../agent-clis/scripted-model.mjs";

/** Makes it the desktop's `claude`. Each request of the CLI takes the next step of `script`. */
export async function installClaude(t, desktop, script) {
  const model = await startScriptedModel({ home: desktop.env.HOME, script });
  t.after(() => model.close());
  Object.assign(desktop.env, model.env);
  return { wasSent: (text) => model.requests.some(({ body }) => JSON.stringify(body).includes(text)) };
}

/** A file as one of the demo's changes leaves it. */
export const changed = (change, file) => readFileSync(samplePath(`changes/${change}/${file}`), "utf8");

/** The steps that write a file. Claude Code only overwrites one that it has read. */
export const write = (file_path, content) => [
  { tool: "Read", input: { file_path } },
  { tool: "Write", input: { file_path, content } },
];
