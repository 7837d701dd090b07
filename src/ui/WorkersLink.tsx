import { useTranslation } from "react-i18next";
import { LinkButton } from "./Button";
import { paths } from "./paths";

/** Leads from a problem with a worker to the settings where it is tested and changed. */
export function WorkersLink() {
  const { t } = useTranslation();
  return <LinkButton to={paths.workers}>{t("worker.open")}</LinkButton>;
}
