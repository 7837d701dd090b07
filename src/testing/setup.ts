import "@testing-library/jest-dom/vitest";
import "@/i18n";
import { cleanup, configure } from "@testing-library/react";
import { afterEach, vi } from "vitest";

// A loaded machine must not fail a wait.
configure({ asyncUtilTimeout: 30_000 });

// jsdom lays nothing out, and so lacks these.
Element.prototype.scrollIntoView = () => {};
for (const name of ["ResizeObserver", "IntersectionObserver"]) {
  vi.stubGlobal(
    name,
    class {
      observe() {}
      unobserve() {}
      disconnect() {}
    },
  );
}

afterEach(() => {
  cleanup();
  localStorage.clear();
});
