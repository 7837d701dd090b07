import { FolderGit2, GitMerge, Plus, Ticket } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "@/ui/Button";
import { AddProjectDialog } from "./AddProjectDialog";

const steps = [
  ["repository", FolderGit2],
  ["tickets", Ticket],
  ["review", GitMerge],
] as const;

export function Welcome() {
  const { t } = useTranslation();
  const [adding, setAdding] = useState(false);
  return (
    <div className="mx-auto flex max-w-md flex-col items-start gap-6 px-6 pt-[14vh]">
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
      <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
        {t("welcome.start")}
      </Button>
      {adding && <AddProjectDialog onClose={() => setAdding(false)} />}
    </div>
  );
}
