import { setTimeout as pause } from "node:timers/promises";

/** Returns the first truthy answer of `probe`. The deadline only keeps a broken test from hanging. */
export async function waitFor(what, probe) {
  const deadline = Date.now() + Number(process.env.E2E_PATIENCE_SECONDS ?? 180) * 1000;
  let lastError;
  while (Date.now() < deadline) {
    try {
      const found = await probe();
      if (found) return found;
    } catch (error) {
      lastError = error;
    }
    await pause(150);
  }
  throw new Error(`Gave up waiting for ${what}`, { cause: lastError });
}
