import { screen, waitFor, within } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import type { FilterGroup, TrackerField, TrackerStructure } from "@/api/bindings";
import { project, refusal } from "@/testing/samples";
import { forge, services } from "@/testing/services";
import { type Answers, controlled, show } from "@/testing/window";
import { FilterBuilder } from "./FilterBuilder";
import { TrackerForm } from "./TrackerForm";

const fresh = { id: "1", label: "Nouveau" };
const toDo = { id: "2", label: "À traiter" };
const team = { id: "7", label: "Team Maintenance" };
const field = (id: string, label: string, kind: TrackerField["kind"], choices = [team]) => ({
  id,
  name: id,
  label,
  kind,
  choices,
});

const structure: TrackerStructure = {
  statuses: [],
  label: "Bugs",
  project_label: "Shop",
  fields: [
    field("20", "Assigned to", "groups"),
    field("10", "Status", "list", [fresh, toDo]),
    field("30", "Version", "text", []),
  ],
  semantics: {
    title: null,
    description: null,
    status: "10",
    open_statuses: [],
    assignee: "20",
    last_update: null,
    priority: null,
  },
};
const tracker = { service: "plain", site_url: "https://tracker.invalid", key: "5", tracker_id: 5, repository: null };

async function builder(initial: FilterGroup[] = []) {
  const filters = controlled(initial, (props) => (
    <FilterBuilder structure={structure} site={tracker.site_url} {...props} />
  ));
  return { ...(await show(filters.element)), filters: filters.current };
}

const inGroup = (number: number) => within(screen.getByRole("group", { name: `Group ${number}` }));
const onStatus = { field: "10", field_label: "Status", operator: "In" as const, value: [fresh, toDo] };
const onTeam = { field: "20", field_label: "Assigned to", operator: "In" as const, value: [team] };

test("two statuses and a team make two groups, found without typing accents", async () => {
  const { user, filters } = await builder();
  await user.click(screen.getByRole("button", { name: "Add condition" }));
  await user.click(inGroup(1).getByRole("combobox", { name: "Value" }));
  await user.click(screen.getByRole("option", { name: "Nouveau" }));
  await user.type(screen.getByPlaceholderText("Search"), " a TRAI{Enter}{Escape}");
  await user.click(screen.getByRole("button", { name: "Add AND group" }));
  await user.click(inGroup(2).getByRole("combobox", { name: "Value" }));
  await user.click(screen.getByRole("option", { name: "Team Maintenance" }));
  expect(filters()).toEqual([{ conditions: [onStatus] }, { conditions: [onTeam] }]);
});

test("an operator that takes one value keeps the first, and another field keeps none", async () => {
  const { user, filters } = await builder([{ conditions: [onStatus] }]);
  await user.selectOptions(screen.getByLabelText("Operator"), "is not");
  expect(filters()).toEqual([{ conditions: [{ ...onStatus, operator: "NotEquals", value: [fresh] }] }]);
  await user.selectOptions(screen.getByLabelText("Field"), "Version");
  expect(filters()[0]?.conditions[0]?.value).toEqual([]);
  await user.click(screen.getByRole("combobox", { name: "Value" }));
  await user.type(screen.getByPlaceholderText("Search"), " 2.1 {Enter}");
  expect(filters()[0]?.conditions).toEqual([
    { field: "30", field_label: "Version", operator: "Equals", value: [{ id: "2.1", label: "2.1" }] },
  ]);
});

test("a group goes with its last condition", async () => {
  const { user, filters } = await builder([{ conditions: [onStatus] }, { conditions: [onTeam, onStatus] }]);
  await user.click(inGroup(1).getByRole("button", { name: "Remove condition" }));
  expect(filters()).toEqual([{ conditions: [onTeam, onStatus] }]);
});

test("a field that the tracker no longer has is named, not swapped for another", async () => {
  await builder([{ conditions: [{ ...onTeam, field: "99", field_label: "Severity" }] }]);
  expect(screen.getByLabelText("Field")).toHaveDisplayValue("Severity (no longer there)");
});

const previewOf = (ids: string[]) => ({
  total: 40,
  closed: 0,
  matches: ids.map((artifact_id) => ({ artifact_id, title: "A bug", status: null, reporter: null, url: "" })),
});

async function form(save: () => Promise<unknown>, answers: Answers = {}, props = { project, tracker }) {
  const preview_tracker = ({ filters }: { filters: FilterGroup[] }) =>
    previewOf(filters.length === 0 ? ["1", "2", "3"] : ["2"]);
  const view = await show(<TrackerForm {...props} structure={structure} save={save} />, {
    preview_tracker,
    list_services: services,
    find_forge: () => Promise.reject(refusal),
    ...answers,
  });
  await screen.findByText("3 of 40 tickets match");
  return view;
}

test("a new tracker queues nothing unasked", async () => {
  const save = vi.fn().mockResolvedValue(null);
  const { user } = await form(save);
  await user.click(screen.getByRole("button", { name: "Add tracker" }));
  await waitFor(() => expect(save).toHaveBeenCalledWith(expect.anything(), { queue: "none" }));
});

test("the count follows the filter, a ticket that stops matching is not queued, and a refusal keeps the form", async () => {
  const save = vi.fn().mockRejectedValue(refusal);
  const { user } = await form(save);
  await user.click(screen.getByRole("radio", { name: "Queue some" }));
  await user.click(screen.getByRole("checkbox", { name: "#1 A bug" }));
  await user.click(screen.getByRole("checkbox", { name: "#2 A bug" }));
  await user.click(screen.getByRole("button", { name: "Add condition" }));
  await user.click(screen.getByRole("combobox", { name: "Value" }));
  await user.click(screen.getByRole("option", { name: "Nouveau" }));
  await user.keyboard("{Escape}");
  await screen.findByText("1 of 40 tickets matches");
  await user.click(screen.getByRole("button", { name: "Add tracker and queue 1 ticket" }));
  expect(await screen.findByRole("alert")).toHaveTextContent("The disk is full.Free some space.");
  expect(save).toHaveBeenCalledWith(expect.anything(), { queue: "some", artifact_ids: ["2"] });
  expect(screen.getByRole("combobox", { name: "Value" })).toHaveTextContent("Nouveau");
});

test("no ticket can be queued while the count on the screen is that of an earlier filter", async () => {
  const previews = [previewOf(["1", "2", "3"]), new Promise(() => {})];
  const { user, sent } = await form(vi.fn(), { preview_tracker: () => previews.shift() });
  await user.click(screen.getByRole("radio", { name: "Queue all" }));
  const submit = screen.getByRole("button", { name: "Add tracker and queue 3 tickets" });
  expect(submit).toBeEnabled();
  await user.click(screen.getByRole("button", { name: "Add condition" }));
  await user.click(screen.getByRole("combobox", { name: "Value" }));
  await user.click(screen.getByRole("option", { name: "Nouveau" }));
  expect(submit).toBeDisabled();
  await waitFor(() => expect(sent("preview_tracker")).toHaveLength(2));
  expect(submit).toBeDisabled();
});

async function searchReporters(search_users: unknown, text: string) {
  const { user } = await form(vi.fn(), { search_users });
  await user.click(screen.getByRole("combobox", { name: "Trusted reporters" }));
  await user.type(screen.getByPlaceholderText("Search"), text);
}

test("a user whom the site finds is offered, though the name lacks what was typed", async () => {
  await searchReporters([{ id: "102", label: "Alice Martin (alice)" }], "@alice");
  expect(await screen.findByRole("option", { name: "Alice Martin (alice)" })).toBeVisible();
});

test("a search for users that fails says what to do", async () => {
  await searchReporters(() => Promise.reject(refusal), "alice");
  expect(await screen.findByText("The disk is full. Free some space.")).toBeVisible();
});

const PUSH = "Push each fix and open a pull request";

test("with no forge, pull requests can't be asked for, and the form says why", async () => {
  await form(vi.fn());
  expect(screen.getByLabelText(PUSH)).toBeDisabled();
  expect(screen.getByLabelText(PUSH)).toHaveAccessibleDescription("The disk is full. Free some space.");
});

test("with a forge, the choice of pull requests is saved", async () => {
  const save = vi.fn().mockResolvedValue(null);
  const { user } = await form(save, {}, { project: { ...project, forge }, tracker });
  await user.click(screen.getByLabelText(PUSH));
  await user.click(screen.getByRole("button", { name: "Add tracker" }));
  await waitFor(() => expect(save.mock.calls[0]?.[0].options.pull_request).toBe(true));
});

test("a service with no reporters offers none to trust, and shows its limits", async () => {
  await form(vi.fn(), {}, { project, tracker: { ...tracker, service: "errors" } });
  expect(screen.getByText(/Tickets on Errors have no reporter/)).toBeVisible();
  expect(screen.queryByRole("combobox", { name: "Trusted reporters" })).toBeNull();
  expect(screen.getByText("Attachments are not downloaded.")).toBeVisible();
});
