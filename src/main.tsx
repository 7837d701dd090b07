import "./styles.css";
import "./i18n";
import { focusManager, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router/dom";
import { createQueryClient, refreshOnEvents } from "@/api/events";
import { queries } from "@/api/queries";
import { router } from "@/app/router";
import { prefetchInbox } from "@/features/tickets/inbox";

/** The first frame waits this long for its data and its font. Drawing it without them means drawing it again. */
const LONGEST_BLANK_MS = 400;

const client = createQueryClient();
await refreshOnEvents(client);
const reads = [
  client.prefetchQuery(queries.launch()),
  client.prefetchQuery(queries.language()),
  prefetchInbox(client),
  document.fonts.load('1em "Inter Variable"'),
];
await Promise.race([Promise.allSettled(reads), new Promise((resolve) => setTimeout(resolve, LONGEST_BLANK_MS))]);

// A desktop window stays visible while the user is in their editor, so it is focus that tells of their return.
window.addEventListener("focus", () => focusManager.onFocus());

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={client}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </StrictMode>,
  );
}
