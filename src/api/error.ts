import { i18next } from "@/i18n";
import type { OrchaiError } from "./bindings";

/** Commands fail with an `OrchaiError`. Anything else is a fault of the window's own. */
export function toError(thrown: unknown): OrchaiError {
  if (typeof thrown === "object" && thrown !== null && "code" in thrown && "hint" in thrown) {
    return thrown as OrchaiError;
  }
  return {
    code: "internal",
    message: i18next.t("fault.message", { cause: String(thrown) }),
    hint: i18next.t("fault.hint"),
  };
}
