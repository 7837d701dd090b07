import "@testing-library/jest-dom/vitest";
import "@/i18n";
import { cleanup, configure } from "@testing-library/react";
import { afterEach, vi } from "vitest";
import { forgetAll } from "@/ui/remembered";

// A loaded machine must not fail a wait.
configure({ asyncUtilTimeout: 30_000 });

// jsdom lays nothing out, and so lacks these.
Element.prototype.scrollIntoView = () => {};
Element.prototype.scrollTo = () => {};
// A list draws the rows that fit in its box.
for (const [name, value] of Object.entries({ clientHeight: 800, offsetHeight: 20 })) {
  Object.defineProperty(HTMLElement.prototype, name, { value });
}
vi.stubGlobal(
  "ResizeObserver",
  class {
    observe() {}
    unobserve() {}
    disconnect() {}
  },
);

afterEach(() => {
  cleanup();
  localStorage.clear();
  forgetAll();
});
