import { useState } from "react";
import { useTranslation } from "react-i18next";
import { FormDialog } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { TextField } from "@/ui/Field";
import { PathField } from "@/ui/PathField";
import { useCreation } from "./creation";

export function AddProjectDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const [source, setSource] = useState("");
  const [name, setName] = useState("");
  const [base, setBase] = useState("");
  const [cloneInto, setCloneInto] = useState("");
  const creation = useCreation(onClose);
  return (
    <FormDialog
      title={t("project.add")}
      submit={t("common.add")}
      state={creation.state}
      onSubmit={() =>
        creation.create({
          path_or_url: source,
          name: name.trim() || null,
          base_branch: base.trim() || null,
          clone_into: cloneInto.trim() || null,
        })
      }
      onClose={() => {
        creation.cancel();
        onClose();
      }}
    >
      <PathField
        required
        label={t("project.source")}
        hint={t("project.sourceHint")}
        value={source}
        onChange={setSource}
      />
      <div className="grid grid-cols-2 gap-3">
        <TextField label={t("project.name")} placeholder={t("project.nameDefault")} value={name} onChange={setName} />
        <TextField label={t("project.base")} placeholder={t("project.baseDefault")} value={base} onChange={setBase} />
      </div>
      <Disclosure summary={<span className="text-muted">{t("project.cloneOptions")}</span>}>
        <PathField
          className="mt-2"
          label={t("project.cloneInto")}
          hint={t("project.cloneIntoHint")}
          value={cloneInto}
          onChange={setCloneInto}
        />
      </Disclosure>
      {creation.progress}
    </FormDialog>
  );
}
