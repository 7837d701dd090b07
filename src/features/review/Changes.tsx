import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { ChangedFile, Diff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Segmented } from "@/ui/Segmented";
import { useStored } from "@/ui/stored";
import { FileChanges, LineCounts } from "./FileChanges";
import type { Fix } from "./fix";

/** Beyond these, a file is folded until the user opens it. */
const MOST_OPEN_FILES = 20;
const MOST_OPEN_LINES = 600;

const total = (files: ChangedFile[], side: "additions" | "deletions") =>
  files.reduce((sum, file) => sum + file[side], 0);

/** `known` is the diff that came with the ticket. */
export function Changes({ fix, known }: { fix: Fix; known: Diff | null }) {
  const { t } = useTranslation();
  const [scope, setScope] = useState("all");
  const [layout, setLayout] = useStored<string>("diff-layout");
  const since = scope === "since" ? fix.lastReviewed : null;
  const diff = useQuery({
    ...queries.diff(fix.worktree, since),
    initialData: since === null && known?.to === fix.commit ? known : undefined,
  });
  const files = diff.data?.files;
  return (
    <section aria-label={t("diff.title")} className="flex flex-col gap-2">
      <div className="mt-1 flex items-center gap-2.5">
        <h2 className="font-semibold">{files ? t("diff.files", { count: files.length }) : t("diff.title")}</h2>
        {files && <LineCounts additions={total(files, "additions")} deletions={total(files, "deletions")} />}
        <span className="flex-1" />
        {fix.lastReviewed && (
          <Segmented
            label={t("diff.scope")}
            choices={[
              { value: "all", label: t("diff.all") },
              { value: "since", label: t("diff.since") },
            ]}
            value={scope}
            onChange={setScope}
          />
        )}
        <Segmented
          label={t("diff.layout")}
          choices={[
            { value: "split", label: t("diff.split") },
            { value: "unified", label: t("diff.unified") },
          ]}
          value={layout ?? "split"}
          onChange={setLayout}
        />
      </div>
      {files?.length === 0 && <Notice tone="neutral" title={t("diff.nothing")} />}
      <Loaded query={diff}>
        {(loaded) =>
          loaded.files.map((file, index) => (
            <FileChanges
              key={`${loaded.from} ${loaded.to} ${file.path}`}
              fix={fix}
              diff={loaded}
              file={file}
              split={layout !== "unified"}
              defaultOpen={index < MOST_OPEN_FILES && file.additions + file.deletions <= MOST_OPEN_LINES}
            />
          ))
        }
      </Loaded>
    </section>
  );
}
