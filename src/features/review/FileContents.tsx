import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { ChangedFile, Diff, FileVersions } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Select } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { DiffTable, type LineNotes } from "./DiffTable";
import { changedLines, comparable, lineEndings } from "./files";

/** The viewer's time grows with the square of the changed lines, so a longer new or deleted file comes in parts. */
const PART = 5000;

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
  const isOneSided = old === null || now === null;
  const lines = changedLines(file);
  const starts = isOneSided ? Array.from({ length: Math.ceil(lines / PART) }, (_, part) => part * PART) : [];
  const [offset, setOffset] = useState(0);
  const shown = (text: string) =>
    starts.length > 1
      ? text
          .split("\n")
          .slice(offset, offset + PART)
          .join("\n")
      : text;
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
      {starts.length > 1 && (
        <div className="border-b px-3 py-1.5">
          <Select
            aria-label={t("diff.part")}
            className="w-72"
            choices={starts.map((start) => ({
              value: String(start),
              label: t("diff.lines", { from: start + 1, to: Math.min(start + PART, lines), total: lines }),
            }))}
            value={String(offset)}
            onChange={(start) => setOffset(Number(start))}
          />
        </div>
      )}
      {before === after ? (
        <p className="px-3 py-3 text-faint">{t("diff.sameContent")}</p>
      ) : (
        // Half of a new or deleted file's width would be blank.
        <DiffTable
          key={offset}
          before={shown(before)}
          after={shown(after)}
          split={split && !isOneSided}
          lines={lines}
          offset={offset}
          notes={notes}
        />
      )}
    </>
  );
}
