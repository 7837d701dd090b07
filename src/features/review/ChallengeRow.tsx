import { Swords } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { ChallengeView } from "@/api/bindings";
import { Markdown } from "@/ui/Markdown";
import { PanelRow } from "@/ui/Panel";
import { TestNames } from "@/ui/TestNames";
import { toneText } from "@/ui/tone";
import { visible } from "@/ui/visible";

/** How the fix does on the tests of an agent that never saw it. */
export function ChallengeRow({ challenge: { summary, tests, tally, failures } }: { challenge: ChallengeView }) {
  const { t } = useTranslation();
  const tone = tally?.failed ? "warn" : tally?.passed && tally.not_run === 0 ? "good" : "neutral";
  const counts = tally
    ? [
        t("challenge.passed", { count: tally.passed, total: tally.passed + tally.failed + tally.not_run }),
        tally.not_run > 0 && t("challenge.notRun", { count: tally.not_run }),
      ]
    : [t(tests.length > 0 ? "challenge.notYet" : "challenge.noTest")];
  const others = tests.filter((id) => !failures.some((failure) => failure.id === id));
  return (
    <PanelRow
      icon={Swords}
      iconClassName={toneText[tone]}
      title={t("role.challenger")}
      count={counts.filter(Boolean).join(", ")}
      hint={t("challenge.hint")}
      defaultOpen={failures.length > 0}
    >
      <Markdown text={summary} />
      {failures.length > 0 && (
        <>
          <p className="font-medium text-warn text-xs">{t("challenge.failures")}</p>
          <TestNames title={t("challenge.failures")} tests={failures} />
        </>
      )}
      {failures.length > 0 && others.length > 0 && (
        <p className="font-medium text-muted text-xs">{t("challenge.others")}</p>
      )}
      <ul className="font-mono text-muted text-xs wrap-anywhere empty:hidden">
        {others.map((id) => (
          <li key={id}>{visible(id)}</li>
        ))}
      </ul>
    </PanelRow>
  );
}
