import { useQuery } from "@tanstack/react-query";
import { Columns2 } from "lucide-react";
import { useDeferredValue, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { ChangedFile, Diff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { useCommands } from "@/ui/commands";
import { focusInView, moveFocus } from "@/ui/focus";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Segmented } from "@/ui/Segmented";
import { useStored } from "@/ui/stored";
import { FileChanges, LineCounts } from "./FileChanges";
import { FileTree } from "./FileTree";
import { useViewed } from "./files";
import type { Fix } from "./fix";

/** These are drawn at once, and the others just after. */
const FIRST_FILES = 8;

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
  const { isViewed } = useViewed(fix.worktree.id);
  const section = useRef<HTMLElement>(null);
  const isWhole = useDeferredValue(files !== undefined, false);
  const drawn = isWhole ? files : files?.slice(0, FIRST_FILES);
  const articles = () => [...(section.current?.querySelectorAll("article") ?? [])];
  /** Presses a control of the file that has the focus, or else of the first in view. */
  const press = (control: string) => {
    const top = section.current?.closest("[role=tabpanel]")?.getBoundingClientRect().top ?? 0;
    const current =
      articles().find((file) => file.contains(document.activeElement)) ??
      articles().find((file) => file.getBoundingClientRect().bottom > top);
    current?.querySelector<HTMLElement>(control)?.click();
    return current;
  };
  const go = (article: Element | null | undefined) => focusInView(article?.querySelector<HTMLElement>("[data-row]"));
  const viewAndGoOn = () => {
    const current = press("[role=checkbox]");
    // Once the file has folded.
    setTimeout(() => go(current?.nextElementSibling ?? current));
  };
  useCommands(t("diff.title"), [
    { label: t("keys.nextLine"), keys: "Shift+j", keysOnly: true, run: () => moveFocus("[data-changed]", 1) },
    { label: t("keys.previousLine"), keys: "Shift+k", keysOnly: true, run: () => moveFocus("[data-changed]", -1) },
    { label: t("keys.viewed"), keys: "v", keysOnly: true, run: viewAndGoOn },
    fix.canComment && { label: t("keys.comment"), keys: "c", keysOnly: true, run: () => press("[data-comment]") },
    {
      label: t("keys.layout"),
      keys: "s",
      icon: Columns2,
      run: () => setLayout(layout === "unified" ? "split" : "unified"),
    },
  ]);
  return (
    <section ref={section} aria-label={t("diff.title")} className="@container flex flex-col gap-2">
      <div className="mt-1 flex items-center gap-2.5">
        <h2 className="whitespace-nowrap font-semibold">
          {files ? t("diff.files", { count: files.length }) : t("diff.title")}
        </h2>
        {files && <LineCounts additions={total(files, "additions")} deletions={total(files, "deletions")} />}
        <span className="flex-1 truncate text-faint text-xs">
          {files &&
            files.length > 1 &&
            t("diff.viewedCount", { done: files.filter(isViewed).length, total: files.length })}
        </span>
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
        {(loaded) => (
          <div className="flex flex-col gap-2 @4xl:flex-row">
            {drawn && drawn.length > 1 && (
              <FileTree
                files={drawn}
                isViewed={isViewed}
                onPick={(file) => go(articles()[loaded.files.indexOf(file)])}
              />
            )}
            <div className="flex min-w-0 flex-1 flex-col gap-2">
              {drawn?.map((file, index) => (
                <FileChanges
                  key={`${loaded.from} ${loaded.to} ${file.path}`}
                  fix={fix}
                  diff={loaded}
                  file={file}
                  split={layout !== "unified"}
                  eager={index === 0}
                />
              ))}
            </div>
          </div>
        )}
      </Loaded>
    </section>
  );
}
