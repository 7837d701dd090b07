import { TextSearch } from "lucide-react";
import { useDeferredValue, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Step } from "@/api/bindings";
import { IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { fold } from "@/ui/fold";
import { Loaded } from "@/ui/Loaded";
import { plainLines, useStepLog } from "./log";

/** Only the blocks in view are laid out. */
const BLOCK = 100;

export function RawLogButton({ step }: { step: Step }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const title = t("step.raw", { step: t(`step.kind.${step.kind}`) });
  return (
    <>
      <IconButton label={title} icon={TextSearch} onClick={() => setOpen(true)} />
      {open && (
        <Dialog wide title={title} onClose={() => setOpen(false)}>
          <RawLog step={step} />
        </Dialog>
      )}
    </>
  );
}

/** Every line that was kept, with nothing formatted or cut short. */
function RawLog({ step }: { step: Step }) {
  const { t } = useTranslation();
  const { stored, lines } = useStepLog(step.id);
  const [typed, setTyped] = useState("");
  const wanted = fold(useDeferredValue(typed));
  const all = useMemo(() => plainLines(lines), [lines]);
  const found = all.flatMap((line, index) =>
    wanted === "" || fold(line).includes(wanted) ? [`${String(index + 1).padStart(5)}  ${line}`] : [],
  );
  const starts = Array.from({ length: Math.ceil(found.length / BLOCK) }, (_, block) => block * BLOCK);
  return (
    <>
      <div className="flex items-center gap-3 px-5 py-3">
        <input
          type="search"
          aria-label={t("step.rawSearch")}
          placeholder={t("step.rawSearch")}
          className="control"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <p role="status" className="whitespace-nowrap text-faint text-xs">
          {t("step.lines", { count: found.length })}
        </p>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div tabIndex={0} className="h-[70vh] overflow-auto rounded-b-lg border-t bg-sunken px-3 py-2 -outline-offset-2">
        <Loaded query={stored}>
          {() =>
            starts.map((start) => (
              <pre
                key={start}
                className="whitespace-pre-wrap text-xs wrap-anywhere [contain-intrinsic-size:auto_1600px] [content-visibility:auto]"
              >
                {found.slice(start, start + BLOCK).join("\n")}
              </pre>
            ))
          }
        </Loaded>
      </div>
    </>
  );
}
