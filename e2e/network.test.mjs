// Limiting a project's network, and allowing a host that a ticket was refused.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { orchai } from "../scripts/demo/stage.mjs";
import { windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";

windowTest("a refused host shows on its ticket, and one click allows it", async ({ t, desktop, open }) => {
  const server = createServer((_, response) => response.end("fixed")).listen(0, "127.0.0.2");
  t.after(() => server.close());
  await once(server, "listening");
  await addProject(desktop, { developer: `curl -fs 127.0.0.2:${server.address().port} -o fix.txt` });
  const page = await open();

  await page.click("link", "Doctor");
  await page.click("link", "Open commands");
  await page.click("tab", "Sandbox and network");
  await page.select("Agents and commands can reach", "Listed hosts");
  await page.fill("Allowed hosts", "https://Packages.example.test/simple/");
  await page.fill("Forwarded ports", "5432, localhost:6379");
  await page.click("button", "Save");
  await page.sees("Saved");
  assert.deepEqual(await page.flaws(), []);

  await orchai(desktop.env, ["ticket", "add", "--title", "Fetch the rates"]);
  await page.click("link", /^Inbox/);
  await page.within("main").click("link", /Fetch the rates/);
  await page.sees("The agent was kept from its work");
  assert.deepEqual(await page.flaws(), []);
  await page.click("button", "Allow 127.0.0.2");
  await page.within("button", "Allow 127.0.0.2").gone();
  const [{ settings }] = await orchai(desktop.env, ["project", "list"]);
  const allowed_hosts = ["packages.example.test", "127.0.0.2"];
  assert.deepEqual(settings.network, { access: "listed", allowed_hosts, forwarded_ports: [5432, 6379] });
});
