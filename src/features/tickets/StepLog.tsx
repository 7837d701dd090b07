import clsx from "clsx";
import { FilePen, Info, type LucideIcon, ShieldBan, SquareTerminal } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Activity, Step } from "@/api/bindings";
import { say } from "@/i18n/engine";
import { Button } from "@/ui/Button";
import { focusableIfScrolls } from "@/ui/focus";
import { Loaded } from "@/ui/Loaded";
import { Markdown } from "@/ui/Markdown";
import { useStepLog } from "./log";

const PAGE = 200;
/** A flood of output replaces every line on view several times a second. */
const LIVE_PAGE = 50;

export function StepLog({ step, className }: { step: Step; className: string }) {
  const { t } = useTranslation();
  const { stored, lines } = useStepLog(step.id);
  const [shown, setShown] = useState(step.status === "running" ? LIVE_PAGE : PAGE);
  return (
    // A reversed column keeps to the end as output comes, until the user scrolls up.
    <div
      role="log"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      tabIndex={0}
      aria-label={t("step.output")}
      className={clsx("flex flex-col-reverse overflow-y-auto border-t bg-sunken -outline-offset-2", className)}
    >
      <Loaded query={stored}>
        {() => (
          <div className="grow px-3 py-2">
            {lines.length > shown && (
              <Button variant="ghost" onClick={() => setShown(shown * 4)}>
                {t("step.earlier")}
              </Button>
            )}
            {lines.length === 0 && (
              <p className="text-faint">{t(step.status === "running" ? "step.waiting" : "step.noLog")}</p>
            )}
            {lines.slice(-shown).map(({ key, activity }) => (
              <Line key={key} activity={activity} />
            ))}
          </div>
        )}
      </Loaded>
    </div>
  );
}

const plain = "whitespace-pre-wrap text-xs wrap-anywhere";

const Line = memo(({ activity }: { activity: Activity }) => {
  const { t } = useTranslation();
  switch (activity.type) {
    case "text":
      return (
        <div className="my-1.5">
          <Markdown text={activity.text} />
        </div>
      );
    case "output":
      return <pre className={clsx(plain, "min-h-lh text-muted")}>{activity.text}</pre>;
    case "tool_call":
      return (
        <Action icon={SquareTerminal}>
          <span className="font-medium text-ink">{activity.tool}</span> <code>{activity.input}</code>
        </Action>
      );
    case "tool_result":
      return (
        <pre
          ref={focusableIfScrolls}
          className={clsx(
            plain,
            "ml-1.5 max-h-20 overflow-y-auto border-l pl-3.5",
            activity.failed ? "text-bad" : "text-faint",
          )}
        >
          {activity.text}
        </pre>
      );
    case "edit":
      return <Action icon={FilePen}>{t("step.edited", { path: activity.path })}</Action>;
    case "denial":
      return (
        <Action icon={ShieldBan}>
          <span className="text-warn">{t("step.denied", { tool: activity.tool, reason: activity.reason })}</span>
        </Action>
      );
    case "host_refused":
      return (
        <Action icon={ShieldBan}>
          <span className="text-warn">{t("network.denied", { host: activity.host })}</span>
        </Action>
      );
    case "note":
      return <Action icon={Info}>{say(activity.text, activity.text_i18n)}</Action>;
  }
});

function Action({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div className="my-1 flex gap-2 text-muted">
      <Icon className="mt-0.5 text-faint" />
      <p ref={focusableIfScrolls} className={clsx(plain, "max-h-20 min-w-0 flex-1 overflow-y-auto")}>
        {children}
      </p>
    </div>
  );
}
