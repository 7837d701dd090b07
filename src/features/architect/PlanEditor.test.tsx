import { screen, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { PlanEditor } from "./PlanEditor";

const proposed = [{ title: "Schema" }, { title: "Api", depends_on: [0] }, { title: "Page", depends_on: [0, 1] }];
const editor = () => show(<PlanEditor ticketId="ticket" planId="plan" proposed={proposed} />, { approve_plan: ticket });
const subtask = (number: number) => within(screen.getByRole("group", { name: `Subtask ${number}` }));

test("removing a subtask leaves the others depending on the same work", async () => {
  const { user, sent } = await editor();
  await user.click(
    within(screen.getByRole("region", { name: "Subtask 1" })).getByRole("button", { name: "Remove subtask" }),
  );
  await user.click(screen.getByRole("button", { name: "Edit Subtask 2" }));
  await user.type(subtask(2).getByLabelText("Description"), "With a test");
  await user.click(screen.getByRole("button", { name: "Approve plan" }));
  const subtasks = [
    { title: "Api", body: "", depends_on: [] },
    { title: "Page", body: "With a test", depends_on: [0] },
  ];
  expect(sent("approve_plan")).toEqual([{ ticketId: "ticket", subtasks }]);
});

test("a dependency that would close a circle is not offered", async () => {
  const { user } = await editor();
  await user.click(screen.getByRole("button", { name: "Edit Subtask 2" }));
  await user.click(subtask(2).getByRole("combobox", { name: "Depends on" }));
  expect(screen.getAllByRole("option").map((option) => option.textContent)).toEqual(["1. Schema"]);
});

test("characters that would reorder a subtask's title are shown as escapes", async () => {
  await show(<PlanEditor ticketId="ticket" planId="plan" proposed={[{ title: "pays\u202e01" }]} />);
  expect(screen.getByRole("heading")).toHaveTextContent("pays\\u{202e}01");
});
