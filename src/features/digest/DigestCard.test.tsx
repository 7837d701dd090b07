import { screen, waitFor } from "@testing-library/react";
import { afterEach, expect, test, vi } from "vitest";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { useLastLook } from "./away";
import { DigestCard } from "./DigestCard";

const digest = {
  ...{ since: ticket.detected_at, fixes: [ticket], questions: [], no_change: [ticket, ticket], errors: [] },
  ...{ pull_requests: [], finished: [], spend: { cost_usd: 4.2, unknown_runs: 0 } },
};

function Window() {
  useLastLook();
  return <DigestCard />;
}

afterEach(() => vi.useRealTimers());

test("the digest stays until it is closed, and comes back after an absence", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { user, sent } = await show(<Window />, { get_digest: digest, mark_digest_seen: null });
  const card = () => screen.queryByRole("region", { name: "Digest" });
  await waitFor(() => expect(card()).toHaveTextContent("1 fix · 2 with no change · $4.20 spent"));
  await user.keyboard("j");
  expect(sent("mark_digest_seen")).toEqual([]);

  await user.click(screen.getByRole("button", { name: "Close the digest" }));
  await waitFor(() => expect(card()).toBeNull());
  vi.setSystemTime(Date.now() + 60_000);
  await user.keyboard("j");
  expect(sent("mark_digest_seen")).toHaveLength(2);

  vi.setSystemTime(Date.now() + 3_600_000);
  await user.keyboard("j");
  await waitFor(() => expect(card()).toBeVisible());
  expect(sent("mark_digest_seen")).toHaveLength(2);
});

test("a cost that no agent reported is not given as an amount spent", async () => {
  await show(<Window />, { get_digest: { ...digest, spend: { cost_usd: null, unknown_runs: 2 } } });
  const card = await screen.findByRole("region", { name: "Digest" });
  expect(card).toHaveTextContent("2 with no change · cost unknown");
  expect(card).not.toHaveTextContent("spent");
});
