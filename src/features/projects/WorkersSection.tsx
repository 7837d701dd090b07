import { useQuery } from "@tanstack/react-query";
import { Server } from "lucide-react";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { addressOf } from "@/api/workers";
import { LinkButton } from "@/ui/Button";
import { Checkbox, type Value } from "@/ui/Field";
import { Empty, Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Card, Fields, Section } from "@/ui/Page";
import { paths } from "@/ui/paths";

type Props = { chosen: Value<string[]>; sendsFiles: Value<boolean>; copiedFiles: string[] };

/** Which workers run the project's jobs. With none chosen, this machine runs them. */
export function WorkersSection({ chosen, sendsFiles, copiedFiles }: Props) {
  const { t } = useTranslation();
  const workers = useQuery(queries.workers());
  const toggle = (name: string, isOn: boolean) =>
    chosen.onChange(isOn ? [...chosen.value, name] : chosen.value.filter((other) => other !== name));
  return (
    <Section
      title={t("worker.project.title")}
      description={t("worker.project.description")}
      actions={<LinkButton to={paths.workers}>{t("worker.project.manage")}</LinkButton>}
    >
      <Loaded query={workers}>
        {(list) =>
          list.length === 0 ? (
            <Card>
              <Empty icon={Server} title={t("worker.project.hereOnly")} text={t("worker.emptyHint")} />
            </Card>
          ) : (
            <Fields>
              {list.map(({ name, access, slots }) => (
                <Checkbox
                  key={name}
                  className="min-w-0 wrap-anywhere"
                  label={name}
                  hint={[
                    t(`worker.kinds.${access.kind}`),
                    addressOf(access),
                    t("worker.project.slots", { count: slots }),
                  ].join(" · ")}
                  value={chosen.value.includes(name)}
                  onChange={(isOn) => toggle(name, isOn)}
                />
              ))}
              {chosen.value.length === 0 ? (
                <p className="text-muted">{t("worker.project.here")}</p>
              ) : (
                <WithWorkers sendsFiles={sendsFiles} copiedFiles={copiedFiles} />
              )}
            </Fields>
          )
        }
      </Loaded>
    </Section>
  );
}

function WithWorkers({ sendsFiles, copiedFiles }: Omit<Props, "chosen">) {
  const { t } = useTranslation();
  const settings = useQuery(queries.settings()).data;
  const hasFiles = copiedFiles.length > 0;
  return (
    <>
      <Notice tone="neutral" title={t("worker.project.there")}>
        {settings && t("worker.project.limits", { tickets: settings.max_tickets, agents: settings.max_agents })}
      </Notice>
      <Checkbox
        label={t("worker.project.sendFiles")}
        hint={
          hasFiles ? t("worker.project.sendFilesHint", { files: copiedFiles.join(", ") }) : t("worker.project.noFiles")
        }
        // It can always be turned off, so that files that are listed later are not sent by surprise.
        disabled={!hasFiles && !sendsFiles.value}
        {...sendsFiles}
      />
    </>
  );
}
