// Adding or editing a worker. The engine checks and tidies what was typed.
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type KubernetesAccess, type SshAccess, type Worker } from "@/api/bindings";
import { MOST_AT_ONCE } from "@/api/workers";
import { FormDialog } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { TextField, type Value } from "@/ui/Field";
import { NumberField } from "@/ui/ParsedField";
import { PathField } from "@/ui/PathField";
import { Segmented } from "@/ui/Segmented";

const DEFAULT_SLOTS = 4;
const kinds = ["ssh", "kubernetes"] as const;
const blankSsh: SshAccess = { destination: "", config: null, program: null };
const blankCluster: KubernetesAccess = {
  context: "",
  image: "",
  namespace: null,
  kubeconfig: null,
  secret: null,
  pod_template: null,
};

type Props = { stored?: Worker; onSaved?: () => void; onClose: () => void };

export function WorkerDialog({ stored, onSaved, onClose }: Props) {
  const { t } = useTranslation();
  const [name, setName] = useState(stored?.name ?? "");
  const [slots, setSlots] = useState(stored?.slots ?? DEFAULT_SLOTS);
  const [kind, setKind] = useState(stored?.access.kind ?? "ssh");
  // Each kind keeps what was typed while the other is shown.
  const [ssh, setSsh] = useState<SshAccess>(stored?.access.kind === "ssh" ? stored.access : blankSsh);
  const [cluster, setCluster] = useState<KubernetesAccess>(
    stored?.access.kind === "kubernetes" ? stored.access : blankCluster,
  );
  const save = useMutation({
    mutationFn: () => {
      const access = kind === "ssh" ? { ...ssh, kind } : { ...cluster, kind };
      return commands.addWorker({ name, slots, access }, stored !== undefined);
    },
    onSuccess: () => {
      onSaved?.();
      onClose();
    },
  });
  return (
    <FormDialog
      title={stored ? t("common.editNamed", { name }) : t("worker.add")}
      submit={t(stored ? "common.save" : "common.add")}
      state={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <div className="grid grid-cols-[1fr_8rem] gap-3">
        {/* Projects and past steps refer to a worker by its name. */}
        <TextField required disabled={!!stored} label={t("worker.form.name")} value={name} onChange={setName} />
        <NumberField
          label={t("worker.form.slots")}
          hint={t("worker.form.slotsHint")}
          min={1}
          max={MOST_AT_ONCE}
          value={slots}
          onChange={setSlots}
        />
      </div>
      <Segmented
        label={t("worker.kind")}
        choices={kinds.map((value) => ({ value, label: t(`worker.kinds.${value}`) }))}
        value={kind}
        onChange={setKind}
      />
      {kind === "ssh" ? (
        <SshFields value={ssh} onChange={setSsh} />
      ) : (
        <ClusterFields value={cluster} onChange={setCluster} />
      )}
    </FormDialog>
  );
}

/** Binds text fields to the keys of a value. An empty field is null. A required one can't be submitted empty. */
function fieldsOf<T extends Record<string, string | null>>({ value, onChange }: Value<T>) {
  return (key: keyof T): Value<string> => ({
    value: value[key] ?? "",
    onChange: (text) => onChange({ ...value, [key]: text || null }),
  });
}

function SshFields(access: Value<SshAccess>) {
  const { t } = useTranslation();
  const field = fieldsOf(access);
  return (
    <>
      <TextField
        required
        mono
        label={t("worker.form.destination")}
        hint={t("worker.form.destinationHint")}
        placeholder="user@host"
        {...field("destination")}
      />
      <Optional values={[access.value.config, access.value.program]}>
        <PathField file label={t("worker.form.config")} hint={t("worker.form.configHint")} {...field("config")} />
        <TextField mono label={t("worker.form.program")} hint={t("worker.form.programHint")} {...field("program")} />
      </Optional>
    </>
  );
}

function ClusterFields(access: Value<KubernetesAccess>) {
  const { t } = useTranslation();
  const field = fieldsOf(access);
  const { namespace, secret, kubeconfig, pod_template } = access.value;
  return (
    <>
      <TextField
        required
        mono
        label={t("worker.form.context")}
        hint={t("worker.form.contextHint")}
        {...field("context")}
      />
      <TextField required mono label={t("worker.form.image")} hint={t("worker.form.imageHint")} {...field("image")} />
      <Optional values={[namespace, secret, kubeconfig, pod_template]}>
        <div className="grid grid-cols-2 gap-3">
          <TextField
            mono
            label={t("worker.form.namespace")}
            hint={t("worker.form.namespaceHint")}
            {...field("namespace")}
          />
          <TextField mono label={t("worker.form.secret")} hint={t("worker.form.secretHint")} {...field("secret")} />
        </div>
        <PathField
          file
          label={t("worker.form.kubeconfig")}
          hint={t("worker.form.kubeconfigHint")}
          {...field("kubeconfig")}
        />
        <PathField
          file
          label={t("worker.form.podTemplate")}
          hint={t("worker.form.podTemplateHint")}
          {...field("pod_template")}
        />
      </Optional>
    </>
  );
}

/** Fields that start folded, unless one of `values` is filled in. */
function Optional({ values, children }: { values: (string | null)[]; children: ReactNode }) {
  const { t } = useTranslation();
  return (
    <Disclosure
      defaultOpen={values.some(Boolean)}
      summary={<span className="text-muted">{t("worker.form.optional")}</span>}
    >
      <div className="mt-3 flex flex-col gap-3.5">{children}</div>
    </Disclosure>
  );
}
