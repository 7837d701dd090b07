import { screen } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import type { Finding } from "@/api/bindings";
import { setLanguage } from "@/i18n";
import { project } from "@/testing/samples";
import { show } from "@/testing/window";
import { DoctorPage } from "./DoctorPage";

afterEach(() => setLanguage("en"));

function doctor(found: Pick<Finding, "state" | "detail" | "detail_i18n" | "remedy">) {
  const finding: Finding = { check: "project", subject: project.name, ...found };
  return show(<DoctorPage />, { doctor: [finding], list_projects: [project], check_project_folder: null });
}

test("a project with no working check leads to its commands, not to a terminal", async () => {
  await doctor({ state: "warning", detail: "Its check command has not been tried.", remedy: "Run `orchai`." });
  expect(await screen.findByRole("link", { name: "Open commands" })).toHaveAttribute(
    "href",
    `/projects/${project.id}/settings`,
  );
  expect(screen.getByRole("listitem")).toHaveTextContent(/has not been tried\.Run its commands from its settings/);
  expect(screen.queryByText("orchai")).toBeNull();
});

test("a finding is in the window's language", async () => {
  await setLanguage("fr");
  const number = { id: "number-with-thousands", args: { thousands: "1", units: "412" } };
  const counts = [
    { id: "tests-found", args: { count: 1412, number } },
    { id: "tests-skipped", args: { count: 1, number: "1" } },
  ];
  const detail_i18n = { id: "test-counts", args: { counts } };
  await doctor({ state: "ok", detail: "1,412 tests found, 1 skipped.", detail_i18n, remedy: null });
  expect(await screen.findByRole("listitem")).toHaveTextContent("1 412 tests trouvés, 1 non lancé.");
  expect(screen.queryByRole("link")).toBeNull();
});
