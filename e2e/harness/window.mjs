// The real window, through WebDriver. Elements are found as a person finds them: by role and name, or by their text.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { Builder, Key } from "selenium-webdriver";
import { built } from "../../scripts/setup.mjs";
import { waitFor } from "./wait.mjs";

const source = (file) => readFileSync(createRequire(import.meta.url).resolve(file), "utf8");
const testingLibrary = source("@testing-library/dom/dist/@testing-library/dom.umd.min.js");

// Runs in the page. A regular expression travels as its source and flags.
function query(scopes, role, name) {
  const { queryAllByRole, queryAllByLabelText } = window.TestingLibraryDom;
  const all = (within, role, name) => {
    const matcher = Array.isArray(name) ? new RegExp(...name) : (name ?? undefined);
    if (role === "field") return queryAllByLabelText(within, matcher, { selector: "input, textarea, select" });
    return queryAllByRole(within, role, { name: matcher });
  };
  const within = scopes.reduce((element, scope) => element && all(element, ...scope)[0], document.body);
  if (!within) return null;
  return role ? all(within, role, name).find((element) => !element.disabled) : within;
}

// Runs in the page. The old view stays until the next one is drawn, and both may have a button of the same name.
// The sidebar marks its link at that moment, unless a dialog first asks about unsaved changes.
function hasLeftOldView() {
  const isInSidebar = document.querySelector("nav")?.contains(window.followed);
  const isAsking = document.querySelector("[role=dialog], [role=alertdialog]") !== null;
  return !isInSidebar || isAsking || window.followed.getAttribute("aria-current") === "page";
}

// Runs in the page. WebKit's screenshot can wait for the next paint, which never comes on an idle page.
async function keepPainting() {
  const pixel = document.body.appendChild(document.createElement("div"));
  pixel.style.cssText = "position: fixed; top: 0; left: 0; width: 1px; height: 1px";
  pixel.animate({ backgroundColor: ["#80808000", "#80808008"] }, { duration: 200, iterations: Infinity });
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
  return pixel;
}

const portable = (name) => (name instanceof RegExp ? [name.source, name.flags] : name);

export class Page {
  #driver;
  #scopes;

  constructor(driver, scopes = []) {
    this.#driver = driver;
    this.#scopes = scopes;
  }

  /** The part of the page inside the first element with this role and name. */
  within(role, name) {
    return new Page(this.#driver, [...this.#scopes, [role, portable(name)]]);
  }

  /** Waits for an enabled element. The role "field" finds any control by its label. */
  find(role, name) {
    return this.#retrying(role, name, () => {});
  }

  click(role, name) {
    return this.#retrying(role, name, async (element) => {
      await this.#driver.executeScript("arguments[0].scrollIntoView({ block: 'center' })", element);
      // Some buttons show only under the pointer.
      await this.#driver.actions().move({ origin: element, duration: 0 }).perform();
      await (role === "link" ? this.#follow(element) : element.click());
    });
  }

  /** A ticket's row moves to another list when its status changes, which can be between the press and the release. */
  async #follow(link) {
    await this.run((link) => {
      window.followed = null;
      link.addEventListener("click", () => Object.assign(window, { followed: link }), { once: true });
    }, link);
    await link.click();
    if (!(await this.run(() => window.followed !== null))) throw new Error("The link moved away under the pointer");
    await waitFor("the view of the link", () => this.run(hasLeftOldView));
  }

  /** Replaces a field's text. WebDriver's own `clear` never reaches React. */
  fill(label, text) {
    return this.#retrying("field", label, async (field) => {
      await field.sendKeys(Key.chord(Key.CONTROL, "a"), Key.BACK_SPACE);
      await field.sendKeys(text);
      if ((await field.getProperty("value")) !== text) throw new Error("The field did not take the text");
    });
  }

  /** Picks an option of a native list. */
  async select(label, option) {
    // Scrolling to an option of a closed list moves nothing.
    await this.run((list) => list.scrollIntoView({ block: "center" }), await this.find("field", label));
    await this.within("field", label).click("option", option);
  }

  async press(...keys) {
    await (await this.#driver.switchTo().activeElement()).sendKeys(...keys);
  }

  /** Keys for whatever has the focus. A list is a chord, such as `[Key.CONTROL, "k"]`. */
  async keys(...presses) {
    const actions = this.#driver.actions({ async: true });
    for (const press of presses) {
      const chord = [press].flat();
      for (const key of chord.slice(0, -1)) actions.keyDown(key);
      actions.sendKeys(chord.at(-1));
      for (const key of chord.slice(0, -1)) actions.keyUp(key);
    }
    await actions.perform();
  }

  /** Runs a function in the page, and returns what it resolves to. */
  run(script, ...args) {
    return this.#driver.executeScript(script, ...args);
  }

  async hasFocus(role, name) {
    await waitFor(`the focus on ${role} ${name}`, async () =>
      this.run((element) => element === document.activeElement, await this.#query(role, name)),
    );
  }

  async resize(width, height) {
    await this.#driver.manage().window().setRect({ width, height });
    await waitFor("the new size", () => this.run((width) => window.innerWidth === width, width));
  }

  async screenshot(file) {
    const pixel = await this.run(keepPainting);
    writeFileSync(file, await this.#driver.takeScreenshot(), "base64");
    await this.run((pixel) => pixel.remove(), pixel);
  }

  /** Serious violations of axe's rules, and a view that is wider than the window. */
  async flaws() {
    if (!(await this.run("return 'axe' in window"))) await this.run(source("axe-core/axe.min.js"));
    return this.run(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"] });
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const panels = [...document.querySelectorAll("header, main, [role=tabpanel]")];
      return [
        ...serious.flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html} ${any[0]?.message ?? ""}`)),
        ...panels.filter((panel) => panel.scrollWidth > panel.clientWidth).map(({ tagName }) => `${tagName} overflows`),
      ];
    });
  }

  async text() {
    const element = await this.#query();
    return element ? this.#driver.executeScript("return arguments[0].innerText", element) : "";
  }

  async sees(wanted) {
    const isIn = (text) => (wanted instanceof RegExp ? wanted.test(text) : text.includes(wanted));
    await waitFor(`the text ${wanted}`, async () => isIn(await this.text()));
  }

  async gone() {
    await waitFor(`${this.#scopes.flat().join(" ")} to go`, async () => !(await this.#query()));
  }

  #retrying(role, name, action) {
    return waitFor(`${role} ${name ?? ""}`, async () => {
      const element = await this.#query(role, name);
      if (element) await action(element);
      return element;
    });
  }

  async #query(role, name) {
    if (!(await this.#driver.executeScript("return 'TestingLibraryDom' in window"))) {
      await this.#driver.executeScript(testingLibrary);
    }
    return this.#driver.executeScript(query, this.#scopes, role ?? null, portable(name) ?? null);
  }
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts Orchai on the desktop, and returns its WebDriver session. */
export async function openWindow(desktop, binary = built("orchai-desktop")) {
  const port = await freePort();
  await desktop.launch("WebKitWebDriver", [`--port=${port}`], { TAURI_WEBVIEW_AUTOMATION: "true" });
  const url = `http://127.0.0.1:${port}`;
  await waitFor("WebKitWebDriver", async () => (await fetch(`${url}/status`)).ok);
  const capabilities = {
    browserName: "wry",
    "webkitgtk:browserOptions": { binary, args: [] },
  };
  return new Builder().disableEnvironmentOverrides().usingServer(url).withCapabilities(capabilities).build();
}
