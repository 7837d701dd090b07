import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { project, worker } from "@/testing/samples";
import { show } from "@/testing/window";
import { ProjectSettingsPage } from "./ProjectSettingsPage";

const SEND = "Send the copied files to workers";

async function settings(copy_files: string[]) {
  const stored = {
    ...project,
    settings: { ...project.settings, commands: { ...project.settings.commands, copy_files } },
  };
  const view = await show(<ProjectSettingsPage project={stored} />, {
    list_workers: [worker],
    get_settings: { max_tickets: 2, max_agents: 3 },
    update_project: stored,
  });
  await view.user.click(screen.getByRole("tab", { name: "Workers" }));
  await screen.findByText(/^Jobs run on this machine/);
  expect(screen.queryByLabelText(SEND)).toBeNull();
  await view.user.click(screen.getByRole("checkbox", { name: "build" }));
  return view;
}

test("choosing a worker says what follows, and copied files are sent only on request", async () => {
  const { user, sent } = await settings([".env"]);
  expect(screen.getByText(/tickets wait\. Their jobs never run on this machine/)).toBeVisible();
  expect(await screen.findByText(/tickets at once \(2\) and agents at once \(3\)/)).toBeVisible();
  expect(screen.getByLabelText(SEND)).not.toBeChecked();
  expect(screen.getByLabelText(SEND)).toHaveAccessibleDescription(/may contain secrets: \.env/);
  await user.click(screen.getByLabelText(SEND));
  await user.click(screen.getByRole("button", { name: "Save" }));
  expect(sent("update_project")).toMatchObject([
    { changes: { settings: { workers: ["build"], send_copied_files: true } } },
  ]);
});

test("a project with no copied files has none to send", async () => {
  await settings([]);
  expect(screen.getByLabelText(SEND)).toBeDisabled();
});
