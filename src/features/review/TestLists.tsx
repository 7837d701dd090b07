// The tests that a fix breaks, fixes or leaves as they were, by name. Names and messages are a runner's: plain text.
import { CircleCheck, CircleDashed, CircleX, type LucideIcon, Shuffle } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { NamedTest, Proof } from "@/api/bindings";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { focusableIfScrolls } from "@/ui/focus";
import { fold } from "@/ui/fold";
import { type Tone, toneText } from "@/ui/tone";
import { visible } from "@/ui/visible";

const kinds = ["broken", "fixed", "flaky", "already_failing"] as const;
type Kind = (typeof kinds)[number];

const looks: Record<Kind, [LucideIcon, Tone]> = {
  broken: [CircleX, "bad"],
  fixed: [CircleCheck, "good"],
  flaky: [Shuffle, "warn"],
  already_failing: [CircleDashed, "neutral"],
};

/** A list may have thousands of names. It starts short, so that the reports stay in view, and grows on request. */
const FIRST_SHOWN = 5;
const MORE_SHOWN = 100;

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
    <div className="border-t">
      <Disclosure
        defaultOpen={isOpen}
        headerClassName="h-8 px-3"
        summary={
          <>
            <Icon className={toneText[tone]} />
            <span className="whitespace-nowrap font-medium">{title}</span>{" "}
            <span className="text-muted tabular-nums">{t("stats.number", { count: tests.length })}</span>{" "}
            <span className="ml-auto truncate text-faint text-xs">{t(`evidence.tests.${kind}.hint`)}</span>
          </>
        }
      >
        <Names title={title} tests={tests} />
      </Disclosure>
    </div>
  );
}

function Names({ title, tests }: { title: string; tests: NamedTest[] }) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(FIRST_SHOWN);
  const [search, setSearch] = useState("");
  const wanted = fold(search.trim());
  const found = wanted ? tests.filter(({ id }) => fold(id).includes(wanted)) : tests;
  return (
    <div className="pr-3 pb-1.5 pl-8.5">
      {tests.length > FIRST_SHOWN && (
        <input
          type="search"
          spellCheck={false}
          aria-label={t("evidence.tests.search")}
          placeholder={t("evidence.tests.search")}
          className="control mb-1 h-7 max-w-56 text-xs"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <ul aria-label={title}>
        {found.slice(0, shown).map((test) => (
          <Test key={test.id} test={test} />
        ))}
      </ul>
      {found.length === 0 && <p className="py-0.5 text-faint text-xs">{t("evidence.tests.noMatch")}</p>}
      {found.length > shown && (
        <Button variant="ghost" className="ml-3" onClick={() => setShown(shown + MORE_SHOWN)}>
          {t("evidence.tests.more", { count: Math.min(found.length - shown, MORE_SHOWN) })}
        </Button>
      )}
    </div>
  );
}

/** One line until it is opened. A long name loses its start, since its end tells it from its neighbours. */
function Name({ id }: { id: string }) {
  return (
    <code dir="rtl" className="truncate py-0.5 text-left text-xs wrap-anywhere group-aria-expanded:whitespace-normal">
      <bdi dir="ltr">{visible(id)}</bdi>
    </code>
  );
}

function Test({ test: { id, message } }: { test: NamedTest }) {
  const { t } = useTranslation();
  return (
    <li>
      <Disclosure headerClassName="min-h-6" summary={<Name id={id} />}>
        {message.trim() ? (
          <pre
            ref={focusableIfScrolls}
            className="mb-1.5 ml-5.5 max-h-60 overflow-y-auto whitespace-pre-wrap rounded-md border bg-sunken px-2.5 py-1.5 text-muted text-xs -outline-offset-2 wrap-anywhere"
          >
            {visible(message.trimEnd())}
          </pre>
        ) : (
          <p className="mb-1.5 ml-5.5 text-faint text-xs">{t("evidence.tests.noMessage")}</p>
        )}
      </Disclosure>
    </li>
  );
}
