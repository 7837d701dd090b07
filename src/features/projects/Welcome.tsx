import { FolderGit2, GitMerge, Ticket } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "@/ui/Button";
import { Form } from "@/ui/Form";
import { ErrorNotice } from "@/ui/Notice";
import { PathField } from "@/ui/PathField";
import { useCreation } from "./creation";

const steps = [
  ["repository", FolderGit2],
  ["tickets", Ticket],
  ["review", GitMerge],
] as const;

export function Welcome() {
  const { t } = useTranslation();
  const [source, setSource] = useState("");
  const creation = useCreation();
  return (
    <div className="mx-auto flex max-w-lg flex-col items-start gap-6 px-6 py-[9vh]">
      <h1 className="font-semibold text-2xl tracking-tight">{t("welcome.title")}</h1>
      <ol className="flex flex-col gap-4">
        {steps.map(([step, Icon]) => (
          <li key={step} className="flex gap-3">
            <span className="grid size-8 shrink-0 place-items-center rounded-lg border bg-sunken text-muted">
              <Icon className="size-4" />
            </span>
            <div>
              <p className="font-medium">{t(`welcome.${step}.title`)}</p>
              <p className="text-muted">{t(`welcome.${step}.text`)}</p>
            </div>
          </li>
        ))}
      </ol>
      <Form
        className="flex w-full flex-col gap-3"
        disabled={creation.state.isPending}
        onSubmit={() => creation.create({ path_or_url: source })}
      >
        <PathField
          autoFocus
          required
          label={t("project.source")}
          hint={t("project.sourceHint")}
          value={source}
          onChange={setSource}
        />
        {creation.progress}
        <ErrorNotice error={creation.state.error} />
        <div className="flex gap-2">
          <Button type="submit" variant="primary" busy={creation.state.isPending}>
            {t("common.continue")}
          </Button>
          {creation.state.isPending && <Button onClick={creation.cancel}>{t("common.cancel")}</Button>}
        </div>
      </Form>
    </div>
  );
}
