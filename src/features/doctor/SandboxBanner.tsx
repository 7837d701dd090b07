import { useQuery } from "@tanstack/react-query";
import { ShieldOff, X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { Banner } from "@/ui/Banner";
import { IconButton, LinkButton } from "@/ui/Button";
import { paths } from "@/ui/paths";

/** The banner about the sandbox. It can be dismissed, and comes back at each start. */
export function SandboxBanner() {
  const { t } = useTranslation();
  const [hidden, setHidden] = useState(false);
  const sandbox = useQuery(queries.sandbox()).data;
  if (hidden || sandbox?.available !== false) return null;
  return (
    <Banner icon={ShieldOff} text={t("sandbox.unavailable")}>
      <LinkButton to={paths.doctor}>{t("doctor.open")}</LinkButton>
      <IconButton label={t("common.dismiss")} icon={X} onClick={() => setHidden(true)} />
    </Banner>
  );
}
