import { useMutation } from "@tanstack/react-query";
import { Play, WandSparkles } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { commands, type ProjectCommands, type ShellCommand } from "@/api/bindings";
import { ActionButton } from "@/ui/ActionButton";
import { Button } from "@/ui/Button";
import { CommandRuns } from "@/ui/CommandRuns";
import { TextField, type Value } from "@/ui/Field";
import { Loading } from "@/ui/Loaded";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Card, Fields, Section } from "@/ui/Page";
import { LinesField, MinutesField } from "@/ui/ParsedField";
import { withLine } from "./shellCommand";

const kinds = ["setup", "check", "test"] as const;

type Props = Value<ProjectCommands> & { projectId: string; children: ReactNode };

export function CommandsSection({ projectId, value, onChange, children }: Props) {
  const { t } = useTranslation();
  const suggest = useMutation({ mutationFn: () => commands.suggestProjectCommands(projectId) });
  const trial = useMutation({ mutationFn: () => commands.tryProjectCommands(projectId, value) });
  const accept = (suggested: ProjectCommands) => {
    onChange({
      setup: suggested.setup ?? value.setup,
      check: suggested.check ?? value.check,
      test: suggested.test ?? value.test,
      copy_files: [...new Set([...value.copy_files, ...suggested.copy_files])],
    });
    suggest.reset();
  };
  return (
    <Section
      title={t("commands.title")}
      description={t("commands.description")}
      actions={
        <>
          <Button icon={WandSparkles} busy={suggest.isPending} onClick={() => suggest.mutate()}>
            {t("commands.suggest")}
          </Button>
          <Button
            icon={Play}
            busy={trial.isPending}
            disabled={!value.setup && !value.check}
            onClick={() => trial.mutate()}
          >
            {t("commands.try")}
          </Button>
        </>
      }
    >
      {suggest.data && <Suggestion suggested={suggest.data} onAccept={accept} />}
      <ErrorNotice error={suggest.error} />
      <ErrorNotice error={trial.error} />
      {(trial.isPending || trial.data) && (
        <Card role="group" aria-label={t("commands.trial")}>
          {trial.data ? (
            <CommandRuns runs={trial.data} />
          ) : (
            <div className="flex items-center justify-center">
              <Loading text={t("commands.trying")} />
              <ActionButton run={() => commands.cancelErrand({ kind: "trial", project_id: projectId })}>
                {t("common.cancel")}
              </ActionButton>
            </div>
          )}
        </Card>
      )}
      <Fields>
        {kinds.map((kind) => (
          <CommandField
            key={kind}
            kind={kind}
            value={value[kind]}
            onChange={(command) => onChange({ ...value, [kind]: command })}
          />
        ))}
        <div className="grid grid-cols-2 gap-3">
          <LinesField
            label={t("commands.copyFiles")}
            hint={t("commands.copyFilesHint")}
            value={value.copy_files}
            onChange={(copy_files) => onChange({ ...value, copy_files })}
          />
          {children}
        </div>
      </Fields>
    </Section>
  );
}

function CommandField({ kind, value, onChange }: Value<ShellCommand | null> & { kind: (typeof kinds)[number] }) {
  const { t } = useTranslation();
  return (
    <div className="flex gap-3">
      <TextField
        mono
        className="flex-1"
        label={t(`commands.${kind}.label`)}
        hint={t(`commands.${kind}.hint`)}
        value={value?.line ?? ""}
        onChange={(line) => onChange(withLine(value, line))}
      />
      {value && (
        <MinutesField
          className="w-32"
          label={t("agent.timeout")}
          value={value.timeout_secs}
          onChange={(seconds) => onChange({ ...value, timeout_secs: seconds })}
        />
      )}
    </div>
  );
}

function Suggestion({
  suggested,
  onAccept,
}: {
  suggested: ProjectCommands;
  onAccept: (commands: ProjectCommands) => void;
}) {
  const { t } = useTranslation();
  const lines = [
    ...kinds.map((kind) => [t(`commands.${kind}.label`), suggested[kind]?.line]),
    [t("commands.copyFiles"), suggested.copy_files.join(" ")],
  ].filter(([, line]) => line);
  if (lines.length === 0) return <Notice tone="neutral" title={t("commands.nothingSuggested")} />;
  return (
    <Notice
      tone="accent"
      icon={WandSparkles}
      title={t("commands.suggested")}
      actions={<Button onClick={() => onAccept(suggested)}>{t("commands.accept")}</Button>}
    >
      <dl className="mt-1 text-xs">
        {lines.map(([label, line]) => (
          <div key={label} className="flex gap-2">
            <dt className="w-36 shrink-0">{label}</dt>
            <dd className="font-mono text-ink">{line}</dd>
          </div>
        ))}
      </dl>
    </Notice>
  );
}
