// Timing what a person waits for in the window, by the page's own clock.
import { Desktop } from "../../../e2e/harness/desktop.mjs";
import { openWindow, Page } from "../../../e2e/harness/window.mjs";

/** Yields the rows of `measure`, run on a window that shows the data which `stage` has put in the desktop's folder. */
export async function* inWindow(stage, measure) {
  const desktop = new Desktop();
  await desktop.start();
  const staged = await stage(desktop);
  const driver = await openWindow(desktop);
  try {
    await driver.manage().setTimeouts({ script: 30_000 });
    const page = new Page(driver);
    await page.find("heading", "Inbox");
    yield* measure({ page, desktop, ...staged });
  } finally {
    await driver.quit();
    await desktop.stop();
  }
}

/**
 * The milliseconds from `act` until the end of the first frame in which an element that matches `selector` has `text`.
 * `act` runs in the page, with `args`.
 */
export function waitAfter(page, act, args, selector, text) {
  const measure = (act, args, selector, text) =>
    new Promise((answer, fail) => {
      const isShown = () => [...document.querySelectorAll(selector)].some((found) => found.textContent.includes(text));
      if (isShown()) fail(new Error(`${text} was there before`));
      const start = performance.now();
      const look = () =>
        isShown() ? setTimeout(() => answer(performance.now() - start)) : requestAnimationFrame(look);
      act(...args);
      requestAnimationFrame(look);
    });
  return page.run(`return (${measure})(${act}, ...arguments)`, args, selector, text);
}

// What `waitAfter` can do.

export const go = (path) => {
  window.location.hash = path;
};

export const click = (selector) => document.querySelector(selector).click();

export const press = (key) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code: `Key${key.toUpperCase()}`, bubbles: true }));

/** React ignores a value that is set through the element's own property. */
export const enter = (selector, value) => {
  const field = document.querySelector(selector);
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
  field.dispatchEvent(new Event(field.tagName === "SELECT" ? "change" : "input", { bubbles: true }));
};
