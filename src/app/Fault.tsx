import { useTranslation } from "react-i18next";
import { useRouteError } from "react-router";
import { Button } from "@/ui/Button";
import { ErrorNotice } from "@/ui/Notice";
import { Page } from "@/ui/Page";

export function Fault() {
  const { t } = useTranslation();
  return (
    <Page narrow title={t("fault.title")}>
      <ErrorNotice
        error={useRouteError()}
        actions={<Button onClick={() => window.location.reload()}>{t("fault.reload")}</Button>}
      />
    </Page>
  );
}
