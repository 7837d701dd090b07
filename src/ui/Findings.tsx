import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleAlert, CircleCheck, CircleDashed, type LucideIcon, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Finding, FindingState } from "@/api/bindings";
import { queries } from "@/api/queries";
import { say } from "@/i18n/engine";
import { LinkButton } from "./Button";
import { paths } from "./paths";
import { Sentence } from "./Sentence";
import { type Tone, toneText } from "./tone";

const looks: Record<FindingState, [LucideIcon, Tone]> = {
  ok: [CircleCheck, "good"],
  warning: [TriangleAlert, "warn"],
  failed: [CircleAlert, "bad"],
  unused: [CircleDashed, "neutral"],
};

/** What the doctor or the test of a worker found, each with its remedy. */
export function Findings({ findings, isOfWorker = false }: { findings: Finding[]; isOfWorker?: boolean }) {
  return (
    <ul className="divide-y">
      {findings.map((finding, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two trackers can share a name, and the list is replaced whole
        <Row key={index} finding={finding} isOfWorker={isOfWorker} />
      ))}
    </ul>
  );
}

function Row({ finding, isOfWorker }: { finding: Finding; isOfWorker: boolean }) {
  const { check, subject, state, detail, detail_i18n, remedy, remedy_i18n } = finding;
  const { t } = useTranslation();
  const [Icon, tone] = looks[state];
  const projects = useQuery(queries.projects()).data;
  // The engine's remedy for a project's commands is for a terminal. The window leads to their form instead.
  const project = check === "project" && state !== "ok" && projects?.find(({ name }) => name === subject);
  const hasCheck = project && project.settings.commands.check !== null;
  // A worker's test has just run the commands, and its remedy says what went wrong there.
  const advice =
    project && !(isOfWorker && hasCheck)
      ? t(hasCheck ? "doctor.tryCommands" : "doctor.noCheck")
      : remedy && say(remedy, remedy_i18n);
  return (
    <li className="flex gap-2.5 px-3 py-2.5 wrap-anywhere">
      <Icon role="img" aria-label={t(`doctor.state.${state}`)} className={clsx("mt-0.75", toneText[tone])} />
      <div className="w-40 shrink-0">
        <p className="font-medium">{subject ?? t(`doctor.check.${check}`)}</p>
        {subject && <p className="text-faint text-xs">{t(`doctor.check.${check}`)}</p>}
      </div>
      <div className="min-w-0 flex-1">
        <p className="text-muted">
          <Sentence text={say(detail, detail_i18n)} />
        </p>
        {advice && (
          <p className={state === "unused" ? "text-faint" : "font-medium"}>
            <Sentence text={advice} />
          </p>
        )}
      </div>
      {project && (
        <LinkButton className="self-center" to={paths.projectSettings(project.id)}>
          {t("doctor.openCommands")}
        </LinkButton>
      )}
    </li>
  );
}
