// Testing a worker. It can take minutes, so the test continues, and its result is kept, while the user is elsewhere.
import { skipToken, useQuery, useQueryClient } from "@tanstack/react-query";
import clsx from "clsx";
import { X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Project, type WorkerStatus, type WorkerTest } from "@/api/bindings";
import { queries } from "@/api/queries";
import { showError } from "@/ui/action";
import { Button, IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { SelectField } from "@/ui/Field";
import { Findings } from "@/ui/Findings";
import { Loading } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Card } from "@/ui/Page";
import { toneFill, toneText } from "@/ui/tone";

export function useWorkerTest(name: string) {
  const client = useQueryClient();
  // No event makes this key stale, so a test runs only when the user asks.
  const queryKey = ["workerTest", name];
  const gcTime = Number.POSITIVE_INFINITY;
  const { data, error, isFetching } = useQuery<WorkerTest>({ queryKey, queryFn: skipToken, gcTime });
  const forget = () => client.getQueryCache().find({ queryKey })?.reset();
  return {
    isRunning: isFetching,
    result: data,
    error,
    start: (projectId: string | null) => {
      forget();
      client.prefetchQuery({ queryKey, queryFn: () => commands.testWorker(name, projectId) });
    },
    /** Cancels the test if it is running, and forgets its result. */
    clear: () => {
      if (isFetching) commands.cancelErrand({ kind: "worker_test", name }).catch(showError);
      forget();
    },
  };
}

type Test = ReturnType<typeof useWorkerTest>;

/** One button starts and cancels, so that it keeps the focus. It asks for the project if there are several. */
export function TestButton({ worker, test }: { worker: WorkerStatus; test: Test }) {
  const { t } = useTranslation();
  const projects = useQuery(queries.projects()).data ?? [];
  const [choosing, setChoosing] = useState(false);
  const start = () => (projects.length > 1 ? setChoosing(true) : test.start(null));
  return (
    <>
      <Button onClick={test.isRunning ? test.clear : start}>
        {t(test.isRunning ? "common.cancel" : "worker.test.start")}
      </Button>
      {choosing && (
        <ProjectDialog worker={worker} projects={projects} onChoose={test.start} onClose={() => setChoosing(false)} />
      )}
    </>
  );
}

type DialogProps = { worker: WorkerStatus; projects: Project[]; onChoose: (id: string) => void; onClose: () => void };

function ProjectDialog({ worker, projects, onChoose, onClose }: DialogProps) {
  const { t } = useTranslation();
  const usual = projects.find(({ name }) => worker.projects.includes(name)) ?? projects[0];
  const [chosen, setChosen] = useState(usual?.id ?? "");
  return (
    <FormDialog
      title={t("worker.test.title", { name: worker.name })}
      description={t("worker.test.description")}
      submit={t("worker.test.start")}
      onSubmit={() => {
        onChoose(chosen);
        onClose();
      }}
      onClose={onClose}
    >
      <SelectField
        label={t("worker.test.project")}
        choices={projects.map(({ id, name }) => ({ value: id, label: name }))}
        value={chosen}
        onChange={setChosen}
      />
    </FormDialog>
  );
}

function conclusionOf({ findings }: WorkerTest) {
  if (findings.some(({ state }) => state === "failed")) return ["failed", "bad"] as const;
  if (findings.some(({ state }) => state === "warning")) return ["warned", "warn"] as const;
  return ["passed", "good"] as const;
}

export function TestResult({ name, test: { isRunning, result, error, clear } }: { name: string; test: Test }) {
  const { t } = useTranslation();
  if (isRunning) return <Loading text={t("worker.test.running")} />;
  if (!result) return <ErrorNotice error={error} />;
  const [conclusion, tone] = conclusionOf(result);
  return (
    <Card role="group" aria-label={t("worker.test.result", { name })} className="mb-1">
      <div className={clsx("flex items-center gap-2 border-b py-1 pr-1 pl-3", toneFill[tone])}>
        <p role="status" className="min-w-0 flex-1 wrap-anywhere">
          <span className={clsx("mr-2 font-medium", toneText[tone])}>{t(`worker.test.${conclusion}`)}</span>{" "}
          <span className="text-muted text-xs">
            {result.project ? t("worker.test.withProject", { name: result.project }) : t("worker.test.withoutProject")}
          </span>
        </p>
        <IconButton label={t("common.dismiss")} icon={X} onClick={clear} />
      </div>
      <Findings isOfWorker findings={result.findings} />
    </Card>
  );
}
