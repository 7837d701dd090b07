// What strangers write, and what repositories contain, as the review screen shows it.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { quote } from "shlex";
import { orchai } from "../scripts/demo/stage.mjs";
import { root } from "../scripts/run.mjs";
import { waitFor, windowTest } from "./harness/index.mjs";
import { addProject, watch } from "./harness/project.mjs";

const PICTURE = join(root, "src-tauri/icons/128x128.png");
const isDrawn = (page, image) => page.run((image) => image.decode().then(() => image.naturalWidth), image);

windowTest("a hostile ticket and report stay text, and fetch nothing", async ({ desktop, tuleap, open }) => {
  const opened = join(desktop.folder, "opened");
  desktop.install("xdg-open", `echo "$1" >> ${quote(opened)}`);
  const bait = `${tuleap.url}/api/bait`;
  const hostile = [
    `<img src="${bait}" onerror="window.taken = 1"><script>window.taken = 1; fetch("${bait}")</script>`,
    `<iframe src="${bait}"></iframe><link rel="stylesheet" href="${bait}"><svg onload="window.taken = 1"/>`,
    `![the crash](${bait}) [run me](javascript:window.taken=1) [the report](${bait})`,
  ].join("\n\n");
  await addProject(desktop, { analyst: `printf '%s\\n\\n' ${quote(hostile)}` });
  const files = [
    { name: "screen.png", bytes: [...readFileSync(PICTURE)] },
    {
      name: "fake.png",
      bytes: [...Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg"><image href="${bait}"/></svg>`)],
    },
  ];
  await tuleap.add([{ title: "<b>Total</b>", description: hostile, comments: [{ body: hostile }], files }]);
  await watch(desktop, tuleap);
  const page = await open();
  await page.within("main").click("link", "<b>Total</b>");
  await page.within("status", "Status").sees("Fix ready");

  for (const name of ["Ticket", "Agent’s analysis"]) {
    await page.within("region", name).sees(`<script>window.taken = 1; fetch("${bait}")</script>`);
    await page.within("region", name).sees("run me");
  }
  assert.equal(await isDrawn(page, await page.find("img", "screen.png")), 128);
  const active =
    "main :is(script, iframe, link, [onerror], [onload], a[href^=javascript], img:not([alt='screen.png']))";
  assert.deepEqual(
    await page.run((active) => [window.taken ?? 0, document.querySelectorAll(active).length], active),
    [0, 0],
  );
  await page.within("region", "Agent’s analysis").click("link", "the report");
  await waitFor("the browser to be asked", () => existsSync(opened) && readFileSync(opened, "utf8") === `${bait}\n`);

  await page.click("tab", "Activity");
  await page.click("button", "Raw log: Analysis");
  await page.fill("Search the log", "IFRAME");
  await page.within("dialog").sees(/1 line\s+\d+ +<iframe/);
  assert.deepEqual(
    (await tuleap.takeRequests()).filter(({ path }) => path.includes("bait")),
    [],
  );
});

windowTest("renames, modes, binaries, pictures, encodings and lock files", async ({ desktop, open }) => {
  const developer = String.raw`mv src/discount.js src/voucher.js; chmod +x src/due-date.js; cp ${quote(PICTURE)} logo.png
    printf 'a\0b' > data.bin; printf 'Le d\351lai est d\351pass\351.\n' > latin.txt; printf 'a\r\nc\r\n' > dos.txt
    seq 50000 | sed 's/^/package /' > yarn.lock`;
  const git = await addProject(desktop, { developer });
  writeFileSync(join(desktop.folder, "billing/dos.txt"), "a\r\nb\r\n");
  git("add", "dos.txt");
  git("commit", "--message", "Add a file from Windows");
  await orchai(desktop.env, ["solve", "--title", "Odd files"]);
  const page = await open();
  await page.within("main").click("link", "Odd files");
  await page.click("tab", /^Files/);
  const file = async (path) => {
    await page.within("navigation", "Changed files").click("button", new RegExp(`^${path.split("/").at(-1)}`));
    return page.within("article", path);
  };

  await (await file("data.bin")).sees("This is a binary file");
  await (await file("dos.txt")).sees("Line endings: CRLF");
  await (await file("latin.txt")).sees(/windows-1252.*Le délai est dépassé/s);
  assert.equal(await isDrawn(page, await (await file("logo.png")).find("img", "After")), 128);
  await (await file("src/due-date.js")).sees("mode 100644 → 100755");
  await (await file("src/voucher.js")).sees("src/discount.js → src/voucher.js");
  const lock = await file("yarn.lock");
  assert.doesNotMatch(await lock.text(), /package 1/);
  await lock.click("button", /generated/);
  await lock.sees("package 12");
});
