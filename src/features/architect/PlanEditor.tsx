import { useMutation } from "@tanstack/react-query";
import { Check, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type PlannedSubtask } from "@/api/bindings";
import { Button, IconButton } from "@/ui/Button";
import { Field, TextArea, TextField } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Markdown } from "@/ui/Markdown";
import { ErrorNotice } from "@/ui/Notice";
import { Picker } from "@/ui/Picker";
import { useStored } from "@/ui/stored";
import { shownTitle } from "@/ui/visible";
import { LazyGraph } from "./LazyGraph";
import { editable, leadsTo, type Subtask, without } from "./plan";

type Props = { ticketId: string; planId: string; proposed: PlannedSubtask[] };

export function PlanEditor({ ticketId, planId, proposed }: Props) {
  const { t } = useTranslation();
  const [edited, setPlan] = useStored<Subtask[]>(`plan:${planId}`);
  const plan = edited ?? proposed.map(editable);
  const approve = useMutation({
    mutationFn: () => commands.approvePlan(ticketId, plan),
    onSuccess: () => setPlan(null),
  });
  const boxes = plan.map(({ title, depends_on }, place) => ({
    id: String(place),
    after: depends_on.map(String),
    content: (
      <p className="flex h-full items-center gap-2 px-2.5">
        <span className="text-faint">{place + 1}</span>
        <span className="line-clamp-2 font-medium">{shownTitle(title)}</span>
      </p>
    ),
  }));
  return (
    <Form className="divide-y border-t" disabled={approve.isPending} onSubmit={approve.mutate}>
      {plan.length > 0 && <LazyGraph boxes={boxes} boxHeight={52} />}
      {plan.map((subtask, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a planned subtask is known by its place
        <SubtaskFields key={place} plan={plan} place={place} subtask={subtask} onChange={setPlan} />
      ))}
      <div className="sticky bottom-0 flex flex-col gap-2 bg-surface p-2 shadow-[0_-1px_var(--line)]">
        <ErrorNotice error={approve.error} />
        <div className="flex items-center gap-2">
          <Button icon={Plus} onClick={() => setPlan([...plan, editable({ title: "" })])}>
            {t("plan.add")}
          </Button>
          {edited && (
            <Button variant="ghost" onClick={() => setPlan(null)}>
              {t("plan.reset")}
            </Button>
          )}
          <p className="flex-1 text-right text-faint">{t(plan.length < 2 ? "plan.whole" : "plan.nothingYet")}</p>
          <Button type="submit" variant="primary" busy={approve.isPending}>
            {t("plan.approve")}
          </Button>
        </div>
      </div>
    </Form>
  );
}

type FieldsProps = { plan: Subtask[]; place: number; subtask: Subtask; onChange: (plan: Subtask[]) => void };

function SubtaskFields({ plan, place, subtask, onChange }: FieldsProps) {
  const { t } = useTranslation();
  const change = (changes: Partial<Subtask>) => onChange(plan.with(place, { ...subtask, ...changes }));
  const choice = (other: number) => ({
    value: String(other),
    label: `${other + 1}. ${shownTitle(plan[other]?.title ?? "")}`,
  });
  const { depends_on } = subtask;
  const [isEditing, setEditing] = useState(false);
  const toggle = (other: number) =>
    change({
      depends_on: depends_on.includes(other) ? depends_on.filter((kept) => kept !== other) : [...depends_on, other],
    });
  const name = t("plan.subtask", { number: place + 1 });
  const remove = <IconButton label={t("plan.remove")} icon={Trash2} onClick={() => onChange(without(plan, place))} />;
  if (!isEditing && subtask.title !== "") {
    return (
      <section aria-label={name} className="flex items-start gap-3 py-2 pr-1.5 pl-3">
        <span className="mt-1 w-4 text-faint">{place + 1}</span>
        <div className="mt-1 min-w-0 flex-1">
          <h3 className="font-semibold wrap-anywhere">{shownTitle(subtask.title)}</h3>
          {depends_on.length > 0 && (
            <p className="text-faint text-xs">
              {t("plan.after", { numbers: depends_on.map((other) => String(other + 1)) })}
            </p>
          )}
          <Markdown text={subtask.body} />
        </div>
        <div className="flex">
          <IconButton label={t("common.editNamed", { name })} icon={Pencil} onClick={() => setEditing(true)} />
          {remove}
        </div>
      </section>
    );
  }
  return (
    <fieldset
      aria-label={name}
      onFocus={() => setEditing(true)}
      className="flex min-w-0 items-start gap-3 py-3 pr-1.5 pl-3"
    >
      <span className="mt-6.5 w-4 text-faint">{place + 1}</span>
      <div className="flex w-2/5 flex-col gap-2">
        <TextField required label={t("tickets.title")} value={subtask.title} onChange={(title) => change({ title })} />
        <Field label={t("plan.dependsOn")}>
          {(ids) => (
            <Picker
              {...ids}
              multiple
              placeholder={t("plan.independent")}
              empty={t("plan.noCandidate")}
              choices={[...plan.keys()].filter((other) => !leadsTo(plan, other, place)).map(choice)}
              selected={depends_on.map(choice)}
              onPick={({ value }) => toggle(Number(value))}
            />
          )}
        </Field>
      </div>
      <TextArea
        className="flex-1"
        rows={4}
        label={t("newTicket.body")}
        value={subtask.body}
        onChange={(body) => change({ body })}
      />
      <div className="mt-5.5 flex">
        <IconButton label={t("plan.doneEditing")} icon={Check} onClick={() => setEditing(false)} />
        {remove}
      </div>
    </fieldset>
  );
}
