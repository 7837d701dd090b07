import type { ShellCommand } from "@/api/bindings";

const DEFAULT_TIMEOUT_SECS = 20 * 60;

/** A project's command once its line is edited. A blank line is not a command. */
export function withLine(command: ShellCommand | null, line: string): ShellCommand | null {
  return line.trim() ? { line, timeout_secs: command?.timeout_secs ?? DEFAULT_TIMEOUT_SECS } : null;
}
