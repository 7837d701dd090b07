import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { refusal } from "@/testing/samples";
import { connection, recognize, services } from "@/testing/services";
import { type Answers, show } from "@/testing/window";
import { Connections } from "./Connections";

const TOKEN = "Access key or token";
const login = { url: null, username: null, secret: "secret", role: "main", ca_file: null };

async function list(answers: Answers = {}) {
  const view = await show(<Connections />, {
    list_services: services,
    list_connections: [],
    get_telegram: null,
    get_webhook: null,
    recognize_service: recognize,
    log_in: { ...connection, display_name: "developer", key_expires_at: null },
    ...answers,
  });
  const click = async (name: string, role = "button") => view.user.click(await screen.findByRole(role, { name }));
  const choose = (name: string) => view.user.selectOptions(screen.getByLabelText("Service"), name);
  const fill = async (label: string, text: string) => {
    await view.user.click(await screen.findByLabelText(label));
    await view.user.paste(text);
  };
  return { ...view, click, choose, fill };
}

async function form(answers?: Answers) {
  const view = await list(answers);
  await view.click("Add a connection");
  await screen.findByRole("option", { name: "Hub" });
  return view;
}

test("a pasted address chooses its service, which brings its own fields and hint", async () => {
  const { fill, click, sent } = await form();
  expect(screen.getByRole("button", { name: "Log in" })).toBeDisabled();
  await fill("Address", "https://boards.invalid/SHOP");
  await fill("Email address", "developer@example.com");
  expect(screen.getByLabelText("Service")).toHaveDisplayValue("Boards");
  expect(screen.getByLabelText(TOKEN)).toHaveAccessibleDescription("Make a token in Boards.");
  await fill(TOKEN, "secret");
  await click("Log in");
  expect(sent("log_in")).toEqual([
    { login: { ...login, service: "boards", url: "https://boards.invalid/SHOP", username: "developer@example.com" } },
  ]);
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
});

test("a service with a site of its own needs no address, and gh no secret", async () => {
  const { choose, click, sent } = await form();
  await choose("Hub");
  await click("GitHub CLI", "radio");
  await click("This is a second account, for reviews", "checkbox");
  await click("Log in");
  expect(sent("log_in")).toEqual([{ login: { ...login, service: "hub", secret: null, role: "reviewer" } }]);
});

test("a login is sent only with a password, and a refusal keeps the form", async () => {
  const { choose, fill, click, sent } = await form({ log_in: () => Promise.reject(refusal) });
  await choose("Plain");
  await fill("Address", "https://tracker.invalid");
  await click("Login and password", "radio");
  await fill("Login", "developer");
  await fill("Password", "secret");
  await click("Log in");
  expect(await screen.findByRole("alert")).toHaveTextContent(refusal.message);
  await click(TOKEN, "radio");
  await fill(TOKEN, "key");
  await click("Log in");
  expect(sent("log_in")).toMatchObject([
    { login: { username: "developer", secret: "secret" } },
    { login: { username: null, secret: "key" } },
  ]);
});

test("a token typed for one service is not kept for another, whose limits are shown", async () => {
  const { choose, fill } = await form();
  await choose("Hub");
  await fill(TOKEN, "secret");
  await choose("Errors");
  expect(screen.getByLabelText(TOKEN)).toHaveValue("");
  expect(screen.getByLabelText("Address")).toBeRequired();
  expect(screen.getByText("Attachments are not downloaded.")).toBeVisible();
});

test("a webhook is added from the same dialog", async () => {
  const { choose, fill, click, sent } = await form({ set_webhook: null });
  await choose("Webhook");
  await fill("Webhook URL", "https://chat.invalid/hook");
  await click("Save");
  expect(sent("set_webhook")).toHaveLength(1);
});

test("logging in again after a refusal keeps the site and the role", async () => {
  const refused = { ...connection, role: "reviewer", rejected_at: connection.updated_at };
  const { fill, click, sent } = await list({ list_connections: [refused] });
  expect(await screen.findByRole("listitem")).toHaveTextContent("developer · For reviews");
  await click("Log in again");
  await fill(TOKEN, "secret");
  await click("Log in");
  expect(sent("log_in")).toEqual([{ login: { ...login, service: "hub", url: connection.site_url, role: "reviewer" } }]);
});
