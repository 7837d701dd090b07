import { useTranslation } from "react-i18next";
import type { ArchitectOptions, BranchChoice } from "@/api/bindings";
import { Disclosure } from "@/ui/Disclosure";
import { Checkbox, SelectField, TextField, type Value } from "@/ui/Field";
import { NumberField, WordsField } from "@/ui/ParsedField";

/** In the window someone is there to read the plan, and this Orchai to run it. */
export const architectDefaults: ArchitectOptions = {
  depth: 1,
  split_by: 6,
  planner_chooses_count: true,
  label: "help wanted",
  minimum_approvals: 1,
  orchestrate: true,
  branch: { kind: "default" },
  reviewers: [],
  review_plan: true,
};

const branches = {
  default: { kind: "default" },
  named: { kind: "named", name: "" },
  of_issue: { kind: "of_issue", or_default: false },
  of_issue_or_default: { kind: "of_issue", or_default: true },
} satisfies Record<string, BranchChoice>;

/** `github` adds the options that only an issue has. */
export function ArchitectFields({ value, onChange, github }: Value<ArchitectOptions> & { github: boolean }) {
  const { t } = useTranslation();
  const field = <K extends keyof ArchitectOptions>(key: K) => ({
    value: value[key],
    onChange: (edited: ArchitectOptions[K]) => onChange({ ...value, [key]: edited }),
  });
  const { branch } = value;
  const kinds = (Object.keys(branches) as (keyof typeof branches)[]).slice(0, github ? undefined : 2);
  return (
    <div className="flex flex-col gap-3">
      <div className="grid grid-cols-2 gap-3">
        <NumberField
          label={t(value.planner_chooses_count ? "architect.splitUpTo" : "architect.splitBy")}
          min={2}
          max={50}
          {...field("split_by")}
        />
        <NumberField label={t("architect.depth")} min={1} max={5} {...field("depth")} />
      </div>
      <Checkbox
        label={t("architect.plannerChooses")}
        {...field("planner_chooses_count")}
        value={value.planner_chooses_count === true}
      />
      <Checkbox label={t("architect.reviewPlan")} {...field("review_plan")} />
      <Disclosure summary={<span className="text-muted">{t("architect.more")}</span>}>
        <div className="mt-2 grid grid-cols-2 gap-3">
          <Checkbox
            className="col-span-2"
            label={t("architect.orchestrate")}
            hint={t("architect.orchestrateHint")}
            {...field("orchestrate")}
          />
          <NumberField
            label={t("architect.approvals")}
            hint={t("architect.approvalsHint")}
            min={1}
            {...field("minimum_approvals")}
          />
          <SelectField
            label={t("architect.branch")}
            choices={kinds.map((kind) => ({ value: kind, label: t(`architect.branches.${kind}`) }))}
            value={branch.kind === "of_issue" && branch.or_default ? "of_issue_or_default" : branch.kind}
            onChange={(kind) => onChange({ ...value, branch: branches[kind] })}
          />
          {branch.kind === "named" && (
            <TextField
              required
              mono
              className="col-span-2"
              label={t("apply.newName")}
              value={branch.name}
              onChange={(name) => onChange({ ...value, branch: { kind: "named", name } })}
            />
          )}
          {github && <TextField required label={t("architect.label")} {...field("label")} />}
          {github && (
            <WordsField label={t("architect.reviewers")} hint={t("architect.reviewersHint")} {...field("reviewers")} />
          )}
        </div>
      </Disclosure>
    </div>
  );
}
