import { screen, waitFor } from "@testing-library/react";
import { Outlet, Route, Routes } from "react-router";
import { expect, test } from "vitest";
import { commandRun, knownAgents, project } from "@/testing/samples";
import { show } from "@/testing/window";
import { StartRoute } from "./StartRoute";

const SUBMIT = "{Control>}{Enter}{/Control}";

async function start(added = project) {
  const view = await show(
    <Routes>
      <Route element={<Outlet context={added} />}>
        <Route index element={<StartRoute />} />
      </Route>
    </Routes>,
    {
      try_project_commands: [{ ...commandRun, result: "failed", tests: { passed: 1409, failed: 3, skipped: 0 } }],
      list_agents: knownAgents,
      update_project: project,
      create_ticket: () => new Promise(() => {}),
    },
  );
  await view.user.type(await screen.findByLabelText("Title"), "The total is wrong");
  return view;
}

test("submitting from the keyboard a second time makes no second ticket", async () => {
  const { user, sent } = await start();
  await user.type(screen.getByLabelText("Description"), SUBMIT);
  await waitFor(() => expect(screen.getByRole("button", { name: "Analyse and fix it" })).toBeDisabled());
  await user.keyboard(SUBMIT);
  expect(sent("create_ticket")).toHaveLength(1);
});

test("the project's own check command keeps its timeout", async () => {
  const { user, sent } = await start();
  await user.click(screen.getByRole("button", { name: "Analyse and fix it" }));
  const changes = { name: null, path: null, base_branch: null, settings: project.settings };
  expect(sent("update_project")).toEqual([{ id: project.id, changes }]);
});

test("the commands are saved and tried as they are typed, and failing tests on the base are fine", async () => {
  const { user, sent } = await start();
  expect(screen.getByLabelText("Command that runs all tests")).toHaveValue("make test");
  await user.type(screen.getByLabelText("Setup command"), "make deps");
  await user.click(screen.getByRole("button", { name: "Run them now" }));
  expect((await screen.findByText("1,412 tests found, 3 fail, 41s")).parentElement).toHaveTextContent("are fine");
  const commands = { setup: { line: "make deps" }, check: { line: "make test" } };
  expect(sent("try_project_commands")).toMatchObject([{ commands }]);
  expect(sent("update_project")).toMatchObject([{ changes: { settings: { commands } } }]);
  expect(sent("create_ticket")).toEqual([]);

  await user.type(screen.getByLabelText("Command that runs all tests"), "s");
  expect(screen.getByText("The commands have changed since this run.")).toBeVisible();
});

test.each([true, false])("the user is told why worktrees are outside, when that is %s", async (worktrees_outside) => {
  await start({ ...project, settings: { ...project.settings, worktrees_outside } });
  expect(screen.queryByText(/Jest or Vitest/) !== null).toBe(worktrees_outside);
});

test("an ACP agent stands in for a default one that is missing", async () => {
  const agent = { ...project.settings.agent, command: "claude" };
  const { user, sent } = await start({ ...project, settings: { ...project.settings, agent } });
  expect(await screen.findByRole("radio", { name: "Qwen Code" })).toBeChecked();
  await user.click(screen.getByRole("button", { name: "Analyse and fix it" }));
  expect(sent("update_project")).toMatchObject([{ changes: { settings: { agent: { command: "acp:qwen" } } } }]);
});

test("any other command can be the agent", async () => {
  const { user, sent } = await start();
  await user.click(await screen.findByRole("radio", { name: "Another agent" }));
  await user.clear(screen.getByLabelText("Command"));
  await user.paste("acp:my-agent");
  await user.type(screen.getByLabelText("Arguments"), "--stdio");
  await user.click(screen.getByRole("button", { name: "Analyse and fix it" }));
  const agent = { command: "acp:my-agent", args: ["--stdio"] };
  expect(sent("update_project")).toMatchObject([{ changes: { settings: { agent } } }]);
});
