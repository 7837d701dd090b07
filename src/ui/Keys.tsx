import clsx from "clsx";

const onMac = /Mac/.test(navigator.userAgent);

const signs: Record<string, string> = {
  $mod: onMac ? "⌘" : "Ctrl",
  Alt: onMac ? "⌥" : "Alt",
  Shift: "⇧",
  Enter: "↵",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

const sign = (key: string) => signs[key] ?? (key.length === 1 ? key.toUpperCase() : key);

/**
 * Shows a command's keys, with one key cap for each press. They are not part of the accessible name of the control
 * around them.
 */
export function Keys({ keys, spoken, className }: { keys?: string; spoken?: boolean; className?: string }) {
  if (!keys) return null;
  return (
    <span aria-hidden={!spoken} className={clsx("inline-flex shrink-0 gap-1", className)}>
      {keys.split(" ").map((press, index) => (
        <kbd
          // biome-ignore lint/suspicious/noArrayIndexKey: the presses of one sequence never move
          key={index}
          className="min-w-4.5 rounded border border-current/25 px-1 text-center font-medium font-sans text-[11px] leading-4"
        >
          {press.split(/\b\+/).map(sign).join(" ")}
        </kbd>
      ))}
    </span>
  );
}
