import { screen } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import type { Finding } from "@/api/bindings";
import { setLanguage } from "@/i18n";
import { project } from "@/testing/samples";
import { show } from "@/testing/window";
import { DoctorPage } from "./DoctorPage";

afterEach(() => setLanguage("en"));

function doctor(found: Pick<Finding, "state" | "detail" | "remedy">) {
  const finding: Finding = { check: "project", subject: project.name, ...found };
  return show(<DoctorPage />, { doctor: [finding], list_projects: [project] });
}

test("a project with no working check leads to its commands, not to a terminal", async () => {
  await doctor({ state: "warning", detail: "Its check command has not been tried.", remedy: "Run `orchai`." });
  expect(await screen.findByRole("link", { name: "Open commands" })).toHaveAttribute(
    "href",
    `/projects/${project.id}/settings`,
  );
  expect(screen.getByRole("listitem")).toHaveTextContent(/has not been tried\.Try its commands on the base/);
  expect(screen.queryByText("orchai")).toBeNull();
});

test.each([
  ["1 test found.", "1 test trouvé."],
  ["1,412 tests found, 3 fail.", "1 412 tests trouvés, 3 en échec."],
  ["2,000 tests found, 1 fails, 1,200 skipped.", "2 000 tests trouvés, 1 en échec, 1 200 non lancés."],
])("the count “%s” is given in French", async (detail, french) => {
  await setLanguage("fr");
  await doctor({ state: "ok", detail, remedy: null });
  expect(await screen.findByRole("listitem")).toHaveTextContent(french);
  expect(screen.queryByRole("link")).toBeNull();
});
