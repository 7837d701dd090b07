import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useMemo } from "react";
import { useTranslation } from "react-i18next";
import type { ChangedFile, Diff, FileVersions } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Loaded, Loading } from "@/ui/Loaded";
import type { LineNotes } from "./DiffTable";
import { changedLines, comparable, lineEndings } from "./files";

// The viewer is a large part of the interface's code, and only this screen needs it.
const DiffTable = lazy(() => import("./DiffTable"));

type Shown = { file: ChangedFile; split: boolean; notes: LineNotes };

export function FileContents({ worktreeId, diff, ...shown }: Shown & { worktreeId: string; diff: Diff }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(queries.file(worktreeId, diff, shown.file))}>
      {(versions) => {
        if (versions.old_image || versions.new_image) return <Pictures versions={versions} />;
        if (!versions.binary && !versions.too_large) return <Text versions={versions} {...shown} />;
        return <p className="px-3 py-3 text-faint">{t(versions.binary ? "diff.binary" : "diff.tooLarge")}</p>;
      }}
    </Loaded>
  );
}

function Pictures({ versions }: { versions: FileVersions }) {
  const { t } = useTranslation();
  const sides = [
    ["before", versions.old_image, "text-bad"],
    ["after", versions.new_image, "text-good"],
  ] as const;
  return (
    <div className="flex justify-center gap-6 p-4">
      {sides.map(
        ([side, image, colour]) =>
          image && (
            <figure key={side} className={`flex min-w-0 flex-col items-center gap-1 text-xs ${colour}`}>
              <figcaption aria-hidden>{t(`diff.${side}`)}</figcaption>
              <img
                src={image}
                alt={t(`diff.${side}`)}
                className="max-h-96 max-w-full border border-current bg-sunken"
              />
            </figure>
          ),
      )}
    </div>
  );
}

function Text({ versions, file, split, notes }: Shown & { versions: FileVersions }) {
  const { t } = useTranslation();
  const { old, new: now, old_encoding, new_encoding } = versions;
  const [before, after] = useMemo(() => comparable(old, now), [old, now]);
  const endings = useMemo(() => [old, now].map(lineEndings), [old, now]);
  /** Nothing for what is usual, and an arrow where the sides differ. */
  const fact = (key: "diff.encoding" | "diff.endings", usual: string, sides: (string | false | undefined)[]) => {
    const value = [...new Set(sides)].filter(Boolean).join(" → ");
    return value && value !== usual ? t(key, { value }) : "";
  };
  const facts = [
    fact("diff.encoding", "UTF-8", [
      old !== null && (old_encoding ?? "UTF-8"),
      now !== null && (new_encoding ?? "UTF-8"),
    ]),
    fact(
      "diff.endings",
      "LF",
      endings.map((kind) => (kind === "mixed" ? t("diff.mixed") : kind)),
    ),
  ].filter(Boolean);
  return (
    <>
      {facts.length > 0 && <p className="border-b px-3 py-1 text-muted text-xs">{facts.join(" · ")}</p>}
      {before === after ? (
        <p className="px-3 py-3 text-faint">{t("diff.sameContent")}</p>
      ) : (
        <Suspense fallback={<Loading />}>
          {/* Half of a new or deleted file's width would be blank. */}
          <DiffTable
            before={before}
            after={after}
            split={split && old !== null && now !== null}
            lines={changedLines(file)}
            notes={notes}
          />
        </Suspense>
      )}
    </>
  );
}
