import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Backlog, PreviewTicket, TrackerPreview } from "@/api/bindings";
import { reference } from "@/api/ticket";
import { Button, Spinner } from "@/ui/Button";
import { Checkbox, type Value } from "@/ui/Field";
import { focusableIfScrolls } from "@/ui/focus";
import { ErrorNotice } from "@/ui/Notice";
import { Card, Section } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { shownTitle } from "@/ui/visible";

const PAGE = 100;

/** The live count under the filter. */
export function MatchCount({ preview }: { preview: UseQueryResult<TrackerPreview> }) {
  const { t } = useTranslation();
  const { data, error, isFetching, refetch } = preview;
  if (error)
    return <ErrorNotice error={error} actions={<Button onClick={() => refetch()}>{t("common.tryAgain")}</Button>} />;
  return (
    <p role="status" aria-label={t("matches.label")} className="flex items-center gap-2 border-t pt-3">
      <span className="font-medium">
        {data ? t("matches.count", { count: data.matches.length, total: data.total }) : t("matches.reading")}
      </span>
      {data && data.closed > 0 && <span className="text-faint">{t("matches.closed", { count: data.closed })}</span>}
      {isFetching && <Spinner className="text-faint" />}
    </p>
  );
}

/** What to do with the tickets that match already. */
export function BacklogSection({ matches, value, onChange }: Value<Backlog> & { matches: PreviewTicket[] }) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(PAGE);
  const picked = value.queue === "some" ? value.artifact_ids : [];
  const toggle = (id: string, on: boolean) =>
    onChange({ queue: "some", artifact_ids: on ? [...picked, id] : picked.filter((other) => other !== id) });
  return (
    <Section
      title={t("alreadyMatching.title")}
      description={t("alreadyMatching.description")}
      actions={
        <Segmented
          label={t("alreadyMatching.title")}
          choices={[
            { value: "none", label: t("alreadyMatching.none") },
            { value: "some", label: t("alreadyMatching.some") },
            { value: "all", label: t("alreadyMatching.all") },
          ]}
          value={value.queue}
          onChange={(queue) => onChange(queue === "some" ? { queue, artifact_ids: [] } : { queue })}
        />
      }
    >
      <Card>
        <ul ref={focusableIfScrolls} className="relative max-h-56 divide-y overflow-y-auto">
          {matches.slice(0, shown).map((ticket) => {
            const label = `${reference(ticket)} ${shownTitle(ticket.title)}`;
            return (
              <li key={ticket.artifact_id} className="flex justify-between gap-3 px-3 py-1.5">
                {value.queue === "some" ? (
                  <Checkbox
                    label={label}
                    value={picked.includes(ticket.artifact_id)}
                    onChange={(on) => toggle(ticket.artifact_id, on)}
                  />
                ) : (
                  <span className="truncate">{label}</span>
                )}
                <span className="shrink-0 text-faint">{ticket.status}</span>
              </li>
            );
          })}
          {matches.length > shown && (
            <li className="p-1">
              <Button variant="ghost" onClick={() => setShown(shown + PAGE)}>
                {t("common.showMore")}
              </Button>
            </li>
          )}
        </ul>
      </Card>
    </Section>
  );
}
