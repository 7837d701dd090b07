import { useMutation } from "@tanstack/react-query";
import { Play, WandSparkles } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { commands, type ProjectCommands, type ShellCommand } from "@/api/bindings";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { TextField, type Value } from "@/ui/Field";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Fields, Section } from "@/ui/Page";
import { LinesField, MinutesField } from "@/ui/ParsedField";
import { withLine } from "./shellCommand";
import { TriedCommands, useTryCommands } from "./TriedCommands";

const kinds = ["setup", "check"] as const;
type Kind = (typeof kinds)[number] | "test";

type Props = Value<ProjectCommands> & { projectId: string; children: ReactNode };

export function CommandsSection({ projectId, value, onChange, children }: Props) {
  const { t } = useTranslation();
  const suggest = useMutation({ mutationFn: () => commands.suggestProjectCommands(projectId) });
  const trying = useTryCommands(projectId);
  const field = (kind: Kind) => ({
    value: value[kind],
    onChange: (command: ShellCommand | null) => onChange({ ...value, [kind]: command }),
  });
  const accept = (suggested: ProjectCommands) => {
    onChange({
      ...value,
      setup: suggested.setup ?? value.setup,
      check: suggested.check ?? value.check,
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
            busy={trying.isPending}
            disabled={!value.setup && !value.check}
            onClick={() => trying.mutate(value)}
          >
            {t("commands.try")}
          </Button>
        </>
      }
    >
      {suggest.data && <Suggestion suggested={suggest.data} onAccept={accept} />}
      <ErrorNotice error={suggest.error} />
      <TriedCommands projectId={projectId} trying={trying} current={value} />
      <Fields>
        {kinds.map((kind) => (
          <CommandField key={kind} kind={kind} {...field(kind)} />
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
        <Disclosure
          defaultOpen={Boolean(value.report || value.test_paths?.length || value.test)}
          summary={
            <>
              <span className="font-medium">{t("commands.unusual")}</span>{" "}
              <span className="truncate text-faint text-xs">{t("commands.unusualHint")}</span>
            </>
          }
        >
          <div className="mt-3 grid gap-3.5">
            <div className="grid grid-cols-2 gap-3">
              <TextField
                mono
                label={t("commands.report")}
                hint={t("commands.reportHint")}
                value={value.report ?? ""}
                onChange={(report) => onChange({ ...value, report: report || null })}
              />
              <LinesField
                label={t("commands.testPaths")}
                hint={t("commands.testPathsHint")}
                value={value.test_paths ?? []}
                onChange={(test_paths) => onChange({ ...value, test_paths })}
              />
            </div>
            <CommandField kind="test" {...field("test")} />
          </div>
        </Disclosure>
      </Fields>
    </Section>
  );
}

function CommandField({ kind, value, onChange }: Value<ShellCommand | null> & { kind: Kind }) {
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
