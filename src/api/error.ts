import { i18next } from "@/i18n";
import { say } from "@/i18n/engine";
import type { OrchaiError } from "./bindings";

/**
 * Turns anything thrown into an error in the window's language. Commands fail with an `OrchaiError`, so anything else
 * is a bug in the window.
 */
export function toError(thrown: unknown): OrchaiError {
  if (typeof thrown === "object" && thrown !== null && "code" in thrown && "hint" in thrown) {
    const { code, message, message_i18n, hint, hint_i18n } = thrown as OrchaiError;
    return { code, message: say(message, message_i18n), hint: say(hint, hint_i18n) };
  }
  return {
    code: "internal",
    message: i18next.t("fault.message", { cause: String(thrown) }),
    hint: i18next.t("fault.hint"),
  };
}

/** What failed and what to do next, for a place that takes a single text. */
export function errorText(thrown: unknown): string {
  const { message, hint } = toError(thrown);
  return `${message} ${hint}`;
}
