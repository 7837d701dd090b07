import { Crosshair, GitCommitHorizontal } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { BisectView } from "@/api/bindings";
import { isOpen } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { focusableIfScrolls } from "@/ui/focus";
import { Panel, PanelRow } from "@/ui/Panel";
import { Sentence } from "@/ui/Sentence";
import { Commit } from "./Commit";
import { Failure, StopButton, Unfinished } from "./progress";

/** The search for the commit that broke the ticket's test: how far it has got, or what it found. */
export function CulpritPanel({ bisect }: { bisect: BisectView }) {
  const { t } = useTranslation();
  const { result, runs } = bisect;
  const note = result?.culprit ? (
    <span className="font-medium text-ink">
      <Commit {...result.culprit} />
    </span>
  ) : result ? (
    <Sentence text={say(result.message, result.message_i18n)} />
  ) : (
    <Unfinished {...bisect} running={t("culprit.searching", { count: runs })} />
  );
  const count = result && !isOpen(bisect) && (
    <span className="whitespace-nowrap py-1.25 pr-1.5 text-faint text-xs">{t("culprit.runs", { count: runs })}</span>
  );
  return (
    <Panel icon={Crosshair} title={t("culprit.title")} note={note} actions={count || <StopButton {...bisect} />}>
      {result?.culprit && <p className="-mt-1.5 pr-3 pb-2.5 pl-9 text-muted">{t("culprit.found")}</p>}
      {result && result.suspects.length > 0 && (
        <PanelRow
          defaultOpen
          icon={GitCommitHorizontal}
          title={t("culprit.suspects")}
          count={t("stats.number", { count: result.suspects.length })}
          hint={t("culprit.suspectsHint")}
        >
          <ul ref={focusableIfScrolls} aria-label={t("culprit.suspects")} className="max-h-48 overflow-y-auto">
            {result.suspects.map((suspect) => (
              <li key={suspect.commit} className="py-0.5">
                <Commit {...suspect} />
              </li>
            ))}
          </ul>
        </PanelRow>
      )}
      <Failure {...bisect} />
    </Panel>
  );
}
