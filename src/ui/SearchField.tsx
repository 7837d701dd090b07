import { Search } from "lucide-react";
import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { useCommands } from "./commands";
import type { Value } from "./Field";
import { focusCurrentRow } from "./VirtualTable";

/** Searches a list. The address follows a keystroke a moment later, so while it has the focus it keeps its own text. */
export function SearchField({ label, value, onChange }: Value<string> & { label: string }) {
  const { t } = useTranslation();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useCommands(t("keys.list"), [
    { label: t("keys.filter"), keys: ["/", "$mod+f"], icon: Search, run: () => input.current?.select() },
  ]);
  return (
    <div className="relative min-w-0 flex-1">
      <Search className="pointer-events-none absolute top-2 left-2.5 text-faint" />
      <input
        ref={input}
        aria-label={label}
        placeholder={label}
        className="control pl-8"
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
          event.preventDefault();
          if (!focusCurrentRow()) event.currentTarget.blur();
        }}
      />
    </div>
  );
}
