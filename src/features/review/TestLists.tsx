// The tests that a fix breaks, fixes or leaves as they were.
import { CircleCheck, CircleDashed, CircleX, type LucideIcon, Shuffle } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { NamedTest, Proof } from "@/api/bindings";
import { PanelRow } from "@/ui/Panel";
import { TestNames } from "@/ui/TestNames";
import { type Tone, toneText } from "@/ui/tone";

const kinds = ["broken", "fixed", "flaky", "already_failing"] as const;
type Kind = (typeof kinds)[number];

const looks: Record<Kind, [LucideIcon, Tone]> = {
  broken: [CircleX, "bad"],
  fixed: [CircleCheck, "good"],
  flaky: [Shuffle, "warn"],
  already_failing: [CircleDashed, "neutral"],
};

/** The list that explains the verdict starts open. */
export function TestLists({ proof }: { proof: Proof }) {
  const filled = kinds.filter((kind) => proof[kind].length > 0);
  return filled.map((kind) => (
    <TestList key={kind} kind={kind} tests={proof[kind]} isOpen={kind === filled[0] && kind !== "already_failing"} />
  ));
}

function TestList({ kind, tests, isOpen }: { kind: Kind; tests: NamedTest[]; isOpen: boolean }) {
  const { t } = useTranslation();
  const [Icon, tone] = looks[kind];
  const title = t(`evidence.tests.${kind}.title`);
  return (
    <PanelRow
      icon={Icon}
      iconClassName={toneText[tone]}
      title={title}
      count={t("stats.number", { count: tests.length })}
      hint={t(`evidence.tests.${kind}.hint`)}
      defaultOpen={isOpen}
    >
      <TestNames title={title} tests={tests} />
    </PanelRow>
  );
}
