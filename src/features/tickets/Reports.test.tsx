import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { Reports } from "./Reports";

test("a reporter can't use Markdown to pass for someone else", async () => {
  const reporter = "[alice](mallory)";
  await show(<Reports ticket={{ ...ticket, content: { ...ticket.content, reporter } }} short={false} />);
  expect(screen.getByRole("definition").textContent).toBe(reporter);
});
