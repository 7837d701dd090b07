import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { whyNoForge } from "@/api/services";
import { Checkbox, type Value } from "@/ui/Field";
import { Sentence } from "@/ui/Sentence";

/** Whether a tracker's fixes end as pull requests. With no forge it can only be turned off, and says why. */
export function PullRequestOption({ project: { id, forge }, value, onChange }: Value<boolean> & { project: Project }) {
  const { t } = useTranslation();
  const { error } = useQuery({ ...queries.forge(id), enabled: !forge });
  const problem = error && whyNoForge(error);
  return (
    <Checkbox
      label={t("tracker.pullRequest")}
      hint={
        forge
          ? t("tracker.pullRequestHint", { repository: forge.repository, site: forge.site_url })
          : problem && <Sentence text={`${problem.message} ${problem.hint}`} />
      }
      disabled={!forge && !value}
      value={value}
      onChange={onChange}
    />
  );
}
