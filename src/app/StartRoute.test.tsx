import { screen, waitFor } from "@testing-library/react";
import { Outlet, Route, Routes } from "react-router";
import { expect, test } from "vitest";
import { project } from "@/testing/samples";
import { show } from "@/testing/window";
import { StartRoute } from "./StartRoute";

const SUBMIT = "{Control>}{Enter}{/Control}";

async function start() {
  const view = await show(
    <Routes>
      <Route element={<Outlet context={project} />}>
        <Route index element={<StartRoute />} />
      </Route>
    </Routes>,
    {
      suggest_project_commands: project.settings.commands,
      list_agents: [],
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
  await waitFor(() => expect(screen.getByRole("button", { name: "Start the analysis" })).toBeDisabled());
  await user.keyboard(SUBMIT);
  expect(sent("create_ticket")).toHaveLength(1);
});

test("the project's own check command keeps its timeout", async () => {
  const { user, sent } = await start();
  await user.click(screen.getByRole("button", { name: "Start the analysis" }));
  const changes = { name: null, path: null, base_branch: null, settings: project.settings };
  expect(sent("update_project")).toEqual([{ id: project.id, changes }]);
});
