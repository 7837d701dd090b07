import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import type { AttemptView, ResolvedRegion } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Markdown } from "@/ui/Markdown";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Card } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { visible } from "@/ui/visible";

/** For a fix that resolves a conflict: what each side had, what was kept, and why. */
export function Resolution({ attempt }: { attempt: AttemptView }) {
  const { t } = useTranslation();
  const { data, error } = useQuery({ ...queries.resolution(attempt), enabled: attempt.progress.resolution !== null });
  if (!data) return <ErrorNotice error={error} />;
  const { branch, reason, files } = data;
  const dropping = files.filter(({ regions }) =>
    regions.some(({ drops_branch, drops_fix }) => drops_branch || drops_fix),
  );
  const title = t("resolution.title", { branch });
  return (
    <section aria-label={title} className="flex flex-col gap-2">
      <h2 className="font-semibold text-base">{title}</h2>
      {dropping.length > 0 && (
        <Notice tone="warn" title={t("resolution.drops", { files: dropping.map(({ path }) => path) })} />
      )}
      {reason && <Markdown text={reason} />}
      {files.map(({ path, regions }) => (
        <Card key={path} className="divide-y">
          <Link
            to={paths.file(path, regions[0]?.line)}
            className="block truncate bg-canvas px-3 py-1.5 font-medium font-mono text-accent-ink text-xs hover:underline"
          >
            {visible(path)}
          </Link>
          {regions.map((region, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the regions of one resolution never move
            <Region key={index} region={region} branch={branch} />
          ))}
        </Card>
      ))}
    </section>
  );
}

function Region({ region, branch }: { region: ResolvedRegion; branch: string }) {
  const { t } = useTranslation();
  return (
    <div className="grid grid-cols-2">
      <Version
        label={t("resolution.onBranch", { branch })}
        text={region.on_branch}
        isDropped={region.drops_branch}
        className="border-r"
      />
      <Version label={t("resolution.inFix")} text={region.in_fix} isDropped={region.drops_fix} />
      <Version
        label={t("resolution.result", { line: region.line })}
        text={region.result}
        className="col-span-2 border-t bg-accent/6"
      />
    </div>
  );
}

function Version({
  label,
  text,
  isDropped,
  className = "",
}: {
  label: string;
  text: string;
  isDropped?: boolean;
  className?: string;
}) {
  const { t } = useTranslation();
  return (
    <figure aria-label={label} className={`min-w-0 px-3 py-1.5 text-xs ${className}`}>
      <p className="mb-0.5 flex items-center gap-1.5 font-medium text-muted">
        <span className="mr-1 truncate">{label}</span>
        {isDropped && <TriangleAlert className="text-warn" />}
        {isDropped && <span className="whitespace-nowrap text-warn">{t("resolution.dropped")}</span>}
      </p>
      {text ? (
        <pre className="whitespace-pre-wrap wrap-anywhere">{visible(text.replaceAll("\r\n", "\n").trimEnd())}</pre>
      ) : (
        <p className="text-muted">{t("resolution.noLine")}</p>
      )}
    </figure>
  );
}
