import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { show } from "@/testing/window";
import { Markdown } from "./Markdown";

test("HTML shows as text and makes no element", async () => {
  const html =
    '<script>alert(1)</script>\n\nA <b onclick="x()">Vec<String></b> <img src="https://tracker.invalid/a.png">';
  const { container } = await show(<Markdown text={html} />);
  expect(container.querySelector("script, b, img, [onclick]")).toBeNull();
  expect(container).toHaveTextContent("<script>alert(1)</script>");
  expect(container).toHaveTextContent("Vec<String>");
});

test("an image is named and never fetched", async () => {
  const { container } = await show(<Markdown text="![the crash](https://tracker.invalid/pixel.png)" />);
  expect(document.querySelector("img, [src], link")).toBeNull();
  expect(container).toHaveTextContent("the crash");
});

test.each([
  "javascript:alert(1)",
  "JaVaScRiPt:alert(1)",
  "file:///etc/passwd",
  "data:text/html,x",
  "#/settings",
  "//host.invalid",
])("a link to %s is plain text", async (address) => {
  await show(<Markdown text={`[press here](${address})`} />);
  expect(screen.getByText("press here").closest("a")).toBeNull();
});

test("a web link opens in the browser", async () => {
  const { user, sent } = await show(<Markdown text="[the manual](https://docs.invalid/a?b=1)" />, { open_link: null });
  await user.click(screen.getByRole("link", { name: "the manual" }));
  expect(sent("open_link")).toEqual([{ url: "https://docs.invalid/a?b=1" }]);
});

test("a very long text shows whole", async () => {
  const text = `${"at frame <init>\n".repeat(20_000)}the cause`;
  const { container } = await show(<Markdown text={text} />);
  expect(container.textContent).toBe(text);
});

test("characters that reorder text show as escapes", async () => {
  const { container } = await show(<Markdown text={"a\u202eb `c\u009bd`\r\n"} />);
  expect(container.textContent).toBe("a\\u{202e}b c\\u{9b}d");
});
