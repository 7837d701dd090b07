import { type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Connection, commands, type TrackerRef, type TuleapItem } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button } from "@/ui/Button";
import { type Choice, Field, SelectField } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { ErrorNotice } from "@/ui/Notice";
import { Fields } from "@/ui/Page";
import { Picker } from "@/ui/Picker";
import { LoginFields, noLogin } from "./LoginFields";

/** The one service whose projects and trackers the engine can list. */
const TULEAP = "tuleap";

type Props = { onChoose: (tracker: TrackerRef) => void };

/** Finds a tracker, from its address or through the site's lists. */
export function TrackerChooser({ connections, onChoose }: Props & { connections: Connection[] }) {
  const { t } = useTranslation();
  const [login, setLogin] = useState(noLogin);
  const sites = connections.filter(({ service }) => service === TULEAP).map(({ site_url }) => site_url);
  const resolve = useMutation({ gcTime: 0, mutationFn: () => commands.connectTracker(login), onSuccess: onChoose });
  return (
    <Fields>
      <Form className="flex flex-col gap-3" disabled={resolve.isPending} onSubmit={resolve.mutate}>
        <LoginFields value={login} onChange={setLogin} />
        <ErrorNotice error={resolve.error} />
        <Button type="submit" variant="primary" className="self-start" busy={resolve.isPending}>
          {t("common.continue")}
        </Button>
      </Form>
      {sites[0] && <TuleapLists sites={sites} first={sites[0]} onChoose={onChoose} />}
    </Fields>
  );
}

function TuleapLists({ sites, first, onChoose }: Props & { sites: string[]; first: string }) {
  const { t } = useTranslation();
  const [site, setSite] = useState(first);
  const [project, setProject] = useState<Choice>();
  const projects = useQuery(queries.tuleapProjects(site));
  const trackers = useQuery({
    ...queries.tuleapTrackers(site, Number(project?.value)),
    enabled: project !== undefined,
  });
  const failed = [projects, trackers].find(({ error }) => error);
  return (
    <>
      <p className="flex items-center gap-3 text-faint text-xs before:flex-1 before:border-line before:border-t after:flex-1 after:border-line after:border-t">
        {t("tracker.orPick")}
      </p>
      <div className="grid grid-cols-3 gap-3">
        <SelectField
          label={t("tracker.site")}
          choices={sites.map((url) => ({ value: url, label: url }))}
          value={site}
          onChange={(chosen) => {
            setSite(chosen);
            setProject(undefined);
          }}
        />
        <ItemPicker label={t("tracker.tuleapProject")} query={projects} selected={project} onPick={setProject} />
        <ItemPicker
          label={t("tracker.one")}
          query={trackers}
          onPick={({ value }) =>
            onChoose({ service: TULEAP, site_url: site, key: value, tracker_id: Number(value), repository: null })
          }
        />
      </div>
      <ErrorNotice
        error={failed?.error}
        actions={<Button onClick={() => failed?.refetch()}>{t("common.tryAgain")}</Button>}
      />
    </>
  );
}

type ItemProps = {
  label: string;
  query: UseQueryResult<TuleapItem[]>;
  selected?: Choice;
  onPick: (choice: Choice) => void;
};

function ItemPicker({ label, query, selected, onPick }: ItemProps) {
  const { t } = useTranslation();
  return (
    <Field label={label}>
      {(ids) => (
        <Picker
          {...ids}
          disabled={!query.data}
          placeholder={t(query.isLoading ? "common.loading" : "picker.choose")}
          empty={query.data?.length === 0 ? t("tracker.nothingVisible") : undefined}
          choices={query.data?.map(({ id, label }) => ({ value: String(id), label })) ?? []}
          selected={selected ? [selected] : []}
          onPick={onPick}
        />
      )}
    </Field>
  );
}
