import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { ForgeRef } from "@/api/bindings";
import { project, ticket } from "@/testing/samples";
import { forge } from "@/testing/services";
import { show } from "@/testing/window";
import { NewTicketButton } from "./NewTicket";

async function form(forge: ForgeRef | null, title: string) {
  const answers = { get_project: { ...project, forge }, queue_ticket: ticket };
  const view = await show(<NewTicketButton projectId={project.id} />, answers);
  await view.user.click(screen.getByRole("button", { name: "New ticket" }));
  await view.user.type(screen.getByLabelText("Title"), title);
  return view;
}

test("a typed ticket can ask for a pull request", async () => {
  const { user, sent } = await form(forge, "The total is wrong");
  await user.click(screen.getByLabelText("Push the fix and open a pull request"));
  await user.click(screen.getByRole("button", { name: "Queue ticket" }));
  expect(sent("queue_ticket")).toMatchObject([{ handling: { kind: "fix", pull_request: true } }]);
});

test("with no forge, nothing offers to push", async () => {
  const { user } = await form(null, "The total is wrong");
  expect(screen.queryByLabelText(/^Push/)).toBeNull();
  await user.click(screen.getByLabelText("Hand it to the Architect"));
  expect(screen.queryByLabelText(/^Push/)).toBeNull();
});

test.each([
  ["acme/shop", true],
  ["acme/shop-admin", false],
])("the Architect always pushes for an issue of %s: %s", async (repository, isOwn) => {
  const { user } = await form(forge, `${forge.site_url}/${repository}/issues/3`);
  await user.click(screen.getByLabelText("Hand it to the Architect"));
  await user.click(screen.getByRole("button", { name: "More options" }));
  expect(screen.queryByLabelText(/^Push/) === null).toBe(isOwn);
  expect(screen.queryByLabelText("Label of ready sub-issues") !== null).toBe(isOwn);
});
