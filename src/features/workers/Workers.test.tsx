import { screen, waitFor, within } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import { events, type Finding, type OrchaiError, type WorkerTest } from "@/api/bindings";
import { setLanguage } from "@/i18n";
import { project, refusal, unreachable, worker } from "@/testing/samples";
import { type Answers, show } from "@/testing/window";
import { Disclosure } from "@/ui/Disclosure";
import { Workers } from "./Workers";

afterEach(() => setLanguage("en"));

const answers: Finding = { check: "worker", subject: null, state: "ok", detail: "It answers.", remedy: null };
const passed: WorkerTest = { worker: worker.name, project: project.name, findings: [answers] };
const never = () => new Promise(() => {});

async function list(more: Answers = {}, element = <Workers />) {
  const view = await show(element, { list_workers: [worker], list_projects: [project], add_worker: worker, ...more });
  const click = async (name: string, role = "button") => view.user.click(await screen.findByRole(role, { name }));
  const fill = async (label: string, text: string) => {
    await view.user.clear(await screen.findByLabelText(label));
    await view.user.paste(text);
  };
  const choose = async (action: string) => {
    await click("Actions for build");
    await click(action, "menuitem");
  };
  return { ...view, click, fill, choose };
}

test("with no worker, the list says what one is for", async () => {
  await list({ list_workers: [] });
  expect(await screen.findByText(/^A worker is another machine/)).toBeVisible();
});

test("a row follows its jobs, its projects and its problem", async () => {
  let now = worker;
  await list({ list_workers: () => [now] });
  const row = await screen.findByRole("listitem", { name: "build" });
  expect(row).toHaveTextContent("build ci@build.invalidSSH · 0 of 4 slots in use · No project uses it");
  now = { ...now, running_jobs: 3 };
  await events.changed.emit({ topic: "workers" });
  await waitFor(() => expect(row).toHaveTextContent("3 of 4 slots in use"));
  now = { ...now, projects: [project.name] };
  await events.changed.emit({ topic: "projects" });
  expect(await screen.findByRole("link", { name: "Shop" })).toHaveAttribute(
    "href",
    "/projects/project/settings?section=workers",
  );
  now = { ...now, problem: unreachable };
  await events.changed.emit({ topic: "queue" });
  expect(await screen.findByRole("alert")).toHaveTextContent(unreachable.message + unreachable.hint);
});

test("a refusal keeps what was typed, and so does a look at the other kind", async () => {
  const { click, fill, sent } = await list({ add_worker: () => Promise.reject(refusal) });
  await click("Add a worker");
  await fill("Name", "spare");
  await fill("Destination", "ci@spare.invalid");
  await click("Kubernetes", "radio");
  await fill("Context", "staging");
  await click("SSH", "radio");
  await click("Add");
  expect(await screen.findByRole("alert")).toHaveTextContent(refusal.message);
  expect(screen.getByLabelText("Destination")).toHaveValue("ci@spare.invalid");
  const access = { kind: "ssh", destination: "ci@spare.invalid", config: null, program: null };
  expect(sent("add_worker")).toEqual([{ worker: { name: "spare", slots: 4, access }, replace: false }]);
});

test("a cluster is added with up to 1,000 slots", async () => {
  const { click, fill, sent } = await list();
  await click("Add a worker");
  await fill("Name", "cluster");
  await click("Kubernetes", "radio");
  await fill("Context", "staging");
  await fill("Image", "shop:1");
  await click("Optional settings");
  await fill("Secret", "keys");
  await fill("Slots", "1001");
  expect(screen.getByLabelText("Slots")).toBeInvalid();
  await fill("Slots", "1000");
  await click("Add");
  const empty = { namespace: null, kubeconfig: null, pod_template: null };
  const access = { kind: "kubernetes", context: "staging", image: "shop:1", secret: "keys", ...empty };
  expect(sent("add_worker")).toEqual([{ worker: { name: "cluster", slots: 1000, access }, replace: false }]);
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
});

test("editing replaces the worker, and forgets a test of its old settings", async () => {
  const stored = { ...worker, access: { ...worker.access, program: "/opt/orchai" } };
  const { click, choose, user, sent } = await list({ list_workers: [stored], test_worker: passed });
  await click("Test");
  await screen.findByText("The worker is ready");
  await choose("Edit");
  expect(screen.getByLabelText("Name")).toBeDisabled();
  await user.clear(screen.getByLabelText("Path of orchai on the worker"));
  await click("Save");
  expect(sent("add_worker")).toEqual([{ worker: { name: "build", slots: 4, access: worker.access }, replace: true }]);
  await waitFor(() => expect(screen.queryByText("The worker is ready")).toBeNull());
  await waitFor(() => expect(screen.getByRole("button", { name: "Actions for build" })).toHaveFocus());
});

test("with several projects, a test asks for one and offers the one that uses the worker", async () => {
  const failed: Finding = { ...answers, check: "project", subject: "Blog", state: "failed", remedy: "Install make." };
  const { click, user, sent } = await list({
    list_workers: [{ ...worker, projects: ["Blog"] }],
    list_projects: [project, { ...project, id: "blog", name: "Blog" }],
    test_worker: { ...passed, project: "Blog", findings: [answers, failed] },
  });
  await screen.findByRole("link", { name: "Blog" });
  await click("Test");
  await user.click(within(screen.getByRole("dialog")).getByRole("button", { name: "Test" }));
  const result = await screen.findByRole("group", { name: "Test of build" });
  expect(result).toHaveTextContent(/^The worker is not ready Tested with BlogWorkerIt answers\..*Install make\./);
  expect(sent("test_worker")).toEqual([{ name: "build", projectId: "blog" }]);
});

test("a worker that fails after a good test is no longer called ready", async () => {
  let now = worker;
  const { click } = await list({ list_workers: () => [now], test_worker: passed });
  await click("Test");
  await screen.findByText("The worker is ready");
  now = { ...now, problem: unreachable };
  await events.changed.emit({ topic: "queue" });
  await screen.findByRole("alert");
  expect(screen.queryByText("The worker is ready")).toBeNull();
});

test("a test can be cancelled and started again", async () => {
  const results = [never(), passed];
  const { click, sent } = await list({ test_worker: () => results.shift(), cancel_errand: null });
  await click("Test");
  await click("Cancel");
  expect(sent("cancel_errand")).toMatchObject([{ errand: { kind: "worker_test", name: "build" } }]);
  await click("Test");
  expect(await screen.findByText("The worker is ready")).toBeVisible();
});

test("a test continues while its list is out of view", async () => {
  let finish = (_: WorkerTest) => {};
  const test_worker = () => new Promise((resolve) => (finish = resolve));
  const folded = (
    <Disclosure defaultOpen summary="Fold">
      <Workers />
    </Disclosure>
  );
  const { click, sent } = await list({ test_worker }, folded);
  await click("Test");
  await click("Fold");
  finish(passed);
  await click("Fold");
  expect(await screen.findByText("The worker is ready")).toBeVisible();
  expect(sent("test_worker")).toHaveLength(1);
});

test("a worker with jobs is removed only at the second asking, and what may be left is said", async () => {
  const busy: OrchaiError = { code: "wrong_state", message: "The worker build still has jobs.", hint: "Wait." };
  const remove_worker = ({ force }: { force: boolean }) => (force ? unreachable : Promise.reject(busy));
  const { click, choose, sent } = await list({ remove_worker });
  await choose("Remove");
  await click("Remove");
  await screen.findByText(busy.message);
  await click("Remove anyway");
  expect(await screen.findByText(/files may still be on it/)).toBeVisible();
  expect(screen.getByText(unreachable.message)).toBeVisible();
  expect(sent("remove_worker")).toEqual([
    { name: "build", force: false },
    { name: "build", force: true },
  ]);
});

test("a worker that a project uses can't be removed, and the dialog leads to that project", async () => {
  const { choose } = await list({ list_workers: [{ ...worker, projects: [project.name] }] });
  await choose("Remove");
  const dialog = within(await screen.findByRole("dialog"));
  expect(dialog.getByRole("button", { name: "Remove" })).toBeDisabled();
  expect(await dialog.findByRole("link", { name: "Shop" })).toBeVisible();
});

test("the list is in the window's language", async () => {
  await setLanguage("fr");
  await list();
  expect(await screen.findByRole("listitem")).toHaveTextContent("Places occupées : 0 sur 4");
});
