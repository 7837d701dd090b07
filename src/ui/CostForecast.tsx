import { useQuery } from "@tanstack/react-query";
import { Coins } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { PlannedWork } from "@/api/bindings";
import { queries } from "@/api/queries";
import { say } from "@/i18n/engine";
import { useDebounced } from "./clock";
import { ErrorNotice } from "./Notice";
import { Sentence } from "./Sentence";

/** What some work is likely to cost. It follows the form that describes that work. */
export function CostForecast({ projectId, work }: { projectId: string; work: PlannedWork }) {
  const { t } = useTranslation();
  const { data, error } = useQuery(queries.forecast(projectId, useDebounced(work)));
  if (error) return <ErrorNotice error={error} />;
  return (
    <div
      role="status"
      aria-label={t("backlog.estimate")}
      className="flex gap-2.5 rounded-lg border bg-sunken px-3 py-2"
    >
      <Coins className="mt-0.75 text-faint" />
      <p className="min-w-0 text-muted wrap-anywhere">
        {data ? <Sentence text={say(data.message, data.message_i18n)} /> : t("common.loading")}
      </p>
    </div>
  );
}
