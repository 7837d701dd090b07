import { ChevronDown, ChevronUp, Columns2, Search, ZoomIn, ZoomOut } from "lucide-react";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import type { Value } from "@/ui/Field";
import { useStored } from "@/ui/stored";
import { useWindowFits, WIDE_WINDOW } from "@/ui/width";
import { focusDiff } from "./DiffScroller";

const FONT_SIZES = { least: 9, usual: 12, most: 24 };

/** How the user likes a diff. It is the same for every fix. */
export function useDiffLook() {
  const [layout, setLayout] = useStored<"split" | "unified">("diff-layout");
  const [size, setSize] = useStored<number>("diff-font-size");
  const isWide = useWindowFits(WIDE_WINDOW);
  const isSplit = layout ? layout === "split" : isWide;
  const fontSize = size ?? FONT_SIZES.usual;
  return {
    isSplit,
    fontSize,
    toggleLayout: () => setLayout(isSplit ? "unified" : "split"),
    zoom: (step: number) => setSize(Math.min(Math.max(fontSize + step, FONT_SIZES.least), FONT_SIZES.most)),
    resetZoom: () => setSize(null),
  };
}

export function LookButtons({ isActive }: { isActive: boolean }) {
  const { t } = useTranslation();
  const { isSplit, toggleLayout, zoom, resetZoom } = useDiffLook();
  useCommands(
    t("diff.title"),
    isActive
      ? [
          { label: t("keys.layout"), keys: "s", icon: Columns2, run: toggleLayout },
          { label: t("diff.zoomIn"), keys: ["$mod+=", "$mod++", "$mod+Shift++"], icon: ZoomIn, run: () => zoom(1) },
          { label: t("diff.zoomOut"), keys: "$mod+-", icon: ZoomOut, run: () => zoom(-1) },
          { label: t("diff.zoomReset"), keys: "$mod+0", run: resetZoom },
        ]
      : [],
  );
  return (
    <div className="flex">
      <IconButton label={t("diff.zoomOut")} icon={ZoomOut} onClick={() => zoom(-1)} />
      <IconButton label={t("diff.zoomIn")} icon={ZoomIn} onClick={() => zoom(1)} />
      <IconButton
        label={t("diff.split")}
        icon={Columns2}
        aria-pressed={isSplit}
        className="aria-pressed:bg-hover aria-pressed:text-ink"
        onClick={toggleLayout}
      />
    </div>
  );
}

/** `place` counts from 1, and is 0 while the cursor is on no line that was found. */
type FindProps = Value<string> & { isActive: boolean; place: number; count: number; onStep: (step: 1 | -1) => void };

export function FindField({ value, onChange, isActive, place, count, onStep }: FindProps) {
  const { t } = useTranslation();
  const input = useRef<HTMLInputElement>(null);
  useCommands(t("diff.title"), [
    isActive && { label: t("diff.find"), keys: ["$mod+f", "/"], icon: Search, run: () => input.current?.select() },
  ]);
  return (
    <div className="flex min-w-0 flex-1 items-center justify-end">
      {value && (
        <p role="status" className="mr-2 whitespace-nowrap text-faint text-xs tabular-nums">
          {place > 0 ? t("pager.place", { place, total: count }) : t("step.lines", { count })}
        </p>
      )}
      <input
        ref={input}
        aria-label={t("diff.find")}
        placeholder={t("diff.find")}
        title={t("diff.findHint")}
        className="control min-h-7 min-w-16 max-w-48 py-0.5 text-xs"
        spellCheck={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter") onStep(event.shiftKey ? -1 : 1);
          if (event.key === "Escape") focusDiff();
        }}
      />
      {count > 0 && <IconButton label={t("diff.findPrevious")} icon={ChevronUp} onClick={() => onStep(-1)} />}
      {count > 0 && <IconButton label={t("diff.findNext")} icon={ChevronDown} onClick={() => onStep(1)} />}
    </div>
  );
}
