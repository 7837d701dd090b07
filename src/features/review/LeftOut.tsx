import { useTranslation } from "react-i18next";
import type { AttemptView } from "@/api/bindings";
import { focusableIfScrolls } from "@/ui/focus";
import { Notice } from "@/ui/Notice";

/** Names what the agent wrote that is not in the attempt's fix. */
export function LeftOut({ attempt }: { attempt: AttemptView }) {
  const { t } = useTranslation();
  const paths = attempt.progress.left_out ?? [];
  if (paths.length === 0) return null;
  return (
    <Notice tone="warn" title={t("leftOut.title")}>
      <ul ref={focusableIfScrolls} aria-label={t("leftOut.title")} className="max-h-28 overflow-y-auto">
        {paths.map(({ path, reason }) => (
          <li key={path}>
            <code className="mr-2 text-xs">{path}</code>
            {t(`leftOut.reason.${reason}`)}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
