// Controls the window through the desktop, for actions that would end the WebDriver session, such as closing it.
import { family, nameOf } from "../../scripts/processes.mjs";
import { waitFor } from "./wait.mjs";

export const hasWebView = ({ pid }) => family(pid).some((member) => nameOf(member).startsWith("WebKitWebProc"));
export const windowNamed = (desktop, name) =>
  waitFor(`the window ${name}`, () => desktop.run("xdotool", ["search", "--onlyvisible", "--name", `^${name}$`]));
export const press = (desktop, window, keys) => desktop.run("xdotool", ["windowfocus", "--sync", window, "key", keys]);

export async function closeWindow(desktop, app) {
  const window = await windowNamed(desktop, "Orchai");
  // The key does nothing until the interface has loaded.
  await waitFor("the web view to go", () => !hasWebView(app) || (press(desktop, window, "ctrl+w") && false));
}
