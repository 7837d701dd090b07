import { useQuery } from "@tanstack/react-query";
import { Boxes, Pencil, Plus, Server, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { OrchaiError, WorkerStatus } from "@/api/bindings";
import { toError } from "@/api/error";
import { queries } from "@/api/queries";
import { addressOf } from "@/api/workers";
import { Button } from "@/ui/Button";
import { Empty, Loaded } from "@/ui/Loaded";
import { Menu } from "@/ui/Menu";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Card, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { ProjectLinks } from "./ProjectLinks";
import { RemoveWorkerDialog } from "./RemoveWorkerDialog";
import { WorkerDialog } from "./WorkerDialog";
import { TestButton, TestResult, useWorkerTest } from "./WorkerTest";

/** A worker that was removed, and why files may be left on it. */
type Removal = { name: string; error: OrchaiError | null };

/** The other machines and clusters that can run jobs. */
export function Workers() {
  const { t } = useTranslation();
  const workers = useQuery(queries.workers());
  const addButton = useRef<HTMLButtonElement>(null);
  const [adding, setAdding] = useState(false);
  const [removal, setRemoval] = useState<Removal>();
  // The row that had the focus goes once the list has been read again.
  const isRowGone = removal && workers.data?.every(({ name }) => name !== removal.name);
  useEffect(() => {
    if (removal && isRowGone) addButton.current?.focus();
  }, [removal, isRowGone]);
  return (
    <Section
      title={t("worker.title")}
      description={t("worker.description")}
      actions={
        <Button ref={addButton} icon={Plus} onClick={() => setAdding(true)}>
          {t("worker.add")}
        </Button>
      }
    >
      {removal?.error && (
        <Notice
          tone="warn"
          title={t("worker.remove.left", { name: removal.name })}
          actions={<Button onClick={() => setRemoval(undefined)}>{t("common.dismiss")}</Button>}
        >
          <p>
            <Sentence text={toError(removal.error).message} />
          </p>
        </Notice>
      )}
      <Card>
        <Loaded query={workers}>
          {(list) =>
            list.length === 0 ? (
              <Empty icon={Server} title={t("worker.empty")} text={t("worker.emptyHint")} />
            ) : (
              <ul className="divide-y">
                {list.map((worker) => (
                  <Row key={worker.name} worker={worker} onRemoved={setRemoval} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      {adding && <WorkerDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

function Row({ worker, onRemoved }: { worker: WorkerStatus; onRemoved: (removal: Removal) => void }) {
  const { t } = useTranslation();
  const { name, access, slots, running_jobs, projects, problem } = worker;
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const test = useWorkerTest(name);
  const close = () => setDialog(undefined);
  const Icon = access.kind === "ssh" ? Server : Boxes;
  // A test that fails on the link to the worker has already said what the problem is.
  const isInTest = test.result?.findings.some(({ detail }) => detail === problem?.message);
  // A worker that has failed since it passed a test must not be shown as ready.
  const isTestOutdated = problem !== null && test.result?.findings.every(({ state }) => state !== "failed");
  return (
    <li aria-label={name} className="flex flex-col gap-2 px-3 py-2">
      <div className="flex items-center gap-2.5">
        <Icon className="text-faint" />
        <div className="min-w-0 flex-1">
          <p className="truncate" title={addressOf(access)}>
            <span className="mr-1 font-medium">{name}</span> <span className="text-muted">{addressOf(access)}</span>
          </p>
          <p className="text-faint text-xs">
            {t(`worker.kinds.${access.kind}`)} · {t("worker.slotsInUse", { used: running_jobs, count: slots })} ·{" "}
            {projects.length === 0 ? t("worker.unused") : t("worker.usedBy")} <ProjectLinks names={projects} />
          </p>
        </div>
        <TestButton worker={worker} test={test} />
        <Menu
          label={t("common.actionsFor", { name })}
          items={[
            { label: t("common.edit"), icon: Pencil, onSelect: () => setDialog("edit") },
            { label: t("common.remove"), icon: Trash2, danger: true, onSelect: () => setDialog("remove") },
          ]}
        />
      </div>
      {!isInTest && <ErrorNotice error={problem} />}
      {!isTestOutdated && <TestResult name={name} test={test} />}
      {dialog === "edit" && <WorkerDialog stored={worker} onSaved={test.clear} onClose={close} />}
      {dialog === "remove" && (
        <RemoveWorkerDialog
          worker={worker}
          onClose={close}
          onRemoved={(error) => {
            test.clear();
            close();
            onRemoved({ name, error });
          }}
        />
      )}
    </li>
  );
}
