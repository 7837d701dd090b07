import { useQuery, useQueryClient } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { Button } from "@/ui/Button";
import { Findings } from "@/ui/Findings";
import { Loaded } from "@/ui/Loaded";
import { MissingRepository } from "@/ui/MissingRepository";
import { Card, Page } from "@/ui/Page";

export function DoctorPage() {
  const { t } = useTranslation();
  const client = useQueryClient();
  const findings = useQuery(queries.doctor());
  const projects = useQuery(queries.projects()).data;
  return (
    <Page
      narrow
      title={t("nav.doctor")}
      description={t("doctor.description")}
      actions={
        <Button
          icon={RefreshCw}
          busy={findings.isFetching}
          onClick={() => client.invalidateQueries({ queryKey: ["machine"] })}
        >
          {t("doctor.again")}
        </Button>
      }
    >
      {projects?.map((project) => (
        <MissingRepository key={project.id} project={project} />
      ))}
      <Card>
        <Loaded query={findings} loading={t("doctor.checking")}>
          {(list) => <Findings findings={list} />}
        </Loaded>
      </Card>
    </Page>
  );
}
