import { screen, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { knownAgents, project } from "@/testing/samples";
import { show } from "@/testing/window";
import { ProjectSettingsPage } from "./ProjectSettingsPage";

async function agentSettings(stored = project) {
  const view = await show(<ProjectSettingsPage project={stored} />, {
    list_agents: knownAgents,
    update_project: stored,
  });
  await view.user.click(screen.getByRole("tab", { name: "Agent" }));
  await screen.findAllByText(/Found on this machine: acp:qwen\./);
  const save = () => view.user.click(screen.getByRole("button", { name: "Save" }));
  return { ...view, save };
}

test("the ACP presets are named, and one that is missing can be chosen and says how to install it", async () => {
  const { user, sent, save } = await agentSettings();
  expect(screen.getByText(/write acp: before its program, as in acp:qwen and acp:kimi/)).toBeVisible();
  await user.clear(screen.getByLabelText("Command"));
  await user.paste("acp:kimi");
  expect(screen.getByText(/^Kimi Code was not found.*npm install -g kimi$/)).toBeVisible();
  await save();
  expect(sent("update_project")).toMatchObject([{ changes: { settings: { agent: { command: "acp:kimi" } } } }]);
});

test("a fallback agent starts as another agent of this machine", async () => {
  const { user, sent, save } = await agentSettings();
  await user.click(screen.getByLabelText("Use a fallback agent"));
  await user.type(within(screen.getByRole("group", { name: "Fallback agent" })).getByLabelText("Model"), "coder");
  await save();
  const fallback_agent = { command: "acp:qwen", args: [], model: "coder", timeout_secs: null };
  expect(sent("update_project")).toMatchObject([{ changes: { settings: { fallback_agent } } }]);
});

test("a fallback agent can be removed", async () => {
  const fallback_agent = { ...project.settings.agent, command: "acp:qwen" };
  const { user, sent, save } = await agentSettings({ ...project, settings: { ...project.settings, fallback_agent } });
  await user.click(screen.getByLabelText("Use a fallback agent"));
  await save();
  expect(sent("update_project")).toMatchObject([{ changes: { settings: { fallback_agent: null } } }]);
});
