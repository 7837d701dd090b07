import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { CommandRun } from "@/api/bindings";
import { commandRun, project } from "@/testing/samples";
import { type Answers, controlled, show } from "@/testing/window";
import { CommandsSection } from "./CommandsSection";

async function section(answers: Answers) {
  const { element, current } = controlled(project.settings.commands, (props) => (
    <CommandsSection projectId={project.id} {...props}>
      {null}
    </CommandsSection>
  ));
  return { ...(await show(element, answers)), current };
}

test("the report, the test paths and the test command start folded, and outlast a suggestion", async () => {
  const check = { line: "npm test", timeout_secs: 60 };
  const { user, current } = await section({
    suggest_project_commands: { setup: null, check, test: null, copy_files: [], report: null, test_paths: [] },
  });
  expect(screen.queryByLabelText("Command that runs chosen test files")).toBeNull();
  await user.click(screen.getByRole("button", { name: /^Unusual test setups/ }));
  await user.type(screen.getByLabelText("Test report"), "out/*.xml");
  await user.type(screen.getByLabelText("Test paths"), "qa/**{Enter} spec/**");
  await user.click(screen.getByRole("button", { name: "Suggest" }));
  await user.click(await screen.findByRole("button", { name: "Use these" }));
  expect(current()).toMatchObject({ check, report: "out/*.xml", test_paths: ["qa/**", "spec/**"] });
});

const counts = (passed: number, failed: number) => ({ passed, failed, skipped: 0 });

test.each<[Partial<CommandRun>, string]>([
  [{ tests: counts(1, 0) }, "1 test found, 41sThe project is ready."],
  [{ tests: null }, "proofs will be coarser"],
  [{ result: "failed", tests: counts(0, 3) }, "No test passes"],
  [{ result: "failed", tests: counts(3, 0) }, "something else in the check"],
  [{ result: "timed_out", tests: counts(3, 1) }, "ran out of time"],
  [{ result: "could_not_run" }, "The check did not work"],
  [{ purpose: "setup", result: "failed" }, "The setup did not work"],
])("a run that ends in %j says: %s", async (run, conclusion) => {
  const { user } = await section({ try_project_commands: [{ ...commandRun, ...run }] });
  await user.click(screen.getByRole("button", { name: "Run them now" }));
  await screen.findByText(commandRun.command, { selector: "code" });
  expect(screen.getByRole("status")).toHaveTextContent(conclusion);
});
