// What a diff shows of a file besides its lines.
import { useTranslation } from "react-i18next";
import type { FileVersions } from "@/api/bindings";
import { lineEndings } from "./files";

export function Pictures({ versions }: { versions: FileVersions }) {
  const { t } = useTranslation();
  const sides = [
    ["before", versions.old_image, "text-bad"],
    ["after", versions.new_image, "text-good"],
  ] as const;
  return (
    // Its height is fixed, so that nothing below it moves when a picture has loaded.
    <div className="flex h-72 justify-center gap-6 p-4">
      {sides.map(
        ([side, image, colour]) =>
          image && (
            <figure key={side} className={`flex min-w-0 flex-col items-center gap-1 text-xs ${colour}`}>
              <figcaption aria-hidden>{t(`diff.${side}`)}</figcaption>
              <img
                src={image}
                alt={t(`diff.${side}`)}
                className="max-h-58 max-w-full border border-current bg-sunken"
              />
            </figure>
          ),
      )}
    </div>
  );
}

/** Names an unusual encoding or line ending, with an arrow where the sides differ. */
export function FormOfText({ versions: { old, new: now, old_encoding, new_encoding } }: { versions: FileVersions }) {
  const { t } = useTranslation();
  const fact = (key: "diff.encoding" | "diff.endings", usual: string, sides: (string | false | undefined)[]) => {
    const value = [...new Set(sides)].filter(Boolean).join(" → ");
    return value && value !== usual && t(key, { value });
  };
  const [oldIsCut, newIsCut] = [old, now].map((text) => text && !text.endsWith("\n"));
  const facts = [
    fact("diff.encoding", "UTF-8", [
      old !== null && (old_encoding ?? "UTF-8"),
      now !== null && (new_encoding ?? "UTF-8"),
    ]),
    fact(
      "diff.endings",
      "LF",
      [old, now].map(lineEndings).map((kind) => (kind === "mixed" ? t("diff.mixed") : kind)),
    ),
    newIsCut ? t("diff.noLastBreak") : oldIsCut && t("diff.hadNoLastBreak"),
  ];
  return <p className="border-b px-3 py-1 text-muted text-xs">{facts.filter(Boolean).join(" · ")}</p>;
}
