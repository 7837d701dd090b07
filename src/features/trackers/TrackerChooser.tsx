import { type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type TrackerRef, type TuleapItem, type TuleapSite } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button } from "@/ui/Button";
import { type Choice, Field, SelectField } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { ErrorNotice } from "@/ui/Notice";
import { Fields } from "@/ui/Page";
import { Picker } from "@/ui/Picker";
import { LoginFields, noLogin } from "./LoginFields";

type Props = { sites: TuleapSite[]; onChoose: (tracker: TrackerRef) => void };

/** Finds a tracker, from its address or through the site's lists. */
export function TrackerChooser({ sites, onChoose }: Props) {
  const { t } = useTranslation();
  const [login, setLogin] = useState(noLogin);
  const resolve = useMutation({ mutationFn: () => commands.connectTracker(login), onSuccess: onChoose });
  return (
    <Fields>
      <Form className="flex flex-col gap-3" disabled={resolve.isPending} onSubmit={resolve.mutate}>
        <LoginFields value={login} onChange={setLogin} />
        <ErrorNotice error={resolve.error} />
        <Button type="submit" variant="primary" className="self-start" busy={resolve.isPending}>
          {t("common.continue")}
        </Button>
      </Form>
      {sites[0] && <TuleapLists sites={sites} first={sites[0].url} onChoose={onChoose} />}
    </Fields>
  );
}

function TuleapLists({ sites, first, onChoose }: Props & { first: string }) {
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
          choices={sites.map(({ url }) => ({ value: url, label: url }))}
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
          onPick={({ value }) => onChoose({ site_url: site, tracker_id: Number(value), repository: null })}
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
