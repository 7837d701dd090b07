import { useTranslation } from "react-i18next";
import type { ArchitectOptions, BranchChoice, ForgeRef } from "@/api/bindings";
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
  pull_request: false,
};

const branches = {
  default: { kind: "default" },
  named: { kind: "named", name: "" },
  of_issue: { kind: "of_issue", or_default: false },
  of_issue_or_default: { kind: "of_issue", or_default: true },
} satisfies Record<string, BranchChoice>;

/** The project's forge, and the facts about the ticket that decide whether the Architect pushes there. */
type Target = { forge: ForgeRef | null; isOwnIssue: boolean; wantsPullRequest: boolean };

/** Where the engine will put the subtasks. */
export function subtaskMode({ forge, isOwnIssue, wantsPullRequest }: Target, { pull_request }: ArchitectOptions) {
  if (isOwnIssue && forge?.features.sub_issues) return "subIssues";
  return isOwnIssue || wantsPullRequest || pull_request ? "pullRequests" : "local";
}

/** Where people can't approve on a forge, only the reviewer agent and the user can. */
const MOST_LOCAL_APPROVALS = 2;

export function ArchitectFields({ value, onChange, target }: Value<ArchitectOptions> & { target: Target }) {
  const { t } = useTranslation();
  const field = <K extends keyof ArchitectOptions>(key: K) => ({
    value: value[key],
    onChange: (edited: ArchitectOptions[K]) => onChange({ ...value, [key]: edited }),
  });
  const { branch } = value;
  const { forge, isOwnIssue, wantsPullRequest } = target;
  const mode = subtaskMode(target, value);
  const peopleCanApprove = mode !== "local" && forge?.features.approvals;
  const kinds = (Object.keys(branches) as (keyof typeof branches)[]).slice(0, isOwnIssue ? undefined : 2);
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
      {forge &&
        (isOwnIssue || wantsPullRequest ? (
          <p className="text-faint text-xs">
            {t(isOwnIssue ? "architect.ownIssue" : "architect.pullRequestAsked", { repository: forge.repository })}
          </p>
        ) : (
          <Checkbox
            label={t("architect.pullRequest")}
            hint={t("newTicket.pullRequestHint", { repository: forge.repository, site: forge.site_url })}
            {...field("pull_request")}
            value={value.pull_request === true}
          />
        ))}
      <Disclosure summary={<span className="text-muted">{t("architect.more")}</span>}>
        <div className="mt-2 grid grid-cols-2 gap-3">
          <Checkbox
            className="col-span-2"
            label={t("architect.orchestrate")}
            hint={t(mode === "subIssues" ? "architect.orchestrateIssuesHint" : "architect.orchestrateHint")}
            {...field("orchestrate")}
          />
          <NumberField
            label={t("architect.approvals")}
            hint={t(peopleCanApprove ? "architect.approvalsHint" : "architect.localApprovalsHint")}
            min={1}
            max={peopleCanApprove ? undefined : MOST_LOCAL_APPROVALS}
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
          {mode === "subIssues" && <TextField required label={t("architect.label")} {...field("label")} />}
          {mode !== "local" && (
            <WordsField label={t("architect.reviewers")} hint={t("architect.reviewersHint")} {...field("reviewers")} />
          )}
        </div>
      </Disclosure>
    </div>
  );
}
