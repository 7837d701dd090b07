// Tests by name, each of which opens its message. Names and messages are a runner's: plain text.
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { NamedTest } from "@/api/bindings";
import { Button } from "./Button";
import { Disclosure } from "./Disclosure";
import { focusableIfScrolls } from "./focus";
import { fold } from "./fold";
import { visible } from "./visible";

/** A list may have thousands of names. It starts short, so that the reports stay in view, and grows on request. */
const FIRST_SHOWN = 5;
const MORE_SHOWN = 100;

export function TestNames({ title, tests }: { title: string; tests: NamedTest[] }) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(FIRST_SHOWN);
  const [search, setSearch] = useState("");
  const wanted = fold(search.trim());
  const found = wanted ? tests.filter(({ id }) => fold(id).includes(wanted)) : tests;
  return (
    <div>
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
