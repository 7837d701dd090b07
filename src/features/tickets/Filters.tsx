import { useQuery } from "@tanstack/react-query";
import { ListFilter } from "lucide-react";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { Button } from "@/ui/Button";
import { Checkbox, type Choice, SelectField } from "@/ui/Field";
import { Popover } from "@/ui/Popover";
import { type FilterKey, type Listing, levels, orders, priorities } from "./listing";

const SIZES = [10, 50, 200, 1000];

export function Filters({ listing }: { listing: Listing }) {
  const { t } = useTranslation();
  return (
    <Popover
      title={t("filters.title")}
      trigger={
        <Button icon={ListFilter} className="h-7.5">
          {t("filters.title")}
          {listing.filterCount > 0 && (
            <span className="rounded-full bg-accent px-1.5 text-white text-xs">{listing.filterCount}</span>
          )}
        </Button>
      }
    >
      <FilterFields listing={listing} />
    </Popover>
  );
}

function FilterFields({
  listing: { projectId, isAcrossProjects, filter, valueOf: typed, change },
}: {
  listing: Listing;
}) {
  const { t } = useTranslation();
  const projects = useQuery(queries.projects()).data ?? [];
  const assignees = useQuery(queries.assignees(projectId)).data ?? [];
  const trackers = useQuery({ ...queries.trackers(projectId ?? ""), enabled: projectId !== null }).data ?? [];
  const field = (key: FilterKey, label: string, choices: Choice[]) =>
    choices.length > 0 && (
      <SelectField
        label={label}
        choices={[{ value: "", label: t("filters.any") }, ...choices]}
        value={typed(key)}
        onChange={(value) => change({ [key]: value })}
      />
    );
  return (
    <div className="grid grid-cols-2 gap-3 p-3">
      {field(
        "priority",
        t("ticket.priority"),
        priorities.map((value) => ({ value, label: t(`filters.priority.${value}`) })),
      )}
      {field(
        "assignee",
        t("ticket.assignees"),
        assignees.map((name) => ({ value: name, label: name })),
      )}
      {field(
        "lines",
        t("tickets.order.size"),
        SIZES.map((count) => ({ value: String(count), label: t("filters.lines", { count }) })),
      )}
      {field(
        "evidence",
        t("evidence.title"),
        levels.map((value) => ({ value, label: t(`evidence.level.${value}`) })),
      )}
      {field(
        "tracker",
        t("tracker.one"),
        trackers.map(({ id, tracker_label }) => ({ value: id, label: tracker_label })),
      )}
      {isAcrossProjects &&
        projects.length > 1 &&
        field(
          "project",
          t("filters.project"),
          projects.map(({ id, name }) => ({ value: id, label: name })),
        )}
      <SelectField
        label={t("filters.order")}
        choices={[
          { value: "", label: t("filters.defaultOrder") },
          ...orders.map((value) => ({ value, label: t(`tickets.order.${value}`) })),
        ]}
        value={typed("order")}
        onChange={(order) => change({ order, reversed: "" })}
      />
      <Checkbox
        className="col-span-2"
        label={t("filters.unread")}
        value={filter.unread_only}
        onChange={(on) => change({ unread: on ? "1" : "" })}
      />
    </div>
  );
}
